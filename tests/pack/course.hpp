/// @file
/// An instructor with one exercise of their own, which has both kinds of hidden test.
#pragma once

#include "cli/session.hpp"

namespace cudalab::testing {

struct Course : UserSession {
    /// Any of these in a student's hands is a leak.
    static constexpr std::array secrets{"SECRET_BY_NAME", "SECRET_COMMENT",  "SECRET_IN_FILE",
                                        "SECRET_HEADER",  "SECRET_SOLUTION", "SECRET_ANSWER"};
    static constexpr const char* right =
        "__global__ void doubles(int* data) { data[threadIdx.x] *= 2; }\n";
    /// It passes the visible test, and the one hidden by name.
    static constexpr const char* partly_right =
        "__global__ void doubles(int* data) { if (threadIdx.x < 8) data[threadIdx.x] *= 2; }\n";

    Course() {
        const fs::path lab = home / "labs/week-2";
        replace_file(lab / "lab.toml",
                     "format = 1\ntitle = 'Week 2'\n[[exercise]]\nname = 'doubles'\n"
                     "title = 'Double'\npoints = 3\nhints = ['Use threadIdx.']\n");
        replace_file(lab / "README.md", "See the [solution](solutions/doubles.cu).\n");
        replace_file(lab / "doubles.cu", "__global__ void doubles(int* data) {}\n");
        replace_file(lab / "solutions/doubles.cu", std::string("// SECRET_SOLUTION\n") + right);
        replace_file(lab / "programs/draft.cu", "// SECRET_SOLUTION\n");
        replace_file(lab / "tests/doubles.answers.toml", "# SECRET_ANSWER\n");
        replace_file(lab / "tests/doubling.hpp", R"(#include <labkit/labkit.hpp>
inline void require_doubled(int n) {
    using namespace labkit;
    const std::vector<int> before = distinct_ints(n, 1, 1000);
    DeviceArray<int> data("data", before);
    Kernel<int*>("doubles").launch({1, n}, data);
    REQUIRE_THAT(data, Holds(each(before, [](int value) { return 2 * value; })));
})");
        replace_file(lab / "tests/doubles.cpp", R"(#include "doubling.hpp"
// SECRET_COMMENT, with a } in it
TEST_CASE("SECRET_BY_NAME \"eight\" "
          "values", "[points=2]") {
    INFO("}" << '}' << 1'000);
    require_doubled(8);
}
TEST_CASE("four values", "[points=1]") { require_doubled(4); })");
        replace_file(lab / "tests/size.hpp", "constexpr int SECRET_HEADER = 64;\n");
        replace_file(lab / "tests/more.cpp", R"(#include "doubling.hpp"
#include "size.hpp"
TEST_CASE("SECRET_IN_FILE", "[points=1]") { require_doubled(SECRET_HEADER); })");
        replace_file(home / "week-2.toml", R"(format = 1
deadline = 2027-01-15T17:00:00+01:00
late.per_day = 10
[[exercise]]
name = "doubles"
weight = 8
hidden = ['SECRET_BY_NAME "eight" values']
hidden_files = ["labs/week-2/tests/more.cpp"]
)");
    }

    void pack(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"--labs", "labs", "pack"});
        const Finished finished = cudalab(arguments);
        INFO(finished.errors);
        REQUIRE(finished.status == 0);
    }

    void unzip(const std::string& zip, const fs::path& folder) const {
        fs::create_directories(folder);
        REQUIRE(run({{CMAKE_COMMAND, "-E", "tar", "xf", home / zip}, folder}).status == 0);
    }

    static void check_no_secret(const std::string& text) {
        for (const char* secret : secrets) {
            INFO(secret);
            CHECK(text.find(secret) == std::string::npos);
        }
    }
};

}  // namespace cudalab::testing
