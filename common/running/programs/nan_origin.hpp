/// @file
/// Says where a NaN or an infinity that a program printed was made.
#pragma once

#include "base/installation.hpp"
#include "worker/job.hpp"
#include "worker/non_finite.hpp"

namespace cudalab {

/// The runtime that the debugger uses, and that a search for a NaN uses. It loads the simulator.
inline fs::path debug_engine(const Installation& installation) {
    return installation.simulator().replace_filename("libcudalab_debug_engine.so");
}

/// A message from a file, or nothing if there is no such file or it is cut short.
template <typename Message>
std::optional<Message> message_in(const fs::path& file) try {
    Message message;
    const std::string bytes = read_file(file);
    worker::ByteCodec{bytes}(message);
    return message;
} catch (const std::runtime_error&) {
    return std::nullopt;
}

/// Nothing if there is nothing useful to say.
/// @param search Nothing if the program's input could not be given to it again.
std::optional<worker::Failure> nan_origin_of(worker::PrintedValue printed,
                                             const std::optional<worker::NanSearch>& search);

}  // namespace cudalab
