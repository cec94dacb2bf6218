// Local arrays that lie side by side, and memory that a kernel allocates.
__device__ int out;

__device__ int last_of(const int* values, int count) {
    return values[count];  // error local-out-of-bounds: read second[2], but second has 2 elements
}

__global__ void locals(int three) {
    int first[3] = {1, 2, 3};
    int second[2] = {4, 5};
    char grid[2][3] = {};
    out = first[three - 1] + second[1] + grid[1][three - 1];
    out = first[three];  // error local-out-of-bounds: first[3], but first has 3 elements (0 to 2)
    out = second[2 - three];  // error local-out-of-bounds: second[-1]
    grid[1][three] = 1;       // error local-out-of-bounds: wrote grid[2][0], but grid has 2 × 3
    out = last_of(second, 2);
}

__global__ void through_a_reference(int one) {
    int values[19] = {};
    int (&same)[19] = values;
    int after[4] = {};
    after[one] = same[18 * one] = 5;
    out = after[one] + values[18];
}

__global__ void heap() {
    int* kept = new int;  // warning leak: 4 bytes
    int* pair = new int[2];
    pair[1] = *kept = 1;
    pair[2] = 1;  // error global-out-of-bounds: element 2 of the buffer allocated on line
    delete[] pair;
    out = pair[1];  // error use-after-free: after it was freed
    free(pair);     // error invalid-free: already freed
    free(nullptr);
}

int main() {
    locals<<<1, 1>>>(3);
    through_a_reference<<<1, 1>>>(1);
    heap<<<1, 1>>>();
    cudaDeviceSynchronize();
}
