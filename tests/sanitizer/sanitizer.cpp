// Runs every solution's tests on a GPU under each of compute-sanitizer's four tools.
#include <fmt/ranges.h>

#include "report/terminal.hpp"
#include "support/support.hpp"
#include "toolchain/pattern.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

constexpr const char* failed_assert = "Warp assert|cudaErrorAssert";
constexpr const char* failed_call = "Program hit";
constexpr const char* fault = "Program hit|Invalid __global__|Trace/breakpoint trap";
constexpr const char* fault_or_assert =
    "Program hit|Invalid __global__|Trace/breakpoint trap|Warp assert";

/// What memcheck reports of the errors that an exercise raises on purpose.
const std::map<std::string, const char*> on_purpose{
    {"first_assert", failed_assert},
    {"assert_index", failed_assert},
    {"assert_finite", failed_assert},
    {"release_build", failed_assert},
    {"static_or_runtime", failed_assert},
    {"check_macro", failed_call},
    {"stale_error", failed_call},
    {"launch_error", fault},
    {"async_error", fault},
    {"sticky_error", fault_or_assert},
};

/// Starts each worker on the GPU under one tool. Nothing else about the check changes.
class UnderSanitizer : public Confinement {
public:
    explicit UnderSanitizer(std::string tool) : tool_(std::move(tool)) {}

    Finished compile(const Command& command, const fs::path& /*scratch*/) const override {
        return run(command);
    }

    void confine(worker::Job& job) const override {
        if (job.simulated) return;
        job.launcher = {Toolchain(installation()).path().parent_path() / "compute-sanitizer",
                        "--tool", tool_, "--log-file", logs_.path() / "%p.log"};
    }

    /// The first line of each thing that the tool reported.
    std::set<std::string> reports() const {
        std::set<std::string> headings;
        REQUIRE(!fs::is_empty(logs_.path()));
        for (const fs::path& log : fs::directory_iterator(logs_.path())) {
            const std::string text = read_file(log);
            // A worker is killed when its tests are over, which the tool remarks on.
            constexpr Pattern remark(
                R"(^(COMPUTE-SANITIZER|\w+ SUMMARY|Error: process didn't|Target application returned))");
            for (const Pattern::Match& heading : Pattern(R"(^=+ (\S.*))").all_in(text)) {
                if (!remark.is_in(heading[1])) headings.emplace(heading[1]);
            }
        }
        return headings;
    }

private:
    std::string tool_;
    ScratchFolder logs_;
};

constexpr std::array tools{"memcheck", "racecheck", "initcheck", "synccheck"};

}  // namespace

TEST_CASE("solutions are clean under compute-sanitizer", "[sanitizer][gpu]") {
    require_gpu();
    for (const Exercise& exercise : catalogue().exercises()) {
        DYNAMIC_SECTION(exercise.lab << "/" << exercise.name) {
            for (const std::string tool : tools) {
                const auto listed = on_purpose.find(exercise.name);
                const char* raised = listed != on_purpose.end() ? listed->second : nullptr;
                const char* allowed = tool == "memcheck" ? raised : nullptr;
                const UnderSanitizer sanitizer(tool);
                const CheckResult result = Checker(installation(), Devices::gpu, 1, &sanitizer)
                                               .check(exercise, exercise.solution);
                INFO(tool << "\n" << report::full_report(result, {}));
                // memcheck gives a fault another error code, and initcheck suppresses it.
                CHECK((result.passed() || raised == fault || raised == fault_or_assert));
                for (const std::string& heading : sanitizer.reports()) {
                    INFO(heading);
                    CHECK((allowed != nullptr && Pattern(allowed).is_in(heading)));
                }
            }
        }
    }
}

TEST_CASE("run in this way, each tool does report a mistake of its kind", "[controls]") {
    require_gpu();
    const Exercise& exercise = catalogue().exercise("round_trip");
    for (const char* tool : tools) {
        const UnderSanitizer sanitizer(tool);
        Checker(installation(), Devices::gpu, 1, &sanitizer)
            .check(exercise, tests_folder() / "sanitizer/mistakes.cu");
        const std::map<std::string, std::string> expected{{"memcheck", "Invalid __global__"},
                                                          {"racecheck", "Race reported"},
                                                          {"initcheck", "Uninitialized __global__"},
                                                          {"synccheck", "Barrier error"}};
        CHECK_THAT(fmt::to_string(fmt::join(sanitizer.reports(), "\n")),
                   ContainsSubstring(expected.at(tool)));
    }
}
