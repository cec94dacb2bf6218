#include "base/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace cudalab {
namespace {

std::size_t edit_distance(const std::string& from, const std::string& to) {
    std::vector<std::size_t> costs(to.size() + 1);
    std::iota(costs.begin(), costs.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = costs[0]++;
        for (std::size_t at = 1; at <= to.size(); ++at) {
            const std::size_t replaced = diagonal + (std::tolower(letter) == to[at - 1] ? 0 : 1);
            diagonal = costs[at];
            costs[at] = std::min({replaced, costs[at] + 1, costs[at - 1] + 1});
        }
    }
    return costs.back();
}

}  // namespace

std::string nearest_to(const std::string& word, const std::vector<std::string>& candidates) {
    const auto distance = [&](const std::string& candidate) {
        const bool is_part = word.size() > 2 && candidate.find(word) != std::string::npos;
        return std::min(edit_distance(word, candidate) * 2, is_part ? 3 : SIZE_MAX);
    };
    const auto nearest = std::ranges::min_element(candidates, {}, distance);
    return nearest != candidates.end() && distance(*nearest) <= word.size() ? *nearest : "";
}

std::string suggestion(const std::string& word, const std::vector<std::string>& candidates) {
    const std::string nearest = nearest_to(word, candidates);
    return nearest.empty() ? "" : " Did you mean " + nearest + "?";
}

}  // namespace cudalab
