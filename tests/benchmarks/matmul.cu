// The matrix products of labs 15 and 16 against cuBLAS, for the tables in their lessons. Link it
// with -lcublas. The inputs are small whole numbers, so every result must equal cuBLAS's exactly.
#include <cublas_v2.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <cstdio>
#include <labkit_timing.cuh>

namespace tiled {
#include "solutions/11-memory-performance/tiled_matmul.cu"
}
namespace columns {
#include "solutions/15-fast-matmul/thread_tile_1d.cu"
}
namespace squares {
#include "solutions/15-fast-matmul/thread_tile_2d.cu"
}
namespace vectors {
#include "solutions/15-fast-matmul/vector_matmul.cu"
}
namespace buffered {
#include "solutions/15-fast-matmul/double_buffer.cu"
}
namespace library {
#include "solutions/15-fast-matmul/call_cublas.cu"
}
namespace halves {
#include "solutions/16-tensor-cores/half_precision.cu"
}
namespace one_fragment {
#include "labs/16-tensor-cores/wmma_epilogue.cu"
}
namespace tensor {
#include "solutions/16-tensor-cores/wmma_matmul.cu"
}
namespace fused {
#include "solutions/16-tensor-cores/wmma_epilogue.cu"
}

using labkit::median_milliseconds;

void require(bool condition, const char* subject) {
    if (condition) return;
    std::fprintf(stderr, "%s went wrong\n", subject);
    std::exit(1);
}

std::vector<float> on_host(const float* values, int n) {
    std::vector<float> copy(n);
    CUDA_CHECK(cudaMemcpy(copy.data(), values, n * sizeof(float), cudaMemcpyDeviceToHost));
    return copy;
}

/// The same whole numbers in both types.
struct Input {
    Input(int n, int limit)
        : floats(labkit::random_on_device<float>(n, -limit, limit)),
          halves(labkit::random_on_device<half>(n, -limit, limit)) {}

    labkit::OnDevice<float> floats;
    labkit::OnDevice<half> halves;
};

void compare_products(cublasHandle_t handle) {
    constexpr int n = 4096;
    const Input left(n * n, 30);
    const Input right(n * n, 29);
    const auto output = labkit::zeros_on_device<float>(n * n);
    const auto bias = labkit::random_on_device<float>(n, -1000, 1000);
    const float* a = left.floats.get();
    const float* b = right.floats.get();
    const half* a16 = left.halves.get();
    const half* b16 = right.halves.get();
    float* c = output.get();

    // A handle's default math mode does not allow TF32.
    const auto sgemm = [&] {
        require(library::matmul(handle, a, b, c, n, n, n) == CUBLAS_STATUS_SUCCESS, "cublasSgemm");
    };
    const double baseline = median_milliseconds(sgemm);
    std::vector<float> expected = on_host(c, n * n);
    const auto report = [&](const char* name, auto multiply) {
        CUDA_CHECK(cudaMemset(c, 0xff, n * n * sizeof(float)));
        const double milliseconds = median_milliseconds(multiply);
        require(on_host(c, n * n) == expected, name);
        std::printf("%-28s %7.3f ms %6.1f TFLOP/s %5.0f%% of cublasSgemm\n", name, milliseconds,
                    2.0 * n * n * n / milliseconds / 1e9, 100 * baseline / milliseconds);
    };

    report("tiled_matmul",
           [&] { tiled::matmul<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(a, b, c, n, n, n); });
    report("thread_tile_1d", [&] { columns::matmul(a, b, c, n, n, n); });
    report("thread_tile_2d", [&] { squares::matmul(a, b, c, n, n, n); });
    report("vector_matmul", [&] { vectors::matmul(a, b, c, n, n, n); });
    report("double_buffer", [&] { buffered::matmul(a, b, c, n, n, n); });
    report("cublasSgemm, again", sgemm);

    report("a fragment for each warp",
           [&] { one_fragment::linear_relu(a16, b16, bias.get(), c, n, n, n); });
    report("wmma_matmul", [&] { tensor::matmul(a16, b16, c, n, n, n); });
    report("cublasGemmEx", [&] {
        const float alpha = 1;
        const float beta = 0;
        require(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &alpha, b16, CUDA_R_16F, n,
                             a16, CUDA_R_16F, n, &beta, c, CUDA_R_32F, n, CUBLAS_COMPUTE_32F,
                             CUBLAS_GEMM_DEFAULT) == CUBLAS_STATUS_SUCCESS,
                "cublasGemmEx");
    });

    const std::vector<float> offsets = on_host(bias.get(), n);
    for (int at = 0; at < n * n; ++at)
        expected[at] = std::max(expected[at] + offsets[at % n], 0.0f);
    report("wmma_epilogue", [&] { fused::linear_relu(a16, b16, bias.get(), c, n, n, n); });
}

void compare_matrix_times_vector(cublasHandle_t handle) {
    constexpr int n = 16384;
    const Input matrix(n * n, 9);
    const Input x(n, 8);
    const auto y = labkit::zeros_on_device<float>(n);
    const double in_floats = median_milliseconds([&] {
        const float alpha = 1;
        const float beta = 0;
        require(cublasSgemv(handle, CUBLAS_OP_T, n, n, &alpha, matrix.floats.get(), n,
                            x.floats.get(), 1, &beta, y.get(), 1) == CUBLAS_STATUS_SUCCESS,
                "cublasSgemv");
    });
    const std::vector<float> expected = on_host(y.get(), n);
    CUDA_CHECK(cudaMemset(y.get(), 0xff, n * sizeof(float)));
    const double in_halves = median_milliseconds([&] {
        halves::matvec<<<n / 8, 256>>>(matrix.halves.get(), x.halves.get(), y.get(), n, n);
    });
    require(on_host(y.get(), n) == expected, "matvec");
    std::printf("matrix times vector: cublasSgemv %.3f ms, half_precision %.3f ms\n", in_floats,
                in_halves);
}

int main() {
    cublasHandle_t handle = nullptr;
    require(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS, "cublasCreate");
    compare_products(handle);
    compare_matrix_times_vector(handle);
    cublasDestroy(handle);
}
