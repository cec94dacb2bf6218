// Each thread follows a different bad pointer.
__global__ void follow(int* host, int* freed, int* null, int* live) {
    int t = threadIdx.x;
    if (t == 0) *host = 1;     // error host-pointer-on-device: Thread 0 of block 0 wrote through
    if (t == 1) freed[2] = 1;  // error use-after-free: freed[2] after it was freed on line 22
    if (t == 2) null[5] = 1;   // error global-out-of-bounds: through a null pointer
    // error misaligned-access: at byte 1 of live
    if (t == 3) *reinterpret_cast<int*>(reinterpret_cast<char*>(live) + 1) = 1;
    // error global-out-of-bounds: live[2000000000]
    if (t == 4) live[2000000000] = 1;
    if (t == 5) live[1] = 1;
}

int main() {
    int host = 0;
    int* freed;
    int* live;
    cudaMalloc(&freed, 16);
    cudaMalloc(&live, 16);

    // A new allocation must not take over the address, or the mistake would be hidden.
    cudaFree(freed);
    follow<<<1, 6>>>(&host, freed, nullptr, live);
    return live[0];  // error device-pointer-on-host: a pointer into live
}
