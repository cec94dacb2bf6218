#include "stream_order.cu"

#include <labkit_driver.cuh>

namespace driver {

// A harmless call, which marks this moment in the trace.
void meanwhile() {
    int device = 0;
    cudaGetDevice(&device);
}

}  // namespace driver

long long sum_of_squares(const int* values, int* device_data, int n) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    long long sum = sum_of_squares(values, device_data, n, stream, driver::meanwhile);
    cudaStreamDestroy(stream);
    return sum;
}
LABKIT_EXPORT(sum_of_squares, long long(const int*, int*, int));
