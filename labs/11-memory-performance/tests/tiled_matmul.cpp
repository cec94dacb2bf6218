#include <labkit/labkit.hpp>
#include <labkit/matchers/products.hpp>

using namespace labkit;

namespace {

const Kernel<const float*, const float*, float*, int, int, int> matmul("matmul");

Run require_product(const std::vector<float>& left, const std::vector<float>& right, int k,
                    bool counts_traffic = false) {
    const int m = static_cast<int>(left.size()) / k;
    const int n = static_cast<int>(right.size()) / k;
    DeviceArray a("a", left);
    DeviceArray b("b", right);
    DeviceArray<float> c("c", Unset{m * n});
    Run run = matmul.with({.counts_traffic = counts_traffic})
                  .launch({{blocks_for(n, 16), blocks_for(m, 16)}, {16, 16}}, a, b, c, m, k, n);
    REQUIRE_THAT(c, HoldsProduct(product_of(left, right, k)));
    if (!counts_traffic) REQUIRE_THAT(c, IsWrittenInParallel());
    return run;
}

Run require_product(int m, int k, int n, bool counts_traffic = false) {
    const auto left = random_values<float>(m * k, -30, 30);
    return require_product(left, random_values<float>(k * n, -30, 30), k, counts_traffic);
}

void require_product_of_fractions(int m, int k, int n, double scale) {
    const auto left = random_fractions(m * k, -scale, scale);
    require_product(left, random_fractions(k * n, -1 / scale, 1 / scale), k);
}

void require_within_budget(int m, int k, int n) {
    const int blocks = m / 16 * (n / 16);
    const int floats = 2 * 16 * k;
    REQUIRE_THAT(require_product(m, k, n, true),
                 StaysWithin(Counter::global_load_sectors, blocks * floats / 8,
                             "Each of the " + show(blocks) +
                                 " blocks needs 16 rows of a and 16 columns of b, which is " +
                                 show(floats) + " floats, or " + show(floats / 8) + " sectors."));
}

}  // namespace

TEST_CASE("square matrices of one tile and of several are multiplied") {
    require_product(16, 16, 16);
    require_product(32, 32, 32);
    INFO(after_easy_values);
    require_product_of_fractions(16, 16, 16, 1);
    require_product_of_fractions(32, 32, 32, 1e20);
}

TEST_CASE("m, k and n can all differ") {
    require_product(16, 48, 32);
    require_product(48, 16, 32);
    INFO(after_small_sizes);
    // The indices of c, a and b pass 2^16 in turn. One size that large takes too many tiles.
    require_product(272, 16, 256);
    require_product(272, 256, 16);
    require_product(16, 272, 256);
}

TEST_CASE("sizes need not be multiples of 16") {
    require_product(16, 21, 16);
    require_product(19, 33, 37);
    require_product(35, 5, 18);
    require_product(1, 1, 1);
    INFO(after_easy_values);
    require_product_of_fractions(19, 21, 18, 1);
}

TEST_CASE("a block reads each sector that it needs once", "[points=8][speed]") {
    require_within_budget(32, 64, 48);
    require_within_budget(16, 272, 16);
}
