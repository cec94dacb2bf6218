#include <cassert>

__global__ void gather(const int* table, int table_size, const int* indices, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int index = indices[i];
        // A signed index can be wrong at either end. The check comes before the read: afterwards
        // the damage is done, and a wild index would end the kernel with a far vaguer error.
        assert(index >= 0 && index < table_size);
        out[i] = table[index];
    }
}
