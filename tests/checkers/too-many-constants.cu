__constant__ char one_more;
__constant__ int weights[16384];  // shown by bad-launch-config

__global__ void look_up(int* result) {
    *result = weights[1];
}

int main() {
    // error bad-launch-config: 65537 bytes of constant memory, and the limit is 65536. weights
    look_up<<<1, 1>>>(nullptr);
}
