// bfloat16 arithmetic and conversions, through the toolkit's own header.
#include <cuda_bf16.h>
#include <cstdio>
__global__ void work(float step) {
    for (int i = 1; i < 6; ++i) {
        const __nv_bfloat16 a = __float2bfloat16(step * i * i * i),
                            b = __float2bfloat16_rz(-step / i);
        const __nv_bfloat162 pair = __hadd2(__halves2bfloat162(a, b), __float2bfloat162_rn(0.5f));
        printf("%04x %04x %04x %04x %d %g\n", __bfloat16_as_ushort(a + b),
               __bfloat16_as_ushort(a * b), __bfloat16_as_ushort(__float2bfloat16_ru(step * i)),
               __bfloat16_as_ushort(__int2bfloat16_rd(257 * i)), a > b, __high2float(pair));
    }
}
int main() {
    work<<<1, 1>>>(1.337f);
    cudaDeviceSynchronize();
}
