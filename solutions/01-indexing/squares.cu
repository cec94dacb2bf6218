__global__ void squares(int* data) {
    // threadIdx.x is the only thing that differs between the threads of one block, so it is what
    // gives each an element of its own. blockIdx.x would be 0 in all of them.
    int i = threadIdx.x;
    // There is no loop: launching 128 threads is the loop.
    data[i] = data[i] * data[i];
}
