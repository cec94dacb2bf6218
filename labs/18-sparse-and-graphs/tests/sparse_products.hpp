/// @file
/// What the tests of the two sparse products share.
#pragma once

#include <labkit/labkit.hpp>

/// Where a matrix has entries, in CSR form.
struct Sparsity {
    std::vector<int> row_starts{0};
    std::vector<int> columns;
    int width = 0;

    /// Each row starts in a random column, and has an entry every `gap` columns from there.
    Sparsity(const std::vector<int>& lengths, int width, int gap = 3) : width(width) {
        for (const int length : lengths) {
            const int first = labkit::random_int(0, width - 1 - std::max(length - 1, 0) * gap);
            for (int k = 0; k < length; ++k) columns.push_back(first + k * gap);
            row_starts.push_back(static_cast<int>(columns.size()));
        }
    }
};

/// Launches the answer on random values, and requires the product.
inline labkit::Run require_product(const Sparsity& matrix, int threads_for_a_row, int block_size,
                                   bool counts_traffic = false) {
    using namespace labkit;
    const Kernel<const int*, const int*, const float*, int, const float*, float*> spmv(
        "spmv", {.counts_traffic = counts_traffic});
    const std::vector<int>& starts = matrix.row_starts;
    const int rows = static_cast<int>(starts.size()) - 1;
    const auto entries = random_fractions(starts.back(), 1, 3);
    const auto vector = random_fractions(matrix.width, -1, 2);
    std::vector<float> expected(rows);
    for (int row = 0; row < rows; ++row) {
        double sum = 0;
        for (int entry = starts[row]; entry < starts[row + 1]; ++entry)
            sum += double{entries[entry]} * vector[matrix.columns[entry]];
        expected[row] = static_cast<float>(sum);
    }

    DeviceArray row_starts("row_starts", starts);
    DeviceArray columns("columns", matrix.columns);
    DeviceArray values("values", entries);
    DeviceArray x("x", vector);
    DeviceArray<float> y("y", Unset{rows});
    Run run = spmv.launch({blocks_for(rows * threads_for_a_row, block_size), block_size},
                          row_starts, columns, values, rows, x, y);

    REQUIRE_THAT(
        y, Holds(expected).within({.absolute = 1e-4, .relative = 2e-5}).given([&](std::size_t row) {
            if (starts[row] == starts[row + 1]) return "row " + show(row) + " is empty";
            return "row " + show(row) + " has the entries from " + show(starts[row]) + " to " +
                   show(starts[row + 1] - 1);
        }));
    REQUIRE_THAT(y, IsWrittenInParallel());
    return run;
}

/// Rows of a few entries, with empty ones at the start, in the middle and at the end.
inline std::vector<int> lengths_with_empty_rows() {
    auto lengths = labkit::random_values(70, 1, 5);
    for (const int row : {0, 20, 21, 22, 69}) lengths[row] = 0;
    return lengths;
}
