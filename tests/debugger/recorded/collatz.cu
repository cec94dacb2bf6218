//: break 26 if threadIdx.x == 6 && steps == 5
//: run
//: print n
//: print steps
//: print peak
//: print next
//: print start
//: next
//: print n
//: print peak

__device__ int lengths[8];

__global__ void collatz() {
    const int start = threadIdx.x + 1;
    int n = start;
    int steps = 0;
    int peak = n;
    while (n != 1) {
        int next;
        if (n % 2 == 0) {
            next = n / 2;
        } else {
            next = 3 * n + 1;
        }
        n = next;  // here
        if (n > peak) peak = n;
        ++steps;
    }
    lengths[start - 1] = steps + peak;
}

int main() {
    collatz<<<1, 8>>>();
    cudaDeviceSynchronize();
}
