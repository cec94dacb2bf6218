// The directions in which the parts of common/ may depend on each other: see docs/architecture.md.
#include <sstream>

#include "support/support.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

/// What each folder may include, besides its own headers: other folders, or single headers.
/// "simulator/" is only the headers at its top, which are the values that it hands out.
const std::map<std::string, std::set<std::string>> allowed{
    {"check/", {}},
    {"simulator/", {}},
    {"simulator/ptx/", {"simulator/"}},
    {"simulator/machine/", {"simulator/", "simulator/ptx/"}},
    {"simulator/checkers/", {"simulator/", "simulator/ptx/", "simulator/machine/"}},
    {"simulator/recorder/",
     {"simulator/", "simulator/ptx/", "simulator/machine/", "simulator/checkers/",
      "simulator/variables/"}},
    {"simulator/profiler/", {"simulator/", "simulator/ptx/", "simulator/machine/"}},
    {"simulator/variables/", {"simulator/", "simulator/ptx/", "simulator/machine/"}},
    {"simulator/runtime/",
     {"check/", "simulator/", "simulator/ptx/", "simulator/machine/", "simulator/checkers/",
      "simulator/profiler/", "simulator/recorder/"}},
    {"simulator/libraries/",
     {"simulator/", "simulator/machine/", "simulator/checkers/", "simulator/runtime/"}},
    {"base/", {}},
    {"worker/", {"check/", "base/", "simulator/"}},
    {"profile/", {"simulator/"}},
    {"labkit/", {"check/", "base/", "simulator/", "worker/", "profile/"}},
    {"toolchain/", {"check/", "base/", "simulator/", "worker/"}},
    {"course/", {"check/", "base/", "simulator/", "worker/", "toolchain/"}},
    {"case_tests/", {"course/", "labkit/"}},
    {"running/",
     {"check/", "base/", "simulator/", "worker/", "labkit/driver/labkit_measurement.hpp",
      "toolchain/", "course/"}},
    {"report/",
     {"base/", "simulator/", "profile/", "worker/pictures.hpp", "running/result.hpp",
      "running/programs/program_result.hpp"}},
    {"watch/", {"base/", "simulator/", "course/", "running/", "report/"}},
    {"debugger/", {"base/", "simulator/", "worker/", "running/", "report/"}},
    {"debugger/engine/",
     {"simulator/", "simulator/machine/", "simulator/checkers/", "simulator/variables/",
      "simulator/runtime/", "worker/non_finite.hpp", "debugger/messages.hpp",
      "debugger/connection.hpp"}},
    {"authoring/",
     {"base/", "simulator/", "worker/", "toolchain/", "course/", "running/", "report/"}},
    {"sandbox/", {"base/", "worker/", "toolchain/"}},
    {"grading/",
     {"base/", "simulator/", "worker/", "toolchain/", "course/", "running/", "report/",
      "sandbox/"}},
    {"oral/", {"base/", "simulator/", "toolchain/", "course/", "authoring/", "grading/"}},
    {"packaging/",
     {"base/", "toolchain/", "course/", "running/", "report/", "sandbox/", "grading/"}},
    {"cli/",
     {"base/", "simulator/", "worker/", "toolchain/", "course/", "running/", "report/", "watch/",
      "debugger/", "sandbox/", "authoring/", "grading/", "oral/", "packaging/"}},
};

/// The innermost folder of the table that holds a path, or "".
std::string part_of(const std::string& path) {
    std::string part;
    for (const auto& [folder, uses] : allowed) {
        if (path.starts_with(folder)) part = folder;
    }
    return part;
}

/// @param file From common/.
/// @param header As the file spells it.
bool may_include(const std::string& file, const std::string& header) {
    const std::string part = part_of(file);
    const std::string used = header.starts_with("cudalab/") ? "check/" : part_of(header);
    if (header.find("..") != std::string::npos) return false;
    if (!used.empty())
        return used == part || allowed.at(part).contains(used) || allowed.at(part).contains(header);
    if (part != "check/") return true;
    const fs::path beside = installation().checkout() / "common" / fs::path(file).parent_path();
    const bool is_standard = header.find_first_of("./") == std::string::npos;
    return is_standard || header.starts_with("cuda") || fs::exists(beside / header);
}

std::vector<std::string> headers_in(const fs::path& file) {
    std::vector<std::string> headers;
    std::istringstream lines(read_file(file));
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("#include")) continue;
        const std::size_t start = line.find_first_of("\"<") + 1;
        headers.push_back(line.substr(start, line.find_first_of("\">", start) - start));
    }
    return headers;
}

}  // namespace

TEST_CASE("every include under common points the right way") {
    const fs::path common = installation().checkout() / "common";
    const std::set<fs::path> extensions{".cpp", ".hpp", ".cuh"};
    for (const fs::path& path : fs::recursive_directory_iterator(common)) {
        if (!extensions.contains(path.extension())) continue;
        const std::string file = path.lexically_relative(common);
        INFO(file);
        REQUIRE(!part_of(file).empty());
        for (const std::string& header : headers_in(path)) {
            INFO("includes " << header);
            CHECK(may_include(file, header));
        }
    }
}

TEST_CASE("an include that points the wrong way is noticed") {
    for (const auto& [file, header] :
         {std::pair("running/checker.cpp", "grading/marks.hpp"),
          {"labkit/calls.cpp", "../base/files.hpp"},
          {"labkit/calls.cpp", "simulator/machine/memory.hpp"},
          {"simulator/runtime/launch.cpp", "worker/job.hpp"},
          {"simulator/machine/memory.cpp", "simulator/checkers/naming.hpp"},
          {"report/terminal.cpp", "running/checker.hpp"},
          {"check/cudalab/check.hpp", "fmt/format.h"}}) {
        INFO(file << " includes " << header);
        CHECK(!may_include(file, header));
    }
}
