#include <cudalab/soft_assert.cuh>

__global__ void count_unless(int bad, int* passed, cudalab::SoftAssertRecord* record) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (bad >= 0)
        CUDA_SOFT_ASSERT(record, i != bad);
    else
        CUDA_SOFT_EXPECT(record, i >= -bad);
    atomicAdd(passed, 1);
}

int main() {
    cudalab::SoftAssert soft;
    int* passed = nullptr;
    CUDA_CHECK(cudaMalloc(&passed, sizeof(int)));
    for (const int bad : {70, -50, 1000}) {
        CUDA_CHECK(cudaMemset(passed, 0, sizeof(int)));
        CUDA_CHECK_LAUNCH(count_unless<<<2, 64>>>(bad, passed, soft.record()));
        try {
            soft.check();
            printf("no failure\n");
        } catch (const cudalab::SoftAssertError& error) {
            const auto& record = error.record();
            if (record.failures == 1) printf("%s\n", error.what());
            printf("%llu of `%s`\n", record.failures, record.condition);
        }
        int count = 0;
        CUDA_CHECK(cudaMemcpy(&count, passed, sizeof count, cudaMemcpyDeviceToHost));
        printf("%d threads went on\n", count);
    }
    CUDA_CHECK(cudaFree(passed));
}
