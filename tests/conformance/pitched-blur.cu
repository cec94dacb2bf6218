// A blur over pitched memory, with a window of it copied back.
#include <cstdio>
__global__ void blur(const char* in, char* out, size_t pitch, int width, int height) {
    int x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
    auto at = [&](int dx, int dy) {
        return reinterpret_cast<const short*>(in + (y + dy) * pitch)[x + dx];
    };
    reinterpret_cast<short*>(out + y * pitch)[x] =
        (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)) / 4;
}
int main() {
    short image[11][19], window[3][4];
    for (int i = 0; i < 11 * 19; ++i) image[i / 19][i % 19] = i * i % 97;
    char *in, *out;
    size_t pitch;
    cudaMallocPitch(&in, &pitch, sizeof image[0], 11);
    cudaMallocPitch(&out, &pitch, sizeof image[0], 11);
    cudaMemcpy2D(in, pitch, image, sizeof image[0], sizeof image[0], 11, cudaMemcpyHostToDevice);
    cudaMemset2D(out, pitch, 1, sizeof image[0], 11);
    blur<<<dim3(3, 2), dim3(8, 8)>>>(in, out, pitch, 19, 11);
    cudaMemcpy2D(window, sizeof window[0], out + 8 * pitch + 30, pitch, sizeof window[0], 3,
                 cudaMemcpyDeviceToHost);
    for (auto& row : window) printf("%d %d %d %d\n", row[0], row[1], row[2], row[3]);
    cudaFree(in);
    cudaFree(out);
}
