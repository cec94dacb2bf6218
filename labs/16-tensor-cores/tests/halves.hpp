/// @file
/// What the tests of this lab share: arrays of halves, and a check that tensor cores did the work.
#pragma once

// Only some releases of CUDA have these operators in host code.
#define __CUDA_NO_HALF_OPERATORS__
#include <cuda_fp16.h>

#include <labkit/labkit.hpp>
#include <labkit/matchers/products.hpp>

inline bool operator==(const half& left, const half& right) {
    return __half2float(left) == __half2float(right);
}

inline std::string show(const half& value) {
    return labkit::show(__half2float(value));
}

inline std::vector<half> as_halves(const std::vector<float>& values) {
    return labkit::each(values, [](float value) { return __float2half(value); });
}

/// Makes `n` floats that halves hold exactly.
using Inputs = std::vector<float> (*)(int n);

inline std::vector<float> small_whole_numbers(int n) {
    return labkit::random_values<float>(n, -9, 9);
}

/// They use all of a half's digits.
inline std::vector<float> fractions_for_halves(int n) {
    return labkit::each(labkit::random_fractions(n, -2, 2),
                        [](float value) { return __half2float(__float2half(value)); });
}

/// Matches if tensor cores did most of these multiply-adds. The call must have counted its costs.
inline labkit::Expectation<labkit::Run> MultipliesOnTensorCores(int multiply_adds) {
    using namespace labkit;
    return {"multiplies on tensor cores", [multiply_adds](const Run& run) -> Verdict {
                if (!run.simulated) return std::nullopt;
                cudalab::sim::Counts counts;
                for (const auto& launch : run.trace.launches) {
                    if (launch.costs) counts.add(launch.costs->total());
                }
                const auto tensor = std::llround(counts[Count::tensor_flops] / 2);
                const auto ordinary = std::llround(counts.flops() / 2) - tensor;
                if (2 * tensor >= multiply_adds && 4 * ordinary <= multiply_adds)
                    return std::nullopt;
                return Failure{
                    "The results are right, but tensor cores should compute them. The "
                    "product needs " +
                    labkit::show(multiply_adds) + " multiply-adds. Tensor cores did " +
                    labkit::show(tensor) + ", and ordinary arithmetic did " +
                    labkit::show(ordinary) + "."};
            }};
}
