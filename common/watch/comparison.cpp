#include "watch/comparison.hpp"

namespace cudalab::watch {
namespace {

using report::fitted;
using report::folded;
using report::Lines;
using report::lines_of;
using report::Style;

/// Matching takes time in proportion to both lengths, and no answer needs more.
constexpr std::size_t most_lines = 2000;

struct SourceLine {
    std::string indent;
    std::string text;

    bool is_comment() const { return text.starts_with("//"); }
    bool is_code() const { return !text.empty() && !is_comment(); }
};

using Source = std::vector<SourceLine>;
using Row = std::pair<SourceLine, SourceLine>;

/// A run of comments becomes one line, to be broken afresh for the narrow column.
Source source_of(const std::string& file) {
    Source source;
    for (const std::string& raw : lines_of(file)) {
        const std::string whole = report::printable(raw);
        const std::size_t indent = std::min(whole.find_first_not_of(' '), whole.size());
        const SourceLine line{whole.substr(0, indent), whole.substr(indent)};
        if (line.is_comment() && !source.empty() && source.back().is_comment()) {
            source.back().text += line.text.substr(2);
        } else if (source.size() < most_lines) {
            source.push_back(line);
        } else {
            source.push_back({"", "// The rest is not shown."});
            break;
        }
    }
    return source;
}

/// Pairs the lines off so that as many equal ones as possible share a row.
std::vector<Row> aligned(const Source& left, const Source& right) {
    // matches[l][r] is how many can be matched from those two lines on.
    std::vector matches(left.size() + 1, std::vector<int>(right.size() + 1));
    for (std::size_t l = left.size(); l-- > 0;) {
        for (std::size_t r = right.size(); r-- > 0;) {
            matches[l][r] = left[l].text == right[r].text
                                ? matches[l + 1][r + 1] + 1
                                : std::max(matches[l + 1][r], matches[l][r + 1]);
        }
    }
    std::vector<Row> rows;
    for (std::size_t l = 0, r = 0; l < left.size() || r < right.size();) {
        bool take_left = l < left.size();
        bool take_right = r < right.size();
        if (take_left && take_right && left[l].text != right[r].text) {
            if (matches[l + 1][r + 1] < matches[l][r]) {
                take_left = matches[l + 1][r] == matches[l][r];
                take_right = !take_left;
            } else if (left[l].is_comment() != right[r].is_comment()) {
                take_left = left[l].is_comment();
                take_right = !take_left;
            }
        }
        rows.emplace_back(take_left ? left[l] : SourceLine{}, take_right ? right[r] : SourceLine{});
        l += take_left ? 1 : 0;
        r += take_right ? 1 : 0;
    }
    return rows;
}

Lines column(const SourceLine& line, int width, const Style& style) {
    // Half the indent leaves more room for the code.
    const std::string indent = line.indent.substr(line.indent.size() / 2);
    Lines lines = folded(indent + line.text, width, indent + (line.is_comment() ? "// " : "    "));
    for (std::string& part : lines) part = line.is_comment() ? style.paint(Style::dim, part) : part;
    return lines;
}

}  // namespace

Lines side_by_side(const std::string& answer, const std::string& reference, int width,
                   const Style& style) {
    const int half = std::max((width - 3) / 2, 1);
    Lines lines{style.paint(Style::bold,
                            fitted("Your answer", half) + " │ " + fitted("The reference", half))};
    for (const auto& [yours, theirs] : aligned(source_of(answer), source_of(reference))) {
        const bool differs = yours.text != theirs.text && (yours.is_code() || theirs.is_code());
        Lines left = column(yours, half, style);
        Lines right = column(theirs, half, style);
        left.resize(std::max({left.size(), right.size(), std::size_t{1}}));
        right.resize(left.size());
        for (std::size_t at = 0; at < left.size(); ++at) {
            lines.push_back(fitted(left[at], half) +
                            (differs ? style.paint(Style::yellow, " ≠ ") : " │ ") + right[at]);
        }
    }
    return lines;
}

}  // namespace cudalab::watch
