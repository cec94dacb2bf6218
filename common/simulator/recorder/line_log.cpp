#include "simulator/recorder/line_log.hpp"

#include "simulator/variables/formatting.hpp"

namespace cudalab::sim::picture {
namespace {

// In bytes of the page.
constexpr std::int64_t most_for_warp = 40'000;
constexpr std::int64_t after_fault = 4'000;
constexpr std::int64_t step_size = 40;
constexpr std::int64_t entry_size = 8;

constexpr int most_late_starts = 16;

std::string pointer_text(const variables::ThreadView& thread, const LaneValues& values,
                         unsigned lane) try {
    constexpr std::size_t longest = 60;
    std::string text = format(thread, value_from_bits(*values.type, values.bits[lane]));
    // A bare address says nothing, and the host's differ from run to run.
    if (text.ends_with("<not device memory>")) return "not device memory";
    if (text.starts_with("0x")) return number_text(*values.type, values.bits[lane]);
    const bool is_plain = text.size() <= longest && text.find(';') == std::string::npos;
    return is_plain ? text : "a string";
} catch (const variables::Problem&) {
    return number_text(*values.type, values.bits[lane]);
}

}  // namespace

LineLog::FollowedWarp& LineLog::warp_of(const Warp& warp) {
    std::vector<FollowedWarp>& warps = blocks_[warp.block->index];
    warps.resize(warp.block->warps.size());
    return warps[warp.first_thread % shape_.block.count() / warp_size];
}

void LineLog::turn_to(const Warp& warp) {
    first_thread_ = warp.first_thread;
    const sim::Block& block = *warp.block;
    const bool is_landmark = std::ranges::count(budget_.landmarks, block.index) != 0;
    const bool is_wanted = is_landmark || (budget_.is_for_all && spent() < budget_.common / 2);
    if (running_blocks_.insert(block.index).second && is_wanted && budget_.common > 0) {
        const auto sharers =
            static_cast<std::int64_t>(std::min<std::uint64_t>(shape_.grid.count(), 4)) *
            std::ssize(block.warps);
        for (const Warp& other : block.warps) {
            FollowedWarp& followed = warp_of(other);
            followed.is_followed = true;
            followed.lines.is_cut_short = false;
            followed.assured =
                is_landmark ? std::min(budget_.common / 2 / sharers, most_for_warp) : 0;
            if (budget_.typical_thread - other.first_thread < warp_size &&
                block.index == budget_.typical_thread / shape_.block.count())
                followed.assured = budget_.common / 2;
        }
    }
    warp_ = has_followed(block.index) ? &warp_of(warp) : nullptr;
}

void LineLog::block_finished(std::uint64_t block) {
    running_blocks_.erase(block);
    charged_ = spent();
    if (!has_followed(block)) return;
    for (FollowedWarp& warp : blocks_.at(block)) warp.known.clear();
}

void LineLog::starting(const ExecutionState& execution, const Op& op, bool starts_turn) {
    // It follows every warp, since any of them may yet go wrong.
    const variables::LineStop* stop = tracker_.starting(execution, op);
    if (execution.warp->first_thread != first_thread_) turn_to(*execution.warp);
    if (!is_following()) return;
    LaneMask lanes = stop != nullptr ? stop->lanes : 0;
    const variables::OpSource* source = tracker_.op_source();
    if (source != nullptr && !source->assignments.empty()) warp_->assigning |= execution.lanes;
    // A loop that is all on one line never reaches another, but each turn is a step. That is not
    // so if it changes no variable, like the one that the compiler writes for `sums[64] = {}`.
    if (starts_turn) lanes |= execution.lanes & warp_->in_turn & warp_->assigning;
    if (lanes != 0) add_step(execution, op, lanes);
    if (starts_turn) warp_->in_turn |= execution.lanes;
}

void LineLog::charge(std::int64_t bytes) {
    own_bytes_ += bytes;
    warp_->spent += spent() - std::exchange(charged_, spent());
    if (warp_->spent < warp_->assured || (warp_->spent < most_for_warp && spent() < budget_.common))
        return;
    warp_->is_followed = false;
    warp_->lines.is_cut_short = true;
}

bool LineLog::update(std::uint32_t variable, const LaneValues& values, LaneMask lanes) {
    auto& [known_lanes, known] = warp_->known[variable];
    bool has_changed = (known_lanes & lanes) != lanes || (known.set & lanes) != values.set ||
                       known.type != values.type;
    if (known.type != values.type) known_lanes = 0;
    for (const unsigned lane : LanesOf{values.set})
        has_changed |= std::exchange(known.bits[lane], values.bits[lane]) != values.bits[lane];
    known.type = values.type;
    known.set = (known.set & ~lanes) | values.set;
    known_lanes |= lanes;
    return has_changed;
}

std::vector<std::string> LineLog::texts_of(const ExecutionState& execution,
                                           const LaneValues& values, LaneMask lanes) {
    std::vector<std::string> texts;
    std::optional<std::uint64_t> previous;
    for (const unsigned lane : LanesOf{lanes}) {
        const auto bits =
            has_lane(values.set, lane) ? std::optional(values.bits[lane]) : std::nullopt;
        if (!bits) {
            texts.emplace_back(unset_text);
        } else if (bits == previous) {
            texts.push_back(texts.back());
        } else if (values.type->kind != variables::Type::Kind::pointer) {
            texts.push_back(number_text(*values.type, *bits));
        } else {
            const variables::ThreadView thread(tracker_, execution, lane);
            texts.push_back(pointer_text(thread, values, lane));
            const auto place = thread.neighbourhood_of(*bits);
            if (place && values.type->target->size() != 0)
                element_types_.try_emplace(place->base, values.type->target);
        }
        previous = bits;
    }
    return texts;
}

void LineLog::add_step(const ExecutionState& execution, const Op& op, LaneMask lanes) {
    const variables::ThreadView first(tracker_, execution, first_lane(lanes));
    if (first.frames().empty()) return;
    const variables::SourceFrame& call = first.frames().front();
    LineStep step{.line = call.line,
                  .lanes = lanes,
                  .follows_gap = std::exchange(warp_->lines.is_cut_short, false),
                  .turns = turns_.turns_at(execution, op)};

    WarpVariables found = variables_of(tracker_, execution, first, lanes);
    Scope scope{call.function, first.frames().size(), {}, std::move(found.cut_short)};
    for (auto values = found.values.begin(); values != found.values.end(); ++values) {
        const auto hidden =
            std::ranges::count(found.values.begin(), values, values->name, &LaneValues::name);
        const auto [entry, is_new] =
            variable_numbers_.try_emplace({call.function, values->name, hidden}, variables_.size());
        if (is_new) own_bytes_ += std::ssize(variables_.emplace_back(values->name));
        scope.variables.push_back(entry->second);
        if (update(entry->second, *values, lanes))
            step.changes.emplace_back(entry->second,
                                      table_.add(texts_of(execution, *values, lanes)));
    }
    step.scope = std::ranges::find(scopes_, scope) - scopes_.begin();
    if (step.scope == scopes_.size()) {
        own_bytes_ +=
            2 * step_size + std::ssize(scope.function) + entry_size * std::ssize(scope.variables);
        scopes_.push_back(std::move(scope));
    }

    for (const unsigned lane : LanesOf{lanes}) warp_->places[lane] = warp_->lines.steps.size();
    warp_->in_turn &= ~lanes;
    warp_->assigning &= ~lanes;
    const std::int64_t entries = std::ssize(step.changes) + std::ssize(step.turns);
    warp_->lines.steps.push_back(std::move(step));
    charge(step_size + entries * entry_size);
}

void LineLog::add_access(LaneMask lanes, std::optional<std::uint32_t> step) {
    if (!is_following()) return;
    const std::uint32_t number = step.value_or(UINT32_MAX);
    for (const unsigned lane : LanesOf{lanes}) {
        const std::optional<std::uint32_t> place = warp_->places[lane];
        if (!place) continue;
        std::vector<std::uint32_t>& accesses = warp_->lines.steps[*place].accesses;
        if (accesses.empty() || accesses.back() != number) accesses.push_back(number);
    }
    charge(entry_size);
}

void LineLog::add_shuffle(const Shuffle& shuffle) {
    for (const unsigned lane : LanesOf{shuffle.lanes}) {
        const std::optional<std::uint32_t> place = warp_->places[lane];
        if (!place) continue;
        // This also makes one of the two instructions that move a 64-bit value.
        std::vector<Shuffle>& shuffles = warp_->lines.steps[*place].shuffles;
        if (shuffles.empty() || shuffles.back() != shuffle) shuffles.push_back(shuffle);
    }
    charge(step_size);
}

void LineLog::blame(const ExecutionState& execution, const Op& op, FindingId finding,
                    unsigned lane) {
    if (!is_following()) {
        if (late_starts_ == most_late_starts) return;
        ++late_starts_;
        warp_ = &warp_of(*execution.warp);
        warp_->is_followed = true;
        warp_->places = {};
        warp_->assured = warp_->spent + after_fault;
    }
    if (!warp_->places[lane]) add_step(execution, op, execution.lanes);
    if (const std::optional<std::uint32_t> place = warp_->places[lane])
        warp_->lines.steps[*place].faults.emplace_back(finding, lane);
}

const variables::Type* LineLog::element_type_of(const Region& region) const {
    const auto found = element_types_.find(region.base);
    return found != element_types_.end() ? found->second : nullptr;
}

void LineLog::add_to(Launch& launch) {
    launch.variables = std::move(variables_);
    launch.scopes = std::move(scopes_);
    for (picture::Block& block : launch.blocks) {
        if (!has_followed(block.index)) continue;
        for (FollowedWarp& warp : blocks_.at(block.index))
            block.lines.push_back(std::move(warp.lines));
    }
}

}  // namespace cudalab::sim::picture
