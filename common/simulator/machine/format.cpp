#include "simulator/machine/format.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>

namespace cudalab::sim {
namespace {

Conversion conversion_at(std::string_view format, std::size_t start) {
    using enum Conversion::Takes;
    const auto skip = [&](std::size_t from, std::string_view characters) {
        return std::min(format.find_first_not_of(characters, from), format.size());
    };
    const std::size_t length_start = skip(start + 1, "#0- +123456789.*");
    const std::size_t letter_at = skip(length_start, "hlLjzt");
    const std::string_view length = format.substr(length_start, letter_at - length_start);

    Conversion conversion{.start = start,
                          .text = std::string(format.substr(start, letter_at + 1 - start))};
    const bool known_length = length.empty() || length == "h" || length == "l" || length == "ll";
    const bool star_precision = conversion.text.find(".*") != std::string::npos;
    if (letter_at == format.size() || !known_length || star_precision) return conversion;

    const auto is_one_of = [&](std::string_view letters) {
        return letters.find(format[letter_at]) != std::string_view::npos;
    };
    conversion.size = 8;
    if (is_one_of("diouxXc")) {
        conversion.takes = integer;
        if (!length.starts_with('l') || is_one_of("c")) conversion.size = 4;
    } else if (is_one_of("fFeEgGaA")) {
        conversion.takes = real;
    } else if (is_one_of("sp")) {
        conversion.takes = is_one_of("s") ? string : pointer;
    } else {
        conversion.takes = is_one_of("%") ? nothing : unknown;
        conversion.size = 0;
        return conversion;
    }
    conversion.stars = static_cast<std::uint32_t>(std::ranges::count(conversion.text, '*'));
    return conversion;
}

template <typename Value>
std::string host_format(const std::string& format, Value value) {
    // An absurd width is cut short, not allocated.
    constexpr int longest = 1 << 16;
    const int length = std::clamp(std::snprintf(nullptr, 0, format.c_str(), value), 0, longest);
    std::string text(length, '\0');
    std::snprintf(text.data(), text.size() + 1, format.c_str(), value);
    return text;
}

}  // namespace

std::vector<Conversion> find_conversions(std::string_view format) {
    std::vector<Conversion> conversions;
    for (std::size_t at = format.find('%'); at != std::string_view::npos;) {
        conversions.push_back(conversion_at(format, at));
        at = format.find('%', at + conversions.back().text.size());
    }
    return conversions;
}

std::string render(const Conversion& conversion, const std::vector<int>& stars, std::uint64_t bits,
                   const std::string& string) {
    std::string format = conversion.text;
    for (const int star : stars) format.replace(format.find('*'), 1, std::to_string(star));
    const auto drop_length = [&] {
        std::erase_if(format, [](char c) { return c == 'l' || c == 'h'; });
    };

    switch (conversion.takes) {
        case Conversion::Takes::nothing: return "%";
        case Conversion::Takes::unknown: return conversion.text;
        case Conversion::Takes::integer:
            return conversion.size == 8 ? host_format(format, static_cast<long long>(bits))
                                        : host_format(format, static_cast<int>(bits));
        case Conversion::Takes::real:
            drop_length();
            return host_format(format, std::bit_cast<double>(bits));
        case Conversion::Takes::string: drop_length(); return host_format(format, string.c_str());
        case Conversion::Takes::pointer:
            drop_length();
            return host_format(format, reinterpret_cast<void*>(bits));
    }
    return {};
}

}  // namespace cudalab::sim
