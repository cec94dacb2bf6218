#include "filtering.hpp"

using namespace labkit;

TEST_CASE("a filter of 3 by 3 is applied to a square image, up to its edges", "[points=3]") {
    require_convolved({easy_filtering(8, 8, 1).pixels, 8, {1, 2, 3, 4, 5, 6, 7, 8, 9}});
    require_convolved(easy_filtering(40, 40, 1));
}

TEST_CASE("the image can have any width and height", "[points=2]") {
    require_convolved(easy_filtering(12, 5, 1));
    require_convolved(easy_filtering(5, 70, 1));
    require_convolved(easy_filtering(64, 16, 1));
    require_convolved(easy_filtering(1, 1, 1));
    INFO(after_small_sizes);
    require_convolved(easy_filtering(301, 230, 1));
}

TEST_CASE("the filter can have any radius, even one that is larger than the image", "[points=2]") {
    require_convolved(easy_filtering(37, 11, 2));
    require_convolved(easy_filtering(9, 4, 0));
    require_convolved(easy_filtering(20, 17, 7));
    require_convolved(easy_filtering(3, 2, 5));
    INFO(after_easy_values);
    require_convolved(filtering_of_fractions(19, 13, 3));
}
