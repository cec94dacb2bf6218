__global__ void hoard(int* result) {
    __shared__ int cells[13000];
    cells[0] = 1;
    *result = cells[0];
}

int main() {
    hoard<<<1, 1>>>(nullptr);  // error bad-launch-config: declares 52000 bytes of shared memory
}
