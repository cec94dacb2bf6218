#include "oral/question_kinds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "authoring/damage.hpp"
#include "base/text.hpp"
#include "toolchain/outline.hpp"
#include "toolchain/pattern.hpp"

namespace cudalab::oral {
namespace {

using Kind = Variation::Kind;

// Each variation is a copy of the file, so the memory that they take is its size squared.
constexpr std::size_t most_bytes = 48 << 10;
constexpr std::size_t most_words = 5000;

/// Nothing for damage that takes longer to explain than to answer, such as a narrower type.
std::optional<Variation> variation_for(const Damage& damage) {
    const std::string& slip = damage.slip;
    const int line = damage.line;
    const auto made = [&](Kind kind, const std::string& question, bool shows_line) {
        return Variation{
            kind, "", line, question, shows_line ? line_of(damage.text, line) : "", damage.text};
    };
    if (slip == "no wait after the launch") {
        return made(Kind::synchronisation,
                    fmt::format("What happens if line {} does not wait for the kernel?", line),
                    true);
    }
    if (slip.starts_with("no ")) {
        return made(Kind::synchronisation,
                    fmt::format("What happens without the {} on line {}?", slip.substr(3), line),
                    false);
    }
    if (slip.starts_with("a plain update")) {
        return made(Kind::atomic,
                    fmt::format("What happens if the {} on line {} is an ordinary read and write?",
                                slip.substr(slip.rfind(' ') + 1), line),
                    false);
    }
    for (const auto& [kind, now, before] :
         {std::tuple(Kind::bound, "<=", "<"), std::tuple(Kind::dimension, "gridDim", "blockDim"),
          std::tuple(Kind::axis, ".y", ".x")}) {
        if (slip != fmt::format("{} for {}", now, before)) continue;
        return made(
            kind, fmt::format("What happens if line {} has {} in place of {}?", line, now, before),
            true);
    }
    return std::nullopt;
}

/// Finds the conditions and the statements of a function that can be taken out.
class Omissions {
public:
    Omissions(const std::string& source, std::vector<Variation>& found)
        : source_(source), found_(found) {}

    void search(Words body) {
        for (std::size_t at = 1; at + 1 < body.size(); ++at) {
            if (body[at] == "if" && body[at + 1] == "(") add_condition(body.subspan(at + 1));
            if (is_one_of(body[at - 1], {";", "{", "}"})) add_statement(body.subspan(at));
            // The parts of a loop's heading are no statements.
            if (body[at] == "for" && body[at + 1] == "(") at = closing_bracket(body, at + 1);
        }
    }

private:
    void add_condition(Words rest) {
        const std::size_t end = closing_bracket(rest, 0);
        if (end < 2 || end + 1 >= rest.size()) return;
        const std::size_t next = end + (rest[end + 1] == "{" ? 2 : 1);
        const bool leaves =
            next < rest.size() && is_one_of(rest[next], {"return", "continue", "break"});
        const std::string value = leaves ? "false" : "true";
        add(Kind::condition, rest.subspan(1, end - 1), value,
            "What happens if the condition on line {} is always " + value + "?");
    }

    void add_statement(Words rest) {
        constexpr Pattern assignment(R"(^\*?\w+(\[.*\]|\.\w+)* *([-+*/|&^]|<<|>>)?=[^=].*$)");
        const auto end = std::ranges::find(rest, ";");
        const Words statement(rest.begin(), end);
        if (end == rest.end() || !assignment.is_all_of(text_of(statement))) return;
        add(Kind::statement, statement, "", "What happens without the assignment on line {}?");
    }

    /// @param question Has `{}` for the line's number.
    void add(Kind kind, Words words, const std::string& replacement, const std::string& question) {
        const std::string_view old_text = text_of(words);
        if (old_text.find('\n') != std::string_view::npos || old_text == replacement) return;
        const std::size_t position = old_text.data() - source_.data();
        const auto line =
            static_cast<int>(1 + std::ranges::count(source_.substr(0, position), '\n'));
        const std::string text =
            std::string(source_).replace(position, old_text.size(), replacement);
        const std::string changed = line_of(text, line);
        found_.push_back({kind, "", line, fmt::format(fmt::runtime(question), line),
                          changed.starts_with(';') ? "" : changed, text});
    }

    const std::string& source_;
    std::vector<Variation>& found_;
};

}  // namespace

std::string line_of(const std::string& source, int line) {
    std::size_t start = 0;
    for (int at = 1; at < line; ++at) {
        start = source.find('\n', start);
        if (start++ == std::string::npos) return "";
    }
    return trimmed(source.substr(start, source.find('\n', start) - start));
}

std::vector<Variation> variations_of(const std::string& file, std::string source) {
    if (source.size() > most_bytes) return {};
    // Some damage puts lines before the first, and a byte-order mark may only come first.
    if (source.starts_with("\xEF\xBB\xBF")) source.erase(0, 3);
    const std::vector<std::string_view> words = words_of(source);
    if (words.size() > most_words) return {};

    std::vector<Variation> found;
    for (const Damage& damage : damaged_copies(source))
        if (auto variation = variation_for(damage)) found.push_back(std::move(*variation));
    for (const FunctionOutline& function : functions_in(words))
        Omissions(source, found).search(function.body);
    for (Variation& variation : found) variation.file = file;
    return found;
}

}  // namespace cudalab::oral
