/// @file
/// What each kind of finding and each CUDA error means, from the course's `explanations.toml`.
#pragma once

#include <vector>

#include "base/files.hpp"

namespace cudalab {

struct Explanation {
    std::string title;
    std::string meaning;
    std::vector<std::string> causes;
    std::string exercise;  ///< The one that teaches it; may be empty.
};

/// @param topic A kind of finding, or a CUDA error's number, name or message.
/// @throws UsageError, suggesting the nearest topic.
Explanation explain(const fs::path& labs, const std::string& topic);

}  // namespace cudalab
