__constant__ int weights[16384];
__constant__ char one_more;

__global__ void look_up(int* result) {
    *result = weights[1];
}

int main() {
    look_up<<<1, 1>>>(nullptr);  // error bad-launch-config: declares 65537 bytes of constant memory
}
