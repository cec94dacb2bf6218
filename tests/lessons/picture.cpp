// Lab 14's program saves a picture, and the learner's own convolution must be what it shows.
#include <cstring>

#include "support/support.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

/// The pixels of a BMP file of greys, whose header must agree with its length.
class GreyPicture {
public:
    explicit GreyPicture(const fs::path& file) : bytes_(read_file(file)) {
        REQUIRE(bytes_.starts_with("BM"));
        REQUIRE(field_at(2) == std::ssize(bytes_));
        REQUIRE(field_at(10) + width() * height() == std::ssize(bytes_));
    }

    int width() const { return field_at(18); }
    int height() const { return field_at(22); }
    int at(int x, int y) const {
        return static_cast<unsigned char>(
            bytes_.at(field_at(10) + (height() - 1 - y) * width() + x));
    }

private:
    std::int32_t field_at(std::size_t offset) const {
        std::int32_t value = 0;
        std::memcpy(&value, &bytes_.at(offset), sizeof value);
        return value;
    }

    std::string bytes_;
};

}  // namespace

TEST_CASE("the picture program saves the original beside its Sobel filter", "[picture]") {
    const ScratchFolder scratch;
    const Exercise& exercise = catalogue().exercise("convolve_2d");
    const Finished finished =
        run({{program_path(), "run", "--device", "cpu",
              exercise.lesson.parent_path() / "programs/picture.cu", exercise.solution},
             scratch.path()});
    CHECK(finished.status == 0);
    CHECK_THAT(finished.errors, ContainsSubstring("0 errors, 0 warnings"));

    // The original is at the top left, and the Sobel filter's result at the bottom right.
    const GreyPicture sheet(scratch.path() / "picture.bmp");
    constexpr int half_gap = 2;
    const int left = sheet.width() / 2 + half_gap;
    const int top = sheet.height() / 2 + half_gap;
    int edges = 0;
    int wrong = 0;
    for (int y = 1; top + y + 1 < sheet.height(); ++y) {
        for (int x = 1; left + x + 1 < sheet.width(); ++x) {
            const auto slope = [&](int row) { return sheet.at(x + 1, row) - sheet.at(x - 1, row); };
            const int sobel = slope(y - 1) + 2 * slope(y) + slope(y + 1);
            if (sobel != 0) ++edges;
            if (sheet.at(left + x, top + y) != std::clamp(128 + sobel, 0, 255)) ++wrong;
        }
    }
    CHECK(edges > 1000);
    CHECK(wrong == 0);
}
