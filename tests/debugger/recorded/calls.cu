//: break 18 if threadIdx.x == 4 && n == 2
//: run
//: print n
//: print depth
//: print doubled
//: up
//: print n
//: print depth
//: up 2
//: print start
//: print depth

__device__ int results[8];

__device__ int factorial(int n, int& depth) {
    if (n <= 1) return 1;
    int doubled = 2 * n;
    depth += 1;  // here
    int rest = factorial(n - 1, depth);
    return rest * doubled / n / 2 * n;
}

__global__ void factorials() {
    int start = threadIdx.x;
    int depth = 0;
    int result = factorial(start, depth);
    results[start] = result + depth;
}

int main() {
    factorials<<<1, 8>>>();
    cudaDeviceSynchronize();
}
