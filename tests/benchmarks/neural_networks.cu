// The kernels of lab 19, for the tables in its lesson. Each matrix is 1 GiB, far beyond any card's
// cache. A sample of each kernel's results is compared with a reference in double.
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <labkit_timing.cuh>

#include "labs/19-neural-networks/tests/reference.hpp"

namespace in_registers {
#include "solutions/19-neural-networks/softmax.cu"
}
namespace three_passes {
#include "labs/19-neural-networks/online_softmax.cu"
}
namespace online {
#include "solutions/19-neural-networks/online_softmax.cu"
}
namespace normalising {
#include "solutions/19-neural-networks/layer_norm.cu"
}
namespace fused {
#include "solutions/19-neural-networks/bias_gelu.cu"
}
namespace plain {
#include "solutions/19-neural-networks/attention.cu"
}
namespace flash {
#include "solutions/19-neural-networks/flash_attention.cu"
}

using labkit::median_milliseconds;
using reference::Values;

Values download(const float* values, int n) {
    std::vector<float> copy(n);
    CUDA_CHECK(cudaMemcpy(copy.data(), values, n * sizeof(float), cudaMemcpyDeviceToHost));
    return {copy.begin(), copy.end()};
}

/// A fast kernel that is wrong must not be reported.
void require_close(const Values& actual, const Values& expected, double absolute) {
    for (size_t i = 0; i < expected.size(); ++i) {
        if (fused::is_close(actual[i], expected[i], absolute, 1e-4)) continue;
        std::fprintf(stderr, "element %zu is %g, and not %g\n", i, actual[i], expected[i]);
        std::exit(1);
    }
}

constexpr int n = 1 << 28;

void compare_with_copy(const float* in, float* out) {
    const double copy = median_milliseconds(
        [&] { CUDA_CHECK(cudaMemcpyAsync(out, in, n * sizeof(float), cudaMemcpyDeviceToDevice)); });
    std::printf("device-to-device copy: %.3f ms, %.0f GB/s\n", copy, 8.0 * n / copy / 1e6);

    for (const int columns : {256, 1024, 4096, 8192, 262144}) {
        const int rows = n / columns;
        const auto report = [&](const char* name, const Values& last_row, double absolute,
                                auto launch) {
            CUDA_CHECK(cudaMemset(out, 0xff, n * sizeof(float)));
            const double time = median_milliseconds(launch);
            require_close(download(out + n - columns, columns), last_row, absolute);
            std::printf("%6d columns  %-22s %7.3f ms %4.0f%% of the copy\n", columns, name, time,
                        100 * copy / time);
        };
        const Values row = download(in + n - columns, columns);
        const Values probabilities = reference::softmax(row, columns);
        report("softmax, three passes", probabilities, 1e-9,
               [&] { three_passes::softmax(in, out, rows, columns); });
        report("softmax, online", probabilities, 1e-9,
               [&] { online::softmax(in, out, rows, columns); });
        if (columns > 8192) continue;
        report("softmax, in registers", probabilities, 1e-9,
               [&] { in_registers::softmax(in, out, rows, columns); });

        const float* gain = in;
        const float* bias = in + columns;
        const Values biases = download(bias, columns);
        report("layer_norm", reference::layer_norm(row, download(gain, columns), biases, 1e-5),
               2e-4, [&] { normalising::layer_norm(in, gain, bias, out, rows, columns, 1e-5f); });
        report("bias_gelu", reference::bias_gelu(row, biases), 1e-5,
               [&] { fused::bias_gelu(in, bias, out, rows, columns); });
    }
}

void compare_attention(const float* in, float* out) {
    constexpr int length = 4096;
    constexpr int heads = 32;
    constexpr int width = heads * 32;
    const float* q = in;
    const float* k = q + length * width;
    const float* v = k + length * width;
    constexpr int last = (length - 1) * width;
    const Values last_row =
        reference::attention(download(q + last, width), download(k, length * width),
                             download(v, length * width), {heads, 32});
    // Two multiply-adds for each float of a head, for each pair that the mask lets through.
    constexpr double flops = 4.0 * width * length * (length + 1) / 2;
    const auto report = [&](const char* name, auto launch) {
        CUDA_CHECK(cudaMemset(out, 0xff, length * width * sizeof(float)));
        const double time = median_milliseconds(launch);
        require_close(download(out + last, width), last_row, 1e-3);
        std::printf("%-16s %7.3f ms %6.2f TFLOP/s\n", name, time, flops / time / 1e9);
    };
    report("attention", [&] { plain::attention(q, k, v, out, length, length, heads, 32); });
    report("flash_attention", [&] { flash::flash_attention(q, k, v, out, length, length, heads); });
}

int main() {
    const auto in = labkit::random_on_device<float>(n, -4, 4);
    const auto out = labkit::zeros_on_device<float>(n);
    compare_with_copy(in.get(), out.get());
    compare_attention(in.get(), out.get());
}
