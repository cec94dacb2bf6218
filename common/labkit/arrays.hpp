/// @file
/// The arrays that a test passes to an answer.
#pragma once

#include <cstring>

#include "worker/protocol.hpp"

namespace labkit {

/// What every array has, whatever its elements. Use DeviceArray, HostArray or PinnedArray.
class UntypedArray {
public:
    /// Fills arrays that an answer must write, so that a stale value cannot pass.
    static constexpr std::uint8_t poison = 0xA5;

    const std::string& name() const { return start_.array.name; }
    std::size_t size() const { return start_.array.elements; }
    bool on_host() const { return start_.place != cudalab::worker::Argument::Place::device_array; }
    /// Whether it was made with values, as opposed to being room for results.
    bool has_initial_values() const { return start_.array.holds_values; }

    /// Says that it is a table or image, so that messages and pictures show it as one.
    void set_row_length(std::size_t length) { start_.array.row_length = length; }
    /// 0 unless that was said.
    std::size_t row_length() const { return start_.array.row_length; }

    /// Who touched each element in the last call. Empty on a GPU.
    const cudalab::sim::ArrayHistory& history() const { return history_; }
    /// "thread 3 of block 0".
    std::string name_of(cudalab::sim::Toucher toucher) const {
        return launches_.at(toucher.launch_number - 1).shape.thread_name(toucher.thread);
    }

    /// The line at which it did so.
    const cudalab::sim::Location& place_of(cudalab::sim::Toucher toucher) const {
        return lines_.at(toucher.line);
    }

    /// @cond
    const cudalab::worker::Argument& as_argument() const { return start_; }
    const std::vector<cudalab::sim::LaunchRecord>& launches() const { return launches_; }
    bool is_unchanged(std::size_t index) const {
        const std::size_t size = start_.array.element_size;
        return std::memcmp(&now_.at(index * size), &start_.bytes[index * size], size) == 0;
    }
    void record(cudalab::worker::Bytes after, cudalab::sim::ArrayHistory history,
                const cudalab::sim::Trace& trace) {
        now_ = std::move(after);
        history_ = std::move(history);
        launches_ = trace.launches;
        lines_ = trace.lines;
    }
    /// @endcond

protected:
    UntypedArray(cudalab::worker::Argument::Place place, std::string name, std::size_t size,
                 std::uint32_t element_size, const void* values, bool holds_values)
        : start_{place,
                 cudalab::worker::Bytes(size * element_size, poison),
                 {std::move(name), 0, size, element_size, holds_values}} {
        if (values != nullptr) std::memcpy(start_.bytes.data(), values, start_.bytes.size());
        now_ = start_.bytes;
    }

    cudalab::worker::Argument start_;
    cudalab::worker::Bytes now_;

private:
    cudalab::sim::ArrayHistory history_;
    std::vector<cudalab::sim::LaunchRecord> launches_;
    std::vector<cudalab::sim::Location> lines_;
};

/// An array of T. Every call starts from its initial contents, and leaves its result here.
template <typename T>
class Array : public UntypedArray {
public:
    /// The elements after the last call.
    std::vector<T> values() const { return elements_of(now_); }
    /// The elements before it.
    std::vector<T> initial_values() const { return elements_of(start_.bytes); }
    T operator[](std::size_t index) const {
        T element;
        std::memcpy(&element, &now_.at(index * sizeof(T)), sizeof(T));
        return element;
    }

protected:
    using UntypedArray::UntypedArray;

private:
    static std::vector<T> elements_of(const cudalab::worker::Bytes& bytes) {
        std::vector<T> elements(bytes.size() / sizeof(T));
        std::ranges::copy(bytes, reinterpret_cast<std::uint8_t*>(elements.data()));
        return elements;
    }
};

/// The size of an array whose elements the answer must write before anything reads them.
struct Unset {
    int size;
};

/// An Array in one kind of memory.
template <typename T, cudalab::worker::Argument::Place place>
class PlacedArray : public Array<T> {
public:
    /// @param name The parameter's name in the starter, which messages use.
    /// @param values Its initial contents.
    PlacedArray(std::string name, const std::vector<T>& values)
        : Array<T>(place, std::move(name), values.size(), sizeof(T), values.data(), true) {}
    PlacedArray(std::string name, Unset room)
        : Array<T>(place, std::move(name), room.size, sizeof(T), nullptr, false) {}
};

/// An array in device memory.
template <typename T>
class DeviceArray : public PlacedArray<T, cudalab::worker::Argument::Place::device_array> {
    using PlacedArray<T, cudalab::worker::Argument::Place::device_array>::PlacedArray;
};

/// An array in ordinary host memory.
template <typename T>
class HostArray : public PlacedArray<T, cudalab::worker::Argument::Place::host_array> {
    using PlacedArray<T, cudalab::worker::Argument::Place::host_array>::PlacedArray;
};

/// An array in host memory from `cudaMallocHost`.
template <typename T>
class PinnedArray : public PlacedArray<T, cudalab::worker::Argument::Place::pinned_array> {
    using PlacedArray<T, cudalab::worker::Argument::Place::pinned_array>::PlacedArray;
};

/// @cond
template <typename T>
DeviceArray(std::string, std::vector<T>) -> DeviceArray<T>;
template <typename T>
HostArray(std::string, std::vector<T>) -> HostArray<T>;
template <typename T>
PinnedArray(std::string, std::vector<T>) -> PinnedArray<T>;
/// @endcond

}  // namespace labkit
