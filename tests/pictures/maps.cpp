// The map in a terminal failure.
#include <sstream>

#include "report/element_map.hpp"
#include "report/lines.hpp"
#include "report/terminal.hpp"
#include "support/support.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

/// The map that the learner is shown for the starter, or for the solution with one change.
std::string map_for(const std::string& name, const std::string& from = "",
                    const std::string& to = "") {
    const Exercise& exercise = catalogue().exercise(name);
    const CheckResult result =
        check_text(Checker(installation(), Devices::cpu), exercise,
                   from.empty() ? read_file(exercise.starter)
                                : replaced(read_file(exercise.solution), from, to));
    REQUIRE(result.failed());
    const worker::TestResult& shown = result.first_problem()->result;
    const std::string map = report::element_map(shown.failure.map, {});
    CHECK_THAT(report::full_report(result, {}), ContainsSubstring(map));
    CHECK_THAT(shown.failure.message, !ContainsSubstring("1 mark"));
    return map;
}

}  // namespace

TEST_CASE("an overrun shows after the last block's share") {
    CHECK(map_for("bounds_guard") == R"(
  block  0        1        2        3
  data   ████████ ████████ ████████ ████████▒
  index  0        256      512      768
  █ written   ▒ past the end (1000 to 1023)   1 mark = 32 elements
)");
}

TEST_CASE("elements that are written twice, or never, are told apart") {
    CHECK(map_for("global_index") == R"(
  out    22222222 ········ ········ ········
  index  0        256      512      768
  · never written   2 written twice or more   1 mark = 32 elements
)");
}

TEST_CASE("an image is mapped by rows and columns") {
    CHECK(map_for("image_2d", "255 - ", "(x >= 16 && y < 4 ? 254 : 255) - ") == R"(
  pixels x 0     8       16      24      32      40
     y 0 ████████████████xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
       2 ████████████████xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
       4 ████████████████████████████████████████████████
       6 ████████████████████████████████████████████████
       8 ████████████████████████████████████████████████
      10 ████████████████████████████████████████████████
      12 ████████████████████████████████████████████████
      14 ████████████████████████████████████████████████
  █ right   x wrong   1 mark = 1 × 2 elements
)");
}

TEST_CASE("there is no map where it would add nothing") {
    CHECK(map_for("squares").empty());
    CHECK(map_for("image_2d", "255 - ", "254 - ").empty());
}

TEST_CASE("the widest maps fit in 80 columns") {
    using worker::ElementMap;
    const std::string marks = {ElementMap::right, ElementMap::missed, ElementMap::wrong,
                               ElementMap::twice};
    const ElementMap::Overrun overrun{std::string(4, ElementMap::outside), -2'000'000'000,
                                      -1'000'000'000};
    ElementMap line{"a_rather_long_name_for_an_array",
                    0,
                    1 << 24,
                    1,
                    {marks + std::string(44, ElementMap::right)},
                    {},
                    overrun,
                    overrun};
    for (int mark = 0; mark < 48; ++mark) line.blocks.push_back(1'000'000 + std::max(mark - 40, 0));
    ElementMap table = line;
    table.row_length = 1 << 30;
    table.rows = {marks + std::string(60, ElementMap::right)};
    for (const ElementMap& map : {line, table}) {
        std::istringstream lines(report::element_map(map, {}));
        for (std::string text; std::getline(lines, text);) CHECK(report::columns_of(text) <= 80);
    }
}
