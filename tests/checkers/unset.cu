// Copying what was never set is legal. Computing with it, branching on it or printing it is not.
#include <cstdio>

struct Padded {
    char tag;
    double value;
};

__device__ int twice(int value) {
    return 2 * value;
}
__device__ int same(int value) {
    return value;
}

__global__ void copies(const int* fresh, int* other, Padded* records) {
    other[0] = fresh[0];
    other[1] = same(fresh[1]);
    Padded record;
    record.tag = 'a';
    records[0] = record;
    records[1] = records[0];
    other[2] = records[1].tag + 1;
    atomicExch(&other[3], 1);
}

__global__ void uses(const int* fresh, int* other, int* out) {
    __shared__ int tile[2];
    out[0] = fresh[1] + 1;  // error uninitialized-global: used fresh[1], which nothing had set
    if (fresh[2] > 0) out[0] = 1;  // error uninitialized-global: fresh[2]
    out[0] = twice(fresh[3]);      // error uninitialized-global: fresh[3]
    printf("%d\n", fresh[0]);      // error uninitialized-global: fresh[0]
    out[0] = other[0] * 2;         // error uninitialized-global: other[0]
    out[0] = other[2] * other[3];
    atomicAdd(&out[1], 1);  // error uninitialized-global: out[1]
    tile[0] = 1;
    out[0] = tile[0] + tile[1];  // error uninitialized-shared: tile[1]
    int never;
    out[0] = never;  // error uninitialized-local: never given a value
    int some[2];
    some[0] = 1;
    out[0] = some[threadIdx.x + 1] + 1;  // error uninitialized-local: used some[1], which
}

int main() {
    int *fresh, *other, *out;
    Padded* records;
    cudaMalloc(&fresh, 16);
    cudaMalloc(&other, 16);
    cudaMalloc(&out, 8);
    cudaMalloc(&records, 2 * sizeof(Padded));
    copies<<<1, 1>>>(fresh, other, records);
    uses<<<1, 1>>>(fresh, other, out);
    cudaDeviceReset();
}
