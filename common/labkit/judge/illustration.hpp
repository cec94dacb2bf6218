/// @file
/// Gives a failed test its map, and if Job::draws is set, keeps the call that is best to draw.
#pragma once

#include "labkit/calls.hpp"
#include "worker/worker_process.hpp"

namespace labkit::judge {

/// To be told of each call, before it is judged.
void note_call(const Request& request, const Scenario& scenario, const Exchange& exchange);

/// Offers a map, which the running test gets if its failure contains `words`.
void offer_map(ElementMap map, std::string words);

/// Adds to the recording of the latest call, if one is being made.
void note_judgement(const std::function<Judgement()>& make);

}  // namespace labkit::judge
