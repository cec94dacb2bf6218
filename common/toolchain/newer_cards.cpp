#include "toolchain/newer_cards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "simulator/wording.hpp"

namespace cudalab {
namespace {

using Flags = std::vector<std::string>;

constexpr std::string_view gencode_start = "arch=compute_";

struct Architecture {
    int number = 0;            ///< 86 for compute capability 8.6.
    bool is_specific = false;  ///< With the features that later cards lack, as in `sm_90a`.

    std::string capability() const { return fmt::format("{}.{}", number / 10, number % 10); }
};

bool holds(std::string_view text, std::string_view words) {
    return text.find(words) != std::string_view::npos;
}

/// Oldest first.
std::vector<Architecture> newer_than(Architecture card, const Toolchain& toolchain) {
    std::set<int> numbers;
    std::istringstream list(toolchain.nvcc({"--list-gpu-code"}).output);
    for (std::string code; list >> code;)
        numbers.insert(std::stoi(code.substr(code.find('_') + 1)));
    std::vector<Architecture> newer;
    for (const int number : numbers) {
        if (number > card.number) newer.push_back({number});
        if (number >= std::max(card.number, 90) && number % 10 == 0)
            newer.push_back({number, true});
    }
    return newer;
}

/// Otherwise what compiles for any card compiles for the newest, and one try settles it.
bool may_ask_for_one_card(const Compiled& compiled, const Sources& sources) {
    const auto in_errors = [&](const char* words) { return holds(compiled.diagnostics, words); };
    const auto in_sources = [&](const char* words) {
        return std::ranges::any_of(sources.files,
                                   [&](const auto& file) { return holds(file.second, words); });
    };
    return !compiled.library.empty() ||
           std::ranges::any_of(std::array{"#error", "static assertion", "ptxas"}, in_errors) ||
           std::ranges::any_of(std::array{"__CUDA_ARCH__ ==", "__CUDA_ARCH__==", "__CUDA_ARCH_FEAT",
                                          "__CUDA_ARCH_SPECIFIC", "__CUDA_ARCH_HAS"},
                               in_sources);
}

std::set<std::string> undefined_in(const Compiled& compiled) {
    if (compiled.library.empty()) return {};
    return undefined_device_functions(read_file(compiled.library));
}

std::string first_error_line(const std::string& diagnostics) {
    std::istringstream lines(diagnostics);
    for (std::string line; std::getline(lines, line);) {
        if (holds(line, ": error")) return line;
    }
    return "";
}

}  // namespace

std::set<std::string> undefined_device_functions(std::string_view compiled) {
    constexpr std::string_view declaration = "\n.extern .func";
    std::set<std::string> names;
    for (std::size_t at = compiled.find(declaration); at != std::string_view::npos;
         at = compiled.find(declaration, at + 1)) {
        const std::string_view line = compiled.substr(at, compiled.find('\n', at + 1) - at);
        names.emplace(line.substr(line.rfind(' ') + 1));
    }
    for (const char* provided : {"vprintf", "malloc", "free", "__assertfail"})
        names.erase(provided);
    return names;
}

Compiled with_newer_cards_tried(Compiled compiled, const Sources& sources, const Flags& flags,
                                const Toolchain& toolchain,
                                const std::function<Compiled(const Flags&)>& compile) {
    const auto gencode = std::ranges::find_if(
        flags, [](const std::string& flag) { return flag.starts_with(gencode_start); });
    const std::set<std::string> undefined = undefined_in(compiled);
    if (gencode == flags.end() || !compiled.why_not_judged.empty() ||
        (!compiled.library.empty() && undefined.empty()))
        return compiled;

    const bool is_machine_code = holds(*gencode, "code=sm_");
    const auto compile_for = [&](Architecture card) {
        Flags changed = flags;
        changed.at(gencode - flags.begin()) =
            fmt::format("{0}{1}{2},code={3}_{1}{2}", gencode_start, card.number,
                        card.is_specific ? "a" : "", is_machine_code ? "sm" : "compute");
        return compile(changed);
    };
    const auto is_better = [&](const Compiled& other) {
        return !other.library.empty() && (compiled.library.empty() || undefined_in(other).empty());
    };
    const Architecture ours{std::stoi(gencode->substr(gencode_start.size()))};
    const std::vector<Architecture> newer = newer_than(ours, toolchain);
    if (newer.empty()) return compiled;

    Compiled for_newest = compile_for({newer.back().number});
    if (!for_newest.why_not_judged.empty()) return for_newest;
    if (is_better(for_newest) || may_ask_for_one_card(compiled, sources)) {
        const auto needed = std::ranges::find_if(
            newer, [&](Architecture card) { return is_better(compile_for(card)); });
        if (needed != newer.end()) {
            const std::string feature =
                "code that needs compute capability " + needed->capability();
            return {.diagnostics = compiled.diagnostics,
                    .why_not_judged =
                        std::ranges::count(flags, "--no-compress") != 0
                            ? fmt::format("{} It simulates a card of compute capability {}.",
                                          not_covered(feature), ours.capability())
                            : fmt::format("Your GPU cannot run {}.", feature)};
        }
    }
    // The first error may only be about the card, and would send the learner the wrong way.
    const bool has_other_error =
        compiled.library.empty() && !first_error_line(for_newest.diagnostics).empty() &&
        !holds(for_newest.diagnostics, first_error_line(compiled.diagnostics));
    return has_other_error ? for_newest : compiled;
}

}  // namespace cudalab
