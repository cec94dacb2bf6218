#include "toolchain/compile_failures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <sstream>

#include "base/errors.hpp"
#include "base/exit_status.hpp"
#include "simulator/wording.hpp"

namespace cudalab {
namespace {

constexpr int timed_out = 124;
/// Some of nvcc's programs do not notice a failed write, and the next one blames the code for
/// the half-written file. nvcc has removed its files by the time that we look.
constexpr std::uintmax_t room_to_compile = 16 << 20;

/// The first line that has one of the phrases, or "". A line that quotes the code does not count.
std::string line_saying(const std::string& diagnostics,
                        std::initializer_list<std::string_view> phrases) {
    std::istringstream lines(diagnostics);
    for (std::string line; std::getline(lines, line);) {
        const auto is_said = [&](std::string_view phrase) {
            return line.find(phrase) != std::string::npos;
        };
        if (!line.starts_with(' ') && std::ranges::any_of(phrases, is_said))
            return line.substr(0, 500);
    }
    return "";
}

}  // namespace

void require_sound_machine(const Finished& finished, const fs::path& scratch) {
    const std::uintmax_t room = fs::space(scratch).available;
    if (room == 0 || (finished.status != 0 && room < room_to_compile)) {
        throw ToolError(fmt::format("there is no room to compile in {}. Free some space there.",
                                    scratch.parent_path().string()));
    }
    if (finished.status == 0) return;
    const std::string fault = line_saying(
        finished.errors,
        {"No space left on device", "Disk quota exceeded", "File size limit exceeded",
         "File too large", "Input/output error", "Too many open files", "Read-only file system",
         "Resource temporarily unavailable", "Cannot fork", "signal terminated program",
         "due to signal 9", "due to signal 15", "due to signal 25"});
    const bool was_killed =
        was_ended_from_outside(finished.status) || fatal_signal(finished.status) == SIGXFSZ;
    if (fault.empty() && !was_killed) return;
    throw ToolError("this machine stopped the compiler, through no fault of the code. " + fault);
}

std::string why_failure_proves_nothing(const Finished& finished) {
    if (finished.status == timed_out)
        return "nvcc was still compiling after two minutes, and was stopped.";
    if (finished.status == over_limit_status)
        return finished.errors.substr(0, finished.errors.find('\n'));
    const std::string breakdown = line_saying(
        finished.errors, {"out of memory", "Out of memory", "memory exhausted", "bad_alloc",
                          "Cannot allocate memory", "Memory allocation failure",
                          "died due to signal", "internal compiler error", "Segmentation fault"});
    if (!breakdown.empty()) return "nvcc crashed or ran out of memory: " + breakdown;

    static const std::regex library(
        R"((?:fatal error: |cannot find -l))"
        R"(((?:cu(?:blas|rand|fft|sparse|solver|dnn|tensor)|nccl|npp|nvrtc|nvml)\w*))");
    const std::string absence =
        line_saying(finished.errors, {"No such file or directory", "cannot find -l"});
    std::smatch match;
    if (!std::regex_search(absence, match, library)) return "";
    return not_covered(match.str(1) + ", which is not installed on this machine");
}

std::optional<std::string> missing_header(const std::string& diagnostics) {
    static const std::regex absent(R"(fatal error: (?:(.+): No such file|'(.+)' file not found))");
    const std::string line = line_saying(diagnostics, {"fatal error: "});
    std::smatch match;
    if (!std::regex_search(line, match, absent)) return std::nullopt;
    return match.str(1) + match.str(2);
}

}  // namespace cudalab
