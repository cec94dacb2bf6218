#include "check_macro.cu"

#include <cstdio>
#include <labkit_driver.cuh>

namespace driver {

// Says on stdout that it was called, and from which line.
cudaError_t allocate(bool too_much, int line) {
    std::printf("%d\n", line);
    void* memory = nullptr;
    const cudaError_t error = cudaMalloc(&memory, too_much ? size_t{1} << 60 : 16);
    cudaFree(memory);
    return error;
}

}  // namespace driver

void check_allocation(bool too_much) {
    CHECK(driver::allocate(too_much, __LINE__));
}
LABKIT_EXPORT(check_allocation, void(bool));

#ifdef IF_ELSE
bool reaches_else(bool take_if) {
    if (take_if)
        CHECK(driver::allocate(false, __LINE__));
    else
        return true;
    return false;
}
LABKIT_EXPORT(reaches_else, bool(bool));
#endif
