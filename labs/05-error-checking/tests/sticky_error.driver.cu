#include "sticky_error.cu"

#include <cassert>
#include <labkit_driver.cuh>

namespace driver {

const char* script = nullptr;
int* attempts = nullptr;

__device__ int pair[2];

__global__ void work(char step, int offset, int* null) {
    if (step == 'n') *null = 1;
    if (step == 'u') *reinterpret_cast<volatile int*>(reinterpret_cast<char*>(pair) + offset) = 1;
    if (step == 't') __trap();
    assert(step != 'a');
}

// Each attempt follows the script's next letter, and the last letter repeats: run out of
// (m)emory, pick a (d)evice that is not there, launch too (b)ig a block, use a (n)ull pointer,
// write an (u)naligned int, (t)rap, fail an (a)ssert, or (s)ucceed.
cudaError_t job() {
    ++*attempts;
    const char step = *script;
    if (script[1] != '\0') ++script;

    void* memory = nullptr;
    if (step == 'd') return cudaSetDevice(99);
    if (step == 'm') return cudaMalloc(&memory, size_t{1} << 50);
    work<<<1, step == 'b' ? 2000 : 1>>>(step, 1, nullptr);
    const cudaError_t launch = cudaGetLastError();
    return launch != cudaSuccess ? launch : cudaDeviceSynchronize();
}

}  // namespace driver

int retry_job(const char* script, int max_attempts, int* attempts) {
    driver::script = script;
    driver::attempts = attempts;
    return run_with_retries(driver::job, max_attempts);
}
LABKIT_EXPORT(retry_job, int(const char*, int, int*));
