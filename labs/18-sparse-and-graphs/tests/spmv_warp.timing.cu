#include "spmv_warp.cu"

#include <labkit_timing.cuh>

__global__ void make_band(int* row_starts, int* columns, int rows) {
    const int row = blockIdx.x;
    columns[row * blockDim.x + threadIdx.x] = (row + threadIdx.x) % rows;
    if (threadIdx.x == 0) row_starts[row + 1] = (row + 1) * blockDim.x;
}

LABKIT_TIMING() {
    constexpr int rows = 1 << 17;
    constexpr int length = 256;
    const auto row_starts = labkit::zeros_on_device<int>(rows + 1);
    const auto columns = labkit::zeros_on_device<int>(rows * length);
    const auto values = labkit::random_on_device<float>(rows * length, -3, 3);
    const auto x = labkit::random_on_device<float>(rows, -3, 3);
    const auto y = labkit::zeros_on_device<float>(rows);
    CUDA_CHECK_LAUNCH(make_band<<<rows, length>>>(row_starts.get(), columns.get(), rows));
    const auto launch = [&] {
        spmv<<<rows / 8, 256>>>(row_starts.get(), columns.get(), values.get(), rows, x.get(),
                                y.get());
    };
    return {"131,072 rows of 256 entries", labkit::median_milliseconds(launch), 8.0 * rows * length,
            labkit::Measurement::Unit::bytes};
}
