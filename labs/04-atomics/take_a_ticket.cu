// Collect the positive values in a list, in any order, with no gaps.
//
// *count starts at 0, and must end as the number of positive values, even if they did not all
// fit. That is how the caller learns that the list was too short.

__global__ void keep_positive(const int* values, int n, int* list, int capacity, int* count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && values[i] > 0) {
        // TODO: claim a slot of the list, and put values[i] in it if there is room.
    }
}
