#include "labkit/show.hpp"

#include <fmt/format.h>

#include "simulator/error_text.hpp"

namespace labkit {

std::string show_float(float value) {
    return fmt::to_string(value);
}
std::string show_double(double value) {
    return fmt::to_string(value);
}
std::string show(cudaError_t error) {
    return cudalab::sim::text_of(error).name;
}

std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 120;
    return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

}  // namespace labkit
