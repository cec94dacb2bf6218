#include "authoring/damage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "authoring/slips.hpp"
#include "base/text.hpp"
#include "toolchain/pattern.hpp"
#include "toolchain/tokens.hpp"

namespace cudalab {
namespace {

struct Substitution {
    const char* name;  ///< `{}` is what was matched, as in `replacement`.
    Pattern pattern;
    const char* replacement;
    const char* preamble = "";
};

/// The functions share one line, which takes the number of the damaged one, so findings point
/// there.
constexpr const char* plain_updates =
    R"(
#define PLAIN(name, result) template <typename T, typename V> \
    __device__ T plain_##name(T* address, V value) { T old = *address; *address = result; return old; }
#line HERE
PLAIN(atomicAdd, old + value) PLAIN(atomicSub, old - value) PLAIN(atomicExch, value) )"
    "PLAIN(atomicMin, value < old ? value : old) PLAIN(atomicMax, value > old ? value : old) "
    "PLAIN(atomicAnd, old & value) PLAIN(atomicOr, old | value) PLAIN(atomicXor, old ^ value) "
    "template <typename T, typename E, typename V> "
    "__device__ T plain_atomicCAS(T* address, E expected, V value) { "
    "T old = *address; if (old == expected) *address = value; return old; }\n#line 1\n";
constexpr const char* nothing_done = "#define DROPPED(...) cudaSuccess\n#line 1\n";

constexpr std::array substitutions{
    Substitution{"no {}", R"(\b__(syncthreads|syncwarp|threadfence\w*)\b)", "DROPPED",
                 nothing_done},
    Substitution{"no {}", R"(\bcuda(\w+Synchronize|StreamWaitEvent|Free\w*)\b)", "DROPPED",
                 nothing_done},
    Substitution{"no wait after the launch", R"(\bCUDA_CHECK_LAUNCH_SYNC\b)", "CUDA_CHECK_LAUNCH"},
    Substitution{"<= for <", "<", "<="},
    Substitution{"gridDim for blockDim", R"(\bblockDim\b)", "gridDim"},
    Substitution{".y for .x", R"(\.x\b)", ".y"},
    Substitution{"a plain update for {}", R"(\batomic(Add|Sub|Exch|Min|Max|And|Or|Xor|CAS)\b)",
                 "plain_{}", plain_updates},
};

/// Spaces in place of each match, so that all else stays where it was.
std::string blanked(const std::string& text, Pattern pattern) {
    std::string result = text;
    for (const Pattern::Match& match : pattern.all_in(text))
        result.replace(match[0].data() - text.data(), match[0].size(), match[0].size(), ' ');
    return result;
}

/// Without its indent, its comment and a backslash at its end.
std::string line_at(const std::string& text, std::size_t position) {
    const std::size_t start = text.rfind('\n', position) + 1;
    std::string line = trimmed(text.substr(start, text.find('\n', position) - start));
    if (line.ends_with('\\')) line.pop_back();
    return trimmed(line.substr(0, line.find("//")));
}

std::string edited(const std::string& source, const std::vector<Edit>& edits) {
    std::string text = source;
    for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit)
        text.replace(edit->old_text.data() - source.data(), edit->old_text.size(), edit->new_text);
    return text;
}

}  // namespace

std::vector<Damage> damaged_copies(const std::string& source,
                                   const std::vector<std::string>& calls) {
    std::vector<Damage> copies;
    std::map<std::string, int> uses;
    const auto add = [&](const Slip& slip, const char* preamble = "") {
        const std::size_t position = slip.edits.front().old_text.data() - source.data();
        const std::string name = fmt::format("{} in: {}", slip.name, line_at(source, position));
        const int use = ++uses[name];
        const auto line =
            static_cast<int>(1 + std::ranges::count(source.substr(0, position), '\n'));
        const std::string before =
            Pattern("HERE").replaced_in(preamble, std::to_string(line).c_str());
        copies.push_back({use == 1 ? name : fmt::format("{} ({})", name, use),
                          before + edited(source, slip.edits), "", slip.name, line});
    };

    constexpr Pattern no_comparison(
        R"(#include.*|<<+|<=|template *<|<[\w:*]+(, ?[\w:*]+| [\w:*]+)*>)");
    const std::string code = blanked(code_only(source), no_comparison);
    for (const Substitution& substitution : substitutions) {
        for (const Pattern::Match& match : substitution.pattern.all_in(code)) {
            const std::string_view old_text =
                std::string_view(source).substr(match[0].data() - code.data(), match[0].size());
            add({fmt::format(fmt::runtime(substitution.name), old_text),
                 {{old_text, fmt::format(fmt::runtime(substitution.replacement), old_text)}}},
                substitution.preamble);
        }
    }

    const std::vector<std::string_view> words = words_of(source);
    for (const FunctionOutline& function : functions_in(words)) {
        for (const Slip& slip : narrowed_types(function)) add(slip);
        for (const Slip& slip : hard_coded_parameters(function, calls)) add(slip);
    }
    return copies;
}

std::vector<Damage> damaged_files(const Texts& files, const std::vector<std::string>& calls) {
    std::vector<Damage> copies;
    for (const auto& [file, text] : files) {
        for (Damage& damage : damaged_copies(text, calls)) {
            damage.file = file;
            if (files.size() > 1) damage.name.insert(damage.name.find(" in: ") + 3, " " + file);
            copies.push_back(std::move(damage));
        }
    }
    return copies;
}

std::string with_idle_kernels(const std::string& source) {
    const std::vector<std::string_view> words = words_of(source);
    std::vector<Edit> edits;
    for (const FunctionOutline& function : functions_in(words)) {
        if (function.is_kernel) edits.push_back({text_of(function.body), "{}"});
    }
    return edited(source, edits);
}

}  // namespace cudalab
