__device__ int depth(int n) {
    return n == 0 ? 0 : 1 + depth(n - 2);  // error timeout: its stack overflowed
}

__global__ void recurse(int n) {
    depth(n);
}

int main() {
    recurse<<<1, 1>>>(20);
    recurse<<<1, 1>>>(21);
}
