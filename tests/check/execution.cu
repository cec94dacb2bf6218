#define CUDALAB_SYNC_LAUNCHES
#include <cudalab/check.hpp>

__global__ void store(int* out) {
    *out = 1;
}

int main() {
    try {
        CUDA_CHECK_LAUNCH(store<<<1, 1>>>(nullptr));
    } catch (const cudalab::CudaError& error) {
        printf("%s\nsticky %d, earlier %d\n", error.what(), error.sticky(),
               error.may_be_earlier_launch());
    }
}
