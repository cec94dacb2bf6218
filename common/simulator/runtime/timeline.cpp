#include "simulator/runtime/timeline.hpp"

namespace cudalab::sim {
namespace {

bool is_blocking(const Stream& stream) {
    return (stream.flags & cudaStreamNonBlocking) == 0;
}

}  // namespace

cudaStream_t Timeline::create_stream(unsigned flags, int priority, LineId line) {
    const std::uintptr_t id = streams_.size();
    streams_.push_back({static_cast<std::uint32_t>(id), flags, priority, {}, false, line});
    return reinterpret_cast<cudaStream_t>(id);
}

Stream* Timeline::find(cudaStream_t handle) {
    const auto id = reinterpret_cast<std::uintptr_t>(handle == cudaStreamLegacy ? nullptr : handle);
    return id < streams_.size() && !streams_[id].destroyed ? &streams_[id] : nullptr;
}

cudaEvent_t Timeline::create_event(unsigned flags, LineId line) {
    event_lines_.push_back(line);
    auto* handle = reinterpret_cast<cudaEvent_t>(event_lines_.size());
    events_[handle] = {flags};
    return handle;
}

Event* Timeline::find(cudaEvent_t handle) {
    const auto found = events_.find(handle);
    return found == events_.end() ? nullptr : &found->second;
}

void Timeline::reset() {
    for (Stream& stream : streams_) stream.destroyed = stream.id >= first_created;
    events_.clear();
    streams_at_reset_ = streams_.size();
    events_at_reset_ = event_lines_.size();
}

bool Timeline::was_reset(cudaStream_t handle) const {
    const auto id = reinterpret_cast<std::uintptr_t>(handle);
    return id >= first_created && id < streams_at_reset_;
}

bool Timeline::was_reset(cudaEvent_t handle) const {
    return handle != nullptr && reinterpret_cast<std::uintptr_t>(handle) <= events_at_reset_;
}

// The default stream and the blocking streams wait for each other.
StreamClock Timeline::end_of(const Stream& stream) const {
    StreamClock clock = stream.clock;
    for (const Stream& other : streams_) {
        if (stream.id == 0 && is_blocking(other)) clock.join(other.clock);
    }
    return clock;
}

const StreamClock& Timeline::advance(Stream& stream) {
    stream.clock = end_of(stream);
    stream.clock.join(host);
    if (is_blocking(stream)) stream.clock.join(streams_.front().clock);
    ++stream.clock[stream.id];
    return stream.clock;
}

std::optional<EventWait> Timeline::last_wait_of(const Stream& stream) {
    const Event* event = find(stream.last_awaited);
    if (event == nullptr) return std::nullopt;
    return EventWait{stream.last_waited_at, event->recorded, event->clock};
}

StreamClock Timeline::everything() const {
    StreamClock clock;
    for (const Stream& stream : streams_) clock.join(stream.clock);
    return clock;
}

std::vector<const StreamClock*> Timeline::clocks() const {
    std::vector<const StreamClock*> clocks;
    clocks.reserve(streams_.size() + events_.size());
    for (const Stream& stream : streams_) clocks.push_back(&stream.clock);
    for (const auto& [handle, event] : events_) clocks.push_back(&event.clock);
    return clocks;
}

}  // namespace cudalab::sim
