#include <cublas_v2.h>

cublasStatus_t matmul(cublasHandle_t handle, const float* a, const float* b, float* c, int m, int k,
                      int n) {
    const float alpha = 1.0f;
    const float beta = 0.0f;  // cuBLAS then does not read c at all.
    // To cuBLAS, each row-major matrix looks like its own transpose. The transpose of a × b is
    // transpose(b) × transpose(a), so b goes first, and the result has n rows and m columns. Each
    // leading dimension is the length of one of our rows.
    return cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &alpha, b, n, a, k, &beta, c, n);
}
