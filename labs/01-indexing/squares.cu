// The tests launch this kernel as squares<<<1, 128>>>(data): one block of 128 threads.
// Every thread runs the function once, and data has one element for each of them.

__global__ void squares(int* data) {
    // TODO: replace this thread's own element of data with its square.
}
