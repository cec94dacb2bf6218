#include "attending.hpp"

using namespace labkit;

namespace {

const Function<void(const float*, const float*, const float*, float*, int, int, int, int)>
    attention("attention");

void require_attended(const AttentionCase& inputs) {
    require_attention(inputs, [&](auto&... arrays) {
        return attention(arrays..., inputs.queries, inputs.keys, inputs.heads, inputs.head_size);
    });
}

}  // namespace

TEST_CASE("each query averages the values up to its own position", "[points=3]") {
    require_attended({4, 4, 1, 4});
    require_attended({1, 1, 1, 1});
    require_attended({40, 40, 1, 8});
}

TEST_CASE("each head works on its own part of the rows, whatever its size", "[points=2]") {
    require_attended({5, 5, 2, 4});
    require_attended({6, 6, 3, 33});
    require_attended({3, 3, 2, 128});
    require_attended({2, 2, 64, 3});
}

TEST_CASE("with fewer queries than keys, the queries are the last positions", "[points=2]") {
    require_attended({2, 5, 1, 4});
    require_attended({1, 70, 2, 16});
    require_attended({3, 300, 1, 5});
    INFO(after_small_sizes);
    require_attended({1, 4096, 1, 17});
}

TEST_CASE("scores may be very large, or all far below 0", "[points=1]") {
    require_attended(with_scores_near(200, {4, 6, 1, 4}));
    require_attended(with_scores_near(-200, {4, 6, 1, 4}));
    require_attended(with_steep_scores({8, 70, 1, 16}));
}
