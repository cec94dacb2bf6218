// Vector loads, cached loads, a large struct passed by value, and a functor.
#include <cstdio>
struct Palette {
    uchar4 colours[40];
    double2 gain;
};
struct Grey {
    __device__ int operator()(uchar4 c) const { return (c.x * 77 + c.y * 150 + c.z * 29) >> 8; }
};
template <typename Shade>
__global__ void shade(const int4* __restrict__ indices, int2* out, Palette palette, Shade grey) {
    const int4 four = __ldg(&indices[threadIdx.x]);
    out[threadIdx.x] =
        make_int2(grey(palette.colours[four.x]) * palette.gain.x + grey(palette.colours[four.y]),
                  grey(palette.colours[four.w]) * palette.gain.y - four.z);
}
int main() {
    Palette palette{{}, {2, 0.5}};
    int4* indices;
    int2* out;
    cudaMallocManaged(&indices, 5 * sizeof(int4));
    cudaMallocManaged(&out, 5 * sizeof(int2));
    for (int i = 0; i < 40; ++i) palette.colours[i] = make_uchar4(i * 6, 255 - i, i * i, 0);
    for (int i = 0; i < 5; ++i) indices[i] = make_int4(i, 39 - i, i * 3, i * 9);
    shade<<<1, 5>>>(indices, out, palette, Grey{});
    cudaDeviceSynchronize();
    for (int i = 0; i < 5; ++i) printf("%d %d\n", out[i].x, out[i].y);
    cudaFree(indices);
    cudaFree(out);
}
