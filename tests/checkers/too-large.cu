__global__ void hoard(int* result) {
    __shared__ int cells[13000];  // shown by bad-launch-config
    cells[0] = 1;
    *result = cells[0];
}

template <int size>
__device__ int staged(int value) {
    __shared__ int stage[size];  // shown by bad-launch-config
    stage[0] = value;
    return stage[0];
}

__global__ void hoard_in_parts(int* result) {
    __shared__ int cells[289];
    cells[0] = staged<12000>(1);
    *result = cells[0];
}

__global__ void just_fits() {
    __shared__ int cells[288];
    cells[0] = staged<12000>(1);
}

int main() {
    // error bad-launch-config: declares 52000 bytes of shared memory
    hoard<<<1, 1>>>(nullptr);
    // error bad-launch-config: the limit is 49152. stage takes 48000 of them
    hoard_in_parts<<<1, 1>>>(nullptr);
    just_fits<<<1, 1>>>();
    cudaDeviceSynchronize();
}
