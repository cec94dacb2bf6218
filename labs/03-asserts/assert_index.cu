// A gather looks each index up in a table. The indices are data, so any of them might be wrong.

#include <cassert>

__global__ void gather(const int* table, int table_size, const int* indices, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int index = indices[i];
        // TODO: assert that index is valid, before it can do any harm.
        out[i] = table[index];
    }
}
