// c = a × b, by cuBLAS. a has m rows of k floats, b has k rows of n, and c has m rows of n. All
// three are row-major and in device memory. The sizes can be anything from 1 up. What c holds
// beforehand must not matter.
//
// Use the caller's handle, and return cuBLAS's status. Launch no kernel, and copy nothing.

#include <cublas_v2.h>

cublasStatus_t matmul(cublasHandle_t handle, const float* a, const float* b, float* c, int m, int k,
                      int n) {
    // TODO: call cublasSgemm, which takes every matrix to be column-major.
    return CUBLAS_STATUS_NOT_SUPPORTED;
}
