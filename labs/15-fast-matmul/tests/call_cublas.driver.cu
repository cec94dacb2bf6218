#include "call_cublas.cu"

#include <labkit_driver.cuh>
#include <stdexcept>

int matmul_with_a_handle(const float* a, const float* b, float* c, int m, int k, int n) {
    cublasHandle_t handle = nullptr;
    if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS)
        throw std::runtime_error("cublasCreate failed");
    const cublasStatus_t status = matmul(handle, a, b, c, m, k, n);
    cublasDestroy(handle);
    return status;
}

int matmul_with_a_null_handle(const float* a, const float* b, float* c, int m, int k, int n) {
    return matmul(nullptr, a, b, c, m, k, n);
}

LABKIT_EXPORT(matmul_with_a_handle, int(const float*, const float*, float*, int, int, int));
LABKIT_EXPORT(matmul_with_a_null_handle, int(const float*, const float*, float*, int, int, int));
