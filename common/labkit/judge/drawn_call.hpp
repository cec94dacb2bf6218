/// @file
/// Chooses the one call that `cudalab view` draws, and keeps its recording. It does nothing unless
/// Job::draws is set.
#pragma once

#include "labkit/calls.hpp"
#include "worker/worker_process.hpp"

namespace labkit::judge {

/// To be told of each call, before it is judged.
void note_call(const Request& request, const Scenario& scenario, const Exchange& exchange);

/// Adds to the recording of the latest call, if one is being made.
void note_judgement(const std::function<Judgement()>& make);

}  // namespace labkit::judge
