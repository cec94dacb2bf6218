// Spin locks fought over by threads of the same warp: a global lock with __threadfence, and a
// shared-memory lock.
#include <cstdio>

struct Account {
    int lock, visits;
    long long balance;
};

__device__ void acquire(int* lock) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
}
__device__ void release(int* lock) {
    __threadfence();
    atomicExch(lock, 0);
}
__global__ void deposit(Account* accounts) {
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    Account* a = &accounts[id % 3];
    acquire(&a->lock);
    a->visits++;
    a->balance += (long long)id * id;
    release(&a->lock);
}
__global__ void blockLock(int* out) {
    __shared__ int lock, total;
    if (threadIdx.x == 0) {
        lock = 0;
        total = blockIdx.x;
    }
    __syncthreads();
    bool done = false;
    while (!done) {
        if (atomicExch(&lock, 1) == 0) {
            __threadfence_block();
            total += threadIdx.x * 3 + 1;
            __threadfence_block();
            atomicExch(&lock, 0);
            done = true;
        }
    }
    __syncthreads();
    if (threadIdx.x == 0) out[blockIdx.x] = total;
}
int main() {
    Account h[3], *d;
    int totals[2], *dt;
    cudaMalloc(&d, sizeof h);
    cudaMalloc(&dt, sizeof totals);
    cudaMemset(d, 0, sizeof h);
    deposit<<<1, 32>>>(d);
    deposit<<<3, 40>>>(d);
    blockLock<<<2, 48>>>(dt);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    cudaMemcpy(totals, dt, sizeof totals, cudaMemcpyDeviceToHost);
    for (auto& a : h) printf("lock %d visits %d balance %lld\n", a.lock, a.visits, a.balance);
    printf("block totals %d %d\n", totals[0], totals[1]);
    cudaFree(d);
    cudaFree(dt);
    return 0;
}
