#include "worker/loader/printed_values.hpp"

#include <printf.h>
#include <stdio_ext.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <cmath>
#include <cstdarg>
#include <span>

#include "worker/loader/file_transfers.hpp"

namespace cudalab::worker {
namespace {

std::atomic<void (*)(PrintedValue)> printed_listener = nullptr;
std::atomic<bool> has_printed_infinity = false;
std::atomic<bool> has_read_input = false;

void note_value(long double value) {
    if (std::isfinite(value) || (std::isinf(value) && has_printed_infinity.exchange(true))) return;
    const bool is_nan = std::isnan(value);
    if (auto* listener = is_nan ? printed_listener.exchange(nullptr) : printed_listener.load())
        listener({is_nan, has_read_input || __fbufsize(stdin) != 0});
}

bool has_word(std::string_view text, std::string_view word) {
    const auto is_in_word = [&](std::size_t at) {
        return at < text.size() &&
               (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
    };
    for (std::size_t at = 0; (at = text.find(word, at)) != std::string_view::npos; ++at) {
        if (!is_in_word(at - 1) && !is_in_word(at + word.size())) return true;
    }
    return false;
}

/// A stream's numbers and a kernel's come as text.
void note_text(std::string_view text) {
    if (printed_listener == nullptr) return;
    if (has_word(text, "nan") || has_word(text, "NAN")) note_value(NAN);
    if (has_word(text, "inf") || has_word(text, "INF")) note_value(INFINITY);
}

int print_and_note(FILE* stream, const char* format, va_list arguments) {
    va_list values;
    va_copy(values, arguments);
    const int result = std::vfprintf(stream, format, arguments);
    if (printed_listener != nullptr && result > 0 && (stream == stdout || stream == stderr)) {
        std::array<int, 64> types{};
        const std::size_t count = parse_printf_format(format, types.size(), types.data());
        for (const int type : std::span(types).first(std::min(count, types.size()))) {
            if (type == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE)) {
                note_value(va_arg(values, long double));
            } else if ((type & ~PA_FLAG_MASK) == PA_DOUBLE) {
                const double value = va_arg(values, double);
                note_value(value);
            } else {
                // Every integer and pointer takes one such slot.
                va_arg(values, void*);
            }
        }
    }
    va_end(values);
    return result;
}

}  // namespace

void report_printed_values_to(void (*listener)(PrintedValue)) {
    printed_listener = listener;
    watch_standard_streams({[] { has_read_input = true; }, note_text});
}

// The assembler name keeps each apart from the C library's own declaration.
#define STAND_IN(name, parameters, stream)                            \
    int stand_in_for_##name parameters asm(#name);                    \
    int stand_in_for_##name parameters {                              \
        va_list arguments;                                            \
        va_start(arguments, format);                                  \
        const int result = print_and_note(stream, format, arguments); \
        va_end(arguments);                                            \
        return result;                                                \
    }

STAND_IN(printf, (const char* format, ...), stdout)
STAND_IN(fprintf, (FILE * stream, const char* format, ...), stream)
STAND_IN(__printf_chk, (int /*level*/, const char* format, ...), stdout)
STAND_IN(__fprintf_chk, (FILE * stream, int /*level*/, const char* format, ...), stream)

#undef STAND_IN

}  // namespace cudalab::worker
