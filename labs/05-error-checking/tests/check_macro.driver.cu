#include "check_macro.cu"

#include <cstdio>
#include <labkit_driver.cuh>

namespace driver {

// Stands for a CUDA call. It says on stdout that it was called, and from which line.
cudaError_t call(cudaError_t result, int line) {
    std::printf("%d\n", line);
    return result;
}

}  // namespace driver

void check_call(cudaError_t result) {
    // An old error is waiting, which is not this call's.
    cudaSetDevice(-1);
    CHECK(driver::call(result, __LINE__));
}
LABKIT_EXPORT(check_call, void(cudaError_t));

#ifdef IF_ELSE
bool reaches_else(bool take_if) {
    if (take_if)
        CHECK(driver::call(cudaSuccess, __LINE__));
    else
        return true;
    return false;
}
LABKIT_EXPORT(reaches_else, bool(bool));
#endif
