/// @file
/// Chooses the one call that `cudalab view` draws, and keeps its recording. It does nothing unless
/// Job::draws is set.
#pragma once

#include "labkit/calls.hpp"
#include "worker/worker_process.hpp"

namespace labkit::judge {

/// To be told of each call, before it is judged.
void note_call(const cudalab::worker::Request& request, const Scenario& scenario,
               const cudalab::worker::Exchange& exchange,
               const cudalab::worker::InputFiles& inputs);

/// Adds to the recording of the latest call, if one is being made.
void note_judgement(const std::function<cudalab::worker::Judgement()>& make);

}  // namespace labkit::judge
