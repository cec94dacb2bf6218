// Local arrays of several shapes, sorted in place and passed to helpers by pointer.
#include <cstdio>
struct Point {
    short x;
    double weight;
};
template <typename T>
__device__ void sort(T* first, T* last) {
    for (T* i = first; i != last; ++i)
        for (T* j = i; j != first && j[-1] > *j; --j) {
            T kept = *j;
            *j = j[-1];
            j[-1] = kept;
        }
}
__device__ __forceinline__ int digits(int n) {
    char text[12];
    int count = 0;
    do text[count++] = n % 10;
    while (n /= 10);
    return count * 100 + text[count - 1];
}
__managed__ int out[33];
__global__ void work() {
    int grid[3][4];
    Point points[2];
    unsigned char window[9];
    for (int i = 0; i < 12; ++i) grid[i / 4][i % 4] = (i * 37 + threadIdx.x * 11) % 29;
    for (int i = 0; i < 9; ++i) window[i] = grid[i % 3][i / 3] * 9;
    sort(window, window + 9);
    sort(&grid[0][0], &grid[2][4]);
    for (Point& point : points) point = {window[4], grid[2][threadIdx.x % 4] * 0.5};
    out[threadIdx.x] = points[threadIdx.x & 1].x + static_cast<int>(points[1].weight * 2) +
                       digits(threadIdx.x * 77);
}
int main() {
    work<<<1, 33>>>();
    cudaDeviceSynchronize();
    for (int r : out) printf("%d ", r);
    printf("\n");
}
