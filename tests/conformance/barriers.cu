// __syncthreads_count/and/or, an odd-even sort that loops until a barrier vote says stop, and a
// Blelloch scan.
#include <cstdio>
const int N = 128;

__global__ void votes(const int* in, int* out) {
    int v = in[threadIdx.x];
    int odd = __syncthreads_count(v & 1);
    int allSmall = __syncthreads_and(v < 500), allBig = __syncthreads_and(v > 20);
    int anyBig = __syncthreads_or(v > 190), anyNegative = __syncthreads_or(v < 0);
    if (threadIdx.x == blockDim.x - 1) {
        out[0] = odd;
        out[1] = !!allSmall;
        out[2] = !!allBig;
        out[3] = !!anyBig;
        out[4] = !!anyNegative;
    }
}
__global__ void oddEvenSort(int* data, int* rounds) {
    int t = threadIdx.x, count = 0, swapped;
    do {
        swapped = 0;
        for (int phase = 0; phase < 2; phase++) {
            int i = 2 * t + phase;
            if (i + 1 < N && data[i] > data[i + 1]) {
                int x = data[i];
                data[i] = data[i + 1];
                data[i + 1] = x;
                swapped = 1;
            }
            if (phase == 0) __syncthreads();
        }
        count++;
    } while (__syncthreads_or(swapped));
    if (t == 0) *rounds = count;
}
__global__ void exclusiveScan(int* data) {
    __shared__ int s[N];
    int t = threadIdx.x;
    s[t] = data[t];
    s[t + N / 2] = data[t + N / 2];
    for (int step = 1; step < N; step *= 2) {
        __syncthreads();
        int i = (t + 1) * 2 * step - 1;
        if (i < N) s[i] += s[i - step];
    }
    if (t == 0) s[N - 1] = 0;
    for (int step = N / 2; step > 0; step /= 2) {
        __syncthreads();
        int i = (t + 1) * 2 * step - 1;
        if (i < N) {
            int left = s[i - step];
            s[i - step] = s[i];
            s[i] += left;
        }
    }
    __syncthreads();
    data[t] = s[t];
    data[t + N / 2] = s[t + N / 2];
}
int main() {
    int h[N], r[6], *d, *dr;
    for (int i = 0; i < N; i++) h[i] = (i * 73 + 11) % 199;
    cudaMalloc(&d, sizeof h);
    cudaMalloc(&dr, sizeof r);
    cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
    votes<<<1, 100>>>(d, dr);
    oddEvenSort<<<1, N / 2>>>(d, dr + 5);
    exclusiveScan<<<1, N / 2>>>(d);
    cudaMemcpy(r, dr, sizeof r, cudaMemcpyDeviceToHost);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("count %d and %d %d or %d %d, sort rounds %d\n", r[0], r[1], r[2], r[3], r[4], r[5]);
    unsigned hash = 0;
    for (int v : h) hash = hash * 31 + v;
    printf("scan %d %d %d %d hash %08x\n", h[0], h[2], h[64], h[N - 1], hash);
    cudaFree(d);
    cudaFree(dr);
    return 0;
}
