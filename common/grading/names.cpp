#include "grading/names.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <numeric>

#include "toolchain/pattern.hpp"

namespace cudalab::grading {
namespace {

const utf8proc_uint8_t* bytes_of(std::string_view text) {
    return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// Calls `visit` with each character's code, which is negative for a stray byte, and its bytes.
template <typename Visit>
void for_each_character(std::string_view text, Visit visit) {
    while (!text.empty()) {
        utf8proc_int32_t code = -1;
        const utf8proc_ssize_t read = utf8proc_iterate(bytes_of(text), std::ssize(text), &code);
        const std::size_t size = std::max<utf8proc_ssize_t>(read, 1);
        visit(code, text.substr(0, size));
        text.remove_prefix(size);
    }
}

std::string mapped(const std::string& text, int options) {
    utf8proc_uint8_t* result = nullptr;
    const utf8proc_ssize_t size = utf8proc_map(bytes_of(text), std::ssize(text), &result,
                                               static_cast<utf8proc_option_t>(options));
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(result, std::free);
    if (size < 0) throw std::bad_alloc();  // The text is valid, so nothing else can go wrong.
    return {reinterpret_cast<const char*>(result), static_cast<std::size_t>(size)};
}

std::string single_spaced(std::string text) {
    std::ranges::replace_if(text, [](char c) { return c == '\t' || c == '\n'; }, ' ');
    const auto repeats =
        std::ranges::unique(text, [](char a, char b) { return a == ' ' && a == b; });
    text.erase(repeats.begin(), repeats.end());
    return trimmed(text);
}

using Words = std::vector<std::string>;

/// A name's runs of letters and digits, folded and without accents.
Words words_of(std::string_view name) {
    Words words(1);
    const std::string plain = mapped(folded(name), UTF8PROC_COMPOSE | UTF8PROC_STRIPMARK);
    for_each_character(plain, [&](int code, std::string_view character) {
        const utf8proc_category_t category = utf8proc_category(code);
        if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND) {
            words.back() += character;
        } else {
            words.emplace_back();
        }
    });
    std::erase(words, "");
    constexpr std::size_t most_words = 10;  // Each order of them may be tried.
    words.resize(std::min(words.size(), most_words));
    return words;
}

std::string run_together(const Words& words) {
    return std::accumulate(words.begin(), words.end(), std::string());
}

/// Whether some of `words`, in any order, spell `letters`.
bool can_spell(const Words& words, std::string_view letters) {
    return std::ranges::any_of(words, [&](const std::string& word) {
        if (!letters.starts_with(word)) return false;
        Words rest = words;
        rest.erase(std::ranges::find(rest, word));
        return letters == word || can_spell(rest, letters.substr(word.size()));
    });
}

/// For a name from a sheet that is not UTF-8, whose accented letters have been lost.
bool remnants_are_in(std::string_view name, const Words& whole) {
    const Words words = words_of(name);
    const std::string letters = run_together(whole);
    const auto is_there = [&](const std::string& word) {
        return letters.find(word) != std::string::npos;
    };
    return valid_text(name).find("\uFFFD") != std::string::npos && !words.empty() &&
           std::ranges::all_of(words, is_there);
}

}  // namespace

std::string valid_text(std::string_view bytes) {
    std::string text;
    for_each_character(bytes, [&](int code, std::string_view character) {
        const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
        const bool allowed = code == '\t' || code == '\n' ||
                             (!control && code != 0xFFFE && code != 0xFFFF);  // As in XML.
        if (code != '\r') text += allowed ? character : "\uFFFD";
    });
    return text;
}

std::string tidy_name(std::string_view bytes) {
    return single_spaced(mapped(valid_text(bytes), UTF8PROC_STABLE | UTF8PROC_COMPOSE));
}

std::string folded(std::string_view bytes) {
    return single_spaced(mapped(valid_text(bytes), UTF8PROC_COMPOSE | UTF8PROC_COMPAT |
                                                       UTF8PROC_CASEFOLD | UTF8PROC_IGNORE));
}

bool names_agree(std::string_view one, std::string_view other) {
    const Words first = words_of(one);
    const Words second = words_of(other);
    return first == second || can_spell(first, run_together(second)) ||
           can_spell(second, run_together(first)) || remnants_are_in(other, first);
}

bool is_same_text(std::string one, std::string other) {
    constexpr Pattern editors_marks("\\A\xEF\xBB\xBF|\r(\n)");
    return editors_marks.replaced_in(std::move(one), "\\1") ==
           editors_marks.replaced_in(std::move(other), "\\1");
}

bool are_same_texts(const std::map<std::string, std::string>& one,
                    const std::map<std::string, std::string>& other) {
    return std::ranges::equal(one, other, [](const auto& left, const auto& right) {
        return left.first == right.first && is_same_text(left.second, right.second);
    });
}

std::string shortened(std::string_view text, std::size_t bytes) {
    if (text.size() <= bytes) return std::string(text);
    while (bytes > 0 && (text[bytes] & 0xC0) == 0x80) --bytes;
    return std::string(text.substr(0, bytes)) + "…";
}

bool is_digits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string in_a_list(const std::vector<std::string>& names, std::size_t most) {
    std::string list;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (i == most) return list + " and " + std::to_string(names.size() - most) + " more";
        list += (i == 0 ? "" : i + 1 == names.size() ? " and " : ", ") + names[i];
    }
    return list;
}

std::string file_name_for(std::string_view name) {
    constexpr std::size_t longest = 80;
    std::string safe;
    for_each_character(tidy_name(name), [&](int code, std::string_view character) {
        if (safe.size() >= longest) return;
        const utf8proc_category_t category = utf8proc_category(code);
        if ((category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND) || code == '_') {
            safe += character;
        } else if (!safe.empty() && !safe.ends_with('-')) {
            safe += '-';
        }
    });
    if (safe.ends_with('-')) safe.pop_back();
    return safe.empty() ? "student" : safe;
}

}  // namespace cudalab::grading
