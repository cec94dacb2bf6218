/// @file
/// The debugger's words for launches, warps and findings.
#pragma once

#include "debugger/target.hpp"
#include "report/text.hpp"

namespace cudalab::debugger {

/// "lane 3", "lanes 0-15 and 20", "the odd lanes" or "all 32 lanes".
std::string lanes_name(Lanes lanes);

/// The engine's problem, or a guess if it is a misspelt name.
/// @param names As in Answer.
std::string problem_text(const std::string& problem, const std::vector<std::string>& names);

/// "Launch 1, from add.cu:20: add<<<4, 256>>>(data = &data[0], n = 1000)".
std::string launch_text(const LaunchInfo& launch, const SourceMap& sources);

/// Its kind, its place and its message.
std::string finding_text(const Finding& finding, std::size_t number, const SourceMap& sources);

std::string ending_text(const Ending& ending, bool is_program, const SourceMap& sources);

/// What the other lanes ran during a step, or "".
std::string skipped_text(const Hit& hit);

/// "are on this line", or "wait at the barrier on line 9".
std::string group_text(const LaneGroup& group, const Line& reader);

/// One mark for each lane of the running warp, what those mean, and who else waits at a barrier.
std::string warp_text(const Scene& scene, const LaunchInfo& launch, const report::Style& style);

/// A line for each warp of the block.
std::string block_text(const Scene& scene);

/// One value for each lane.
std::string lanes_table(const std::vector<Shown>& values, const Scene& scene,
                        const report::Style& style);

}  // namespace cudalab::debugger
