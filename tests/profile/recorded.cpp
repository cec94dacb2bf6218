// Estimates against what Nsight Compute measured, for kernels that the speeds were not taken from.
#include "profile/profiling.hpp"

using namespace cudalab;
using namespace cudalab::testing;

TEST_CASE_METHOD(Profiler, "estimates are near the recorded times", "[profile][cpu]") {
    for (const fs::path& source : files_in("profile/recorded", ".cu")) {
        DYNAMIC_SECTION("recorded/" + source.stem().string()) {
            const auto recorded =
                nlohmann::json::parse(read_file(fs::path(source).replace_extension(".json")));
            auto profiles = profiles_in(profile({source, "--card", recorded.at("card")}));
            for (const auto& [kernel, measured] : recorded.at("kernels").items()) {
                const nlohmann::json& profile = profiles[kernel];
                const double ratio = profile.at("estimated_ms").get<double>() /
                                     measured.at("milliseconds").get<double>();
                INFO(kernel << ": " << ratio);
                CHECK((ratio > 0.5 && ratio < 2));
                if (Toolchain(installation()).toolkit().version != recorded.value("nvcc", ""))
                    continue;
                CHECK(profile.at("registers") == measured.at("registers"));
                CHECK(profile.at("occupancy") == measured.at("occupancy"));
            }
        }
    }
}
