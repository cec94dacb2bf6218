// A 2D heat stencil with ping-pong buffers, a shared-memory histogram of the result, and a few
// n-body steps.
#include <cstdio>
#include <utility>
#include <vector>
const int W = 48, H = 40, BINS = 16, BODIES = 64;

__global__ void heat(const float* in, float* out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y,
        i = y * W + x;
    if (x >= W || y >= H) return;
    bool edge = x == 0 || y == 0 || x == W - 1 || y == H - 1;
    out[i] = edge ? in[i] : 0.25f * (in[i - 1] + in[i + 1] + in[i - W] + in[i + W]);
}
__global__ void histogram(const float* v, int n, unsigned* bins) {
    __shared__ unsigned local[BINS];
    if (threadIdx.x < BINS) local[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&local[min((int)(v[i] / 8), BINS - 1)], 1u);
    __syncthreads();
    if (threadIdx.x < BINS) atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}
__global__ void nbody(float4* bodies, int steps, float dt) {
    __shared__ float4 all[BODIES];
    float4 p = bodies[threadIdx.x];
    float3 v = {0, 0, 0};
    while (steps--) {
        all[threadIdx.x] = p;
        __syncthreads();
        for (int j = 0; j < BODIES; j++) {
            float dx = all[j].x - p.x, dy = all[j].y - p.y, dz = all[j].z - p.z;
            float inv = rsqrtf(dx * dx + dy * dy + dz * dz + 0.5f),
                  pull = all[j].w * inv * inv * inv * dt;
            v.x += dx * pull;
            v.y += dy * pull;
            v.z += dz * pull;
        }
        p.x += v.x * dt;
        p.y += v.y * dt;
        p.z += v.z * dt;
        __syncthreads();
    }
    bodies[threadIdx.x] = p;
}
int main() {
    std::vector<float> grid(W * H);
    for (int i = 0; i < W * H; i++) grid[i] = i < W ? 127 : i % W * 2 + i * 7 % 13;
    float *a, *b;
    unsigned bins[BINS], *dbins;
    float4 bodies[BODIES], *dbodies;
    cudaMalloc(&a, W * H * 4);
    cudaMalloc(&b, W * H * 4);
    cudaMalloc(&dbins, sizeof bins);
    cudaMalloc(&dbodies, sizeof bodies);
    cudaMemcpy(a, grid.data(), W * H * 4, cudaMemcpyHostToDevice);
    for (int step = 0; step < 25; step++) {
        heat<<<dim3(3, 3), dim3(16, 16)>>>(a, b);
        std::swap(a, b);
    }
    cudaMemset(dbins, 0, sizeof bins);
    histogram<<<4, 128>>>(a, W * H, dbins);
    cudaMemcpy(grid.data(), a, W * H * 4, cudaMemcpyDeviceToHost);
    cudaMemcpy(bins, dbins, sizeof bins, cudaMemcpyDeviceToHost);
    double total = 0;
    for (float t : grid) total += t;
    printf("heat %.5f %.5f total %.4f\nbins", grid[W + 1], grid[20 * W + 24], total);
    for (unsigned c : bins) printf(" %u", c);
    for (int i = 0; i < BODIES; i++)
        bodies[i] = make_float4(1 + i % 4, 1 + i / 4 % 4, 1 + i / 16, 1 + i % 3);
    cudaMemcpy(dbodies, bodies, sizeof bodies, cudaMemcpyHostToDevice);
    nbody<<<1, BODIES>>>(dbodies, 3, 0.05f);
    cudaMemcpy(bodies, dbodies, sizeof bodies, cudaMemcpyDeviceToHost);
    printf("\n");
    for (int i : {0, 21, 63})
        printf("body %d: %.3f %.3f %.3f\n", i, bodies[i].x, bodies[i].y, bodies[i].z);
    cudaFree(a);
    cudaFree(b);
    cudaFree(dbins);
    cudaFree(dbodies);
    return 0;
}
