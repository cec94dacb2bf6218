/// @file
/// What is built for an answer, and what its tests' workers find beside them.
#pragma once

#include "running/pipeline.hpp"

namespace cudalab {

Plan plan_for(const Exercise& exercise, const Answer& answer);

/// The exercise's tests, but not yet their builds or their runtime. It writes the sources and the
/// given data to a new folder inside `parent`.
worker::Job job_for(const Installation& installation, const Exercise& exercise,
                    const SourceMap& sources, const fs::path& parent, std::uint64_t seed = 1);

}  // namespace cudalab
