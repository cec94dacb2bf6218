// The last exercise is also a whole program, whose pictures the learner opens.
#include <cstring>

#include "cli/session.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

/// The darkest and lightest levels of a BMP file, whose header must agree with its length.
std::pair<int, int> range_of_levels(const fs::path& file) {
    const std::string bytes = read_file(file);
    const auto field_at = [&](std::size_t offset) {
        std::int32_t value = 0;
        std::memcpy(&value, &bytes.at(offset), sizeof value);
        return value;
    };
    REQUIRE(bytes.starts_with("BM"));
    REQUIRE(field_at(2) == std::ssize(bytes));
    const std::vector<unsigned char> pixels(bytes.begin() + field_at(10), bytes.end());
    const int row_bytes = 3 * field_at(18);
    REQUIRE(row_bytes % 4 == 0);
    REQUIRE(std::cmp_equal(pixels.size(), row_bytes * std::abs(field_at(22))));
    return {std::ranges::min(pixels), std::ranges::max(pixels)};
}

}  // namespace

TEST_CASE_METHOD(UserSession, "running the capstone saves a foggy picture and a clear one") {
    const Finished finished = cudalab({"run", catalogue().exercise("equalise_image").solution});
    CHECK(finished.status == 0);
    CHECK_THAT(finished.errors, ContainsSubstring("0 errors, 0 warnings"));
    const auto [darkest, lightest] = range_of_levels(home / "before.bmp");
    CHECK(lightest - darkest < 32);
    CHECK(range_of_levels(home / "after.bmp") == std::pair(0, 255));
}
