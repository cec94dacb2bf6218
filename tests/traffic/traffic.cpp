// Counted traffic must equal what Nsight Compute counted on an H100.
#include "support/programs.hpp"

using namespace cudalab;
using namespace cudalab::testing;

TEST_CASE("each kernel's counts equal the profiler's", "[traffic][cpu]") {
    for (const fs::path& source : files_in("traffic", ".cu")) {
        DYNAMIC_SECTION(source.stem().string()) {
            const ProgramRun run = run_file(source, "cpu", {"--traffic"});
            std::map<std::string, nlohmann::json> counted;
            for (const auto& launch : run.report.at("launches"))
                counted[launch.at("kernel")] = launch.at("traffic");

            const auto expected =
                nlohmann::json::parse(read_file(fs::path(source).replace_extension(".json")));
            for (const auto& [kernel, counters] : expected.items()) {
                for (const auto& [name, value] : counters.items()) {
                    INFO(kernel << ": " << name);
                    CHECK(counted.at(kernel).at(name) == value);
                }
            }
        }
    }
}
