/// @file
/// Speaks of memory as the learner does: `data[1000]`, not an address.
#pragma once

#include "simulator/machine/events.hpp"

namespace cudalab::sim {

/// Follows a message about an unset element of a local array.
inline constexpr const char* local_array_advice =
    "That array is local: each thread has a copy of its own, which no other thread can fill.";

/// The variable that a line such as `cudaMalloc(&data, bytes)` allocates, or "" if unclear.
std::string allocated_variable(const std::string& source_line);

/// The same for a stream or event, from a line such as `cudaStreamCreate(&upload)`.
std::string created_variable(const std::string& source_line);

/// The object that a line such as `Buffer<int> bins(256);` constructs, or "" if the line might call
/// anything but a constructor.
std::string constructed_variable(const std::string& source_line);

/// "data", "the buffer allocated on line 13", or "the memory that keys and values share".
std::string buffer_name(const Region& region, const SourceLines& lines);

/// The region's element size if that is known, and otherwise the size of the access.
std::uint32_t element_size(const Region& region, std::uint32_t access_size);

/// The element that holds a byte, which may lie before the array.
std::int64_t element_at(std::int64_t offset, std::int64_t element_size);

/// Whether a region is a variable of one element, which takes no subscript.
bool is_scalar(const Region& region, std::uint32_t access_size);

/// "data[1000]", "tile[2][3]", or "element 1000 of the buffer allocated on line 13".
std::string element_name(const Region& region, std::int64_t offset, std::uint32_t access_size,
                         const SourceLines& lines);

/// Where one lane's unset value was fetched from: "tile[3]", or as near to that as is known.
std::string unset_source(const UnsetOrigin& origin, const Actors& actors, unsigned lane,
                         const SourceLines& lines);

/// "read", "wrote" or "atomically updated".
std::string verb_for(AccessKind kind);

/// " on line 12", or "" for a line that is not the learner's.
std::string on_line(LineId line, const SourceLines& lines);

}  // namespace cudalab::sim
