#include "debugger/engine/watching.hpp"

#include <fmt/format.h>

#include "simulator/machine/addressing.hpp"
#include "simulator/variables/expression.hpp"
#include "simulator/variables/formatting.hpp"

namespace cudalab::debugger {
namespace {

namespace variables = sim::variables;
using Space = Place::Space;
using variables::Type;

/// Empty for a struct or an array.
std::string shown(const Place& place, const void* bytes, bool is_set) {
    const Type type{static_cast<Type::Kind>(place.kind), place.type_name, place.size,
                    place.is_signed};
    if (!type.is_number() && type.kind != Type::Kind::pointer) return "";
    const auto* start = static_cast<const std::uint8_t*>(bytes);
    return is_set ? format_scalar(type, {start, start + place.size}) : "<unset>";
}

std::string shown_in(const Place& place, const sim::Region& region) {
    if (region.freed || !region.contains(place.address, place.size)) return "";
    const sim::Storage storage{&region, region.base, region.size, region.bytes.get(),
                               region.shared_shadow.get()};
    const std::uint64_t offset = place.address - region.base;
    return shown(place, storage.bytes + offset,
                 storage.shadow_byte(offset, place.size) == sim::holds_value);
}

class WatchTrigger : public Trigger {
public:
    WatchTrigger(const Moment& moment, Catch& caught, int id, Place place)
        : Trigger(moment, caught), place_(std::move(place)), id_(id) {}

protected:
    /// For the Op that has just run.
    void report(const sim::Actors& actors, const std::string& new_value,
                Hit::Cause cause = Hit::Cause::write) {
        Hit hit =
            hit_by(cause, moment_.time - (caught_.search.wants_last ? 1 : 0), actors, actors.lanes);
        hit.id = id_;
        hit.writers = actors.lanes;
        // The lanes take their turns in order, so the last decides. A step keeps to its own thread.
        if (!caught_.search.stepped) hit.lanes = std::bit_floor(hit.lanes);
        hit.old_value = old_value_;
        hit.text = new_value;
        caught_.offer(hit, moment_);
    }

    /// The thread's bit, if it is running now and has the call that the place belongs to.
    std::pair<Lanes, const sim::Frame*> owner() const {
        const sim::ExecutionState& execution = *moment_.execution;
        const Lanes lane =
            moment_.lane_among({moment_.warp(), 0, execution.lanes}, place_.thread.value_or(0));
        const sim::Frame* frame = lane != 0 ? execution.frame : nullptr;
        while (frame != nullptr && frame->depth > place_.depth) frame = frame->caller;
        const bool has_call = frame != nullptr && frame->depth == place_.depth &&
                              frame->routine->number == place_.function;
        return {has_call ? lane : 0, frame};
    }

    const Place place_;
    std::string old_value_;

private:
    int id_;
};

class MemoryWatch : public WatchTrigger {
public:
    using WatchTrigger::WatchTrigger;

    void accessed(const sim::Access& access) override {
        if (access.kind == sim::AccessKind::read ||
            (place_.thread && access.actors.block != moment_.block_of(*place_.thread)))
            return;
        const Lanes lanes = lanes_reaching(access, place_.address, place_.size) & ~access.only_read;
        if (lanes == 0) return;
        region_ = access.region;
        writers_ = access.actors;
        writers_.lanes = lanes;
        old_value_ = shown_in(place_, *region_);
        if (access.old_values != nullptr) {
            old_value_ = access.size == place_.size
                             ? shown(place_, &(*access.old_values)[sim::first_lane(lanes)], true)
                             : "";
        }
    }

    void after_op() override {
        if (region_ != nullptr)
            report(writers_, shown_in(place_, *std::exchange(region_, nullptr)));
    }

private:
    const sim::Region* region_ = nullptr;
    sim::Actors writers_;
};

class LocalWatch : public WatchTrigger {
public:
    using WatchTrigger::WatchTrigger;

    void before_op() override {
        const sim::Op& op = moment_.tracker.op();
        if (op.instruction == nullptr || op.instruction->opcode != "st") return;
        const auto [lane, frame] = owner();
        if (lane == 0) return;
        const sim::Address start = variables::canonical_address(
            moment_.execution->input(op, 0)[sim::first_lane(lane)] + op.offset);
        const std::uint64_t size = op.type.bytes() * (op.inputs.size() - 1);
        if (start >= place_.address + place_.size || place_.address >= start + size) return;
        frame_ = frame;
        writer_ = moment_.execution->actors(op, lane);
        old_value_ = value();
        cause_ = is_in_prologue() ? Hit::Cause::argument : Hit::Cause::write;
    }

    void after_op() override {
        if (frame_ != nullptr) report(writer_, value(), cause_);
        frame_ = nullptr;
    }

private:
    /// There a function copies to local memory the arguments that it keeps in it.
    bool is_in_prologue() const {
        const variables::OpSource* now = moment_.tracker.op_source();
        if (now == nullptr || frame_ != moment_.execution->frame) return false;
        return std::all_of(moment_.tracker.state_of(*frame_)->source->ops.data(), now + 1,
                           [](const variables::OpSource& op) { return op.line == 0; });
    }

    std::string value() const {
        const std::size_t at =
            frame_->place(sim::first_lane(writer_.lanes), place_.address - frame_->base());
        return shown(place_, &frame_->bytes.at(at), frame_->shadow.at(at) == sim::holds_value);
    }

    const sim::Frame* frame_ = nullptr;
    sim::Actors writer_;
    Hit::Cause cause_ = Hit::Cause::write;
};

/// The compiler also moves a value from one register to another, so only a change counts.
class RegisterWatch : public WatchTrigger {
public:
    using WatchTrigger::WatchTrigger;

    void after_op() override {
        is_due_ = !moment_.has_ended && owner().first != 0 &&
                  moment_.execution->frame->depth == place_.depth;
        if (is_due_) before_ = value();
    }

    void before_op() override {
        if (!std::exchange(is_due_, false)) return;
        const std::optional<std::uint64_t> now = value();
        if (!now || now == before_) return;
        const PastOp& past = moment_.previous;
        sim::Actors writer = past.actors;
        writer.first_thread = moment_.warp();
        writer.lanes = owner().first;
        old_value_ = shown(place_, before_ ? &*before_ : &*now, before_.has_value());
        const variables::FunctionSource& source =
            *moment_.tracker.state_of(*moment_.execution->frame)->source;
        const bool is_argument = !before_ && source.variables[place_.address].is_parameter;
        report(writer, shown(place_, &*now, true),
               is_argument ? Hit::Cause::argument : Hit::Cause::write);
    }

private:
    std::optional<std::uint64_t> value() const {
        const auto* state = moment_.tracker.state_of(*moment_.execution->frame);
        const unsigned lane = moment_.lane_of(place_.thread.value_or(0));
        if (state == nullptr || !sim::has_lane(state->copies[place_.address].set, lane))
            return std::nullopt;
        return state->copies[place_.address].values[lane] & UINT64_MAX >> (64 - 8 * place_.size);
    }

    bool is_due_ = false;
    std::optional<std::uint64_t> before_;
};

}  // namespace

Place place_of(const std::string& expression, const Moment& moment, std::optional<unsigned> lane,
               std::size_t frame) {
    variables::ThreadView thread = moment.view(lane);
    thread.chosen_frame = frame;
    const variables::Value value = evaluate(variables::parse_expression(expression), thread);
    const Type& type = value.type->bare();
    if ((!value.address && !value.home) || type.size() == 0) {
        throw variables::Problem(fmt::format(
            "No thread writes {}. Name a variable that changes, or an element such as data[3].",
            expression));
    }
    Place place{.address = variables::canonical_address(value.address.value_or(0)),
                .size = type.size(),
                .kind = static_cast<int>(type.kind),
                .is_signed = type.is_signed,
                .type_name = type.name};
    if (value.home) {
        place.space = Space::registers;
        place.address = value.home->variable;
        place.depth = value.home->depth;
    } else if (sim::local_window.contains(place.address)) {
        place.space = Space::local;
        place.depth = (place.address - sim::local_window.base) / sim::Frame::slot_size;
    } else if (sim::shared_window.contains(place.address)) {
        place.space = Space::shared;
    } else {
        // It throws if the memory is not there.
        thread.loaded({type.size() > 8 ? variables::builtin_type("char") : &type, place.address});
    }
    if (place.space != Space::global && !thread.frames().empty())
        place.thread = moment.warp() + lane.value_or(0);
    for (const variables::SourceFrame& call : thread.frames()) {
        if (call.frame->depth == place.depth) place.function = call.frame->routine->number;
    }
    return place;
}

std::string value_at(const Place& place, const Moment& moment) {
    const sim::Region* region = moment.execution->memory.nearest(place.address);
    return region != nullptr ? shown_in(place, *region) : "";
}

std::unique_ptr<Trigger> watch_trigger(const Moment& moment, Catch& caught,
                                       const Search::Watch& watch) try {
    const Place place =
        watch.place ? *watch.place : place_of(watch.expression, moment, std::nullopt, 0);
    if (place.space == Space::registers)
        return std::make_unique<RegisterWatch>(moment, caught, watch.id, place);
    if (place.space == Space::local)
        return std::make_unique<LocalWatch>(moment, caught, watch.id, place);
    return std::make_unique<MemoryWatch>(moment, caught, watch.id, place);
} catch (const variables::Problem&) {
    if (!watch.earlier_place) return nullptr;
    return std::make_unique<MemoryWatch>(moment, caught, watch.id, *watch.earlier_place);
}

}  // namespace cudalab::debugger
