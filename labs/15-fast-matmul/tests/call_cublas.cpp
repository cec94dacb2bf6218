#include <labkit/labkit.hpp>
#include <labkit/matchers/products.hpp>

using namespace labkit;

namespace {

using CublasCall = Function<int(const float*, const float*, float*, int, int, int)>;

// Values of cublasStatus_t. The tests are built without cuBLAS's headers.
constexpr int status_success = 0;
constexpr int status_not_initialized = 1;

void require_product_by_cublas(const std::vector<float>& left, const std::vector<float>& right,
                               int k) {
    const int m = static_cast<int>(left.size()) / k;
    const int n = static_cast<int>(right.size()) / k;
    DeviceArray a("a", left);
    DeviceArray b("b", right);
    DeviceArray c("c", random_values<float>(m * n, 100, 200));
    const auto run = CublasCall("matmul_with_a_handle")(a, b, c, m, k, n);
    REQUIRE_THAT(c, HoldsProduct(product_of(left, right, k)));
    {
        INFO("The product is right, so the status should be CUBLAS_STATUS_SUCCESS.");
        REQUIRE_THAT(run, Returns(status_success));
    }
    {
        INFO("The product is right, but a kernel was launched. cuBLAS can do all of the work.");
        REQUIRE(run.trace.launches.empty());
    }
    INFO("The product is right, but memory was copied. cuBLAS can use the matrices as they are.");
    REQUIRE(std::ranges::count(run.trace.calls, ApiCall::Role::copy, &ApiCall::role) == 0);
}

void require_product_by_cublas(int m, int k, int n) {
    const auto left = random_values<float>(m * k, -30, 30);
    require_product_by_cublas(left, random_values<float>(k * n, -30, 30), k);
}

}  // namespace

TEST_CASE("square matrices are multiplied", "[points=2]") {
    require_product_by_cublas(8, 8, 8);
    INFO(after_easy_values);
    const auto left = random_fractions(20 * 20, -1, 1);
    require_product_by_cublas(left, random_fractions(20 * 20, -1, 1), 20);
}

TEST_CASE("m, k and n can all differ", "[points=2]") {
    require_product_by_cublas(5, 3, 7);
    require_product_by_cublas(33, 70, 2);
    require_product_by_cublas(1, 1, 1);
}

TEST_CASE("the caller is told when cuBLAS fails", "[points=1]") {
    DeviceArray a("a", distinct_floats(4));
    DeviceArray b("b", distinct_floats(4));
    DeviceArray c("c", distinct_floats(4));
    const CublasCall matmul("matmul_with_a_null_handle", {.expected = {Kind::failed_call}});
    const auto run = matmul(a, b, c, 2, 2, 2);
    INFO(
        "cuBLAS refuses a null handle with CUBLAS_STATUS_NOT_INITIALIZED, which is 1. It leaves "
        "no CUDA error, so its status is the only sign that c was not computed.");
    REQUIRE_THAT(run, Returns(status_not_initialized));
}
