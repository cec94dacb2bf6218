// A missing feature matters only where it is reached, and is named.
__global__ void sample(cudaTextureObject_t texture, float* out) {
    if (texture == 0) return;
    *out = tex1Dfetch<float>(texture, 0);  // error unsupported: does not cover textures
}

int main() {
    sample<<<1, 1>>>(0, nullptr);
    sample<<<1, 1>>>(1, nullptr);
}
