/// @file
/// How a test program hands one of its calls to the debugger, which then makes it again.
#pragma once

#include <map>

#include "worker/byte_codec.hpp"
#include "worker/protocol.hpp"

namespace cudalab::worker {

/// The environment variable that names the file which is to receive a KeptCall.
inline constexpr const char* kept_call_variable = "CUDALAB_KEEP_CALL";

/// The write that left an element of an exercise's array with the wrong value.
struct WrongWrite {
    std::uint64_t launch = 0;  ///< Counting from 1.
    std::uint64_t thread = 0;
    std::string file;
    int line = 0;
    std::string array;
    std::uint64_t offset = 0;  ///< In bytes.
};

struct KeptCall {
    Bytes request;      ///< Encoded, and without its code.
    std::string text;   ///< As the learner is shown it.
    std::string build;  ///< The name of the one that it ran, if that was not optimised.
    std::map<std::string, std::string> inputs;  ///< A program's files.
    std::optional<WrongWrite> wrong_write;
};

CUDALAB_TRAVELS(WrongWrite, it.launch, it.thread, it.file, it.line, it.array, it.offset)
CUDALAB_TRAVELS(KeptCall, it.request, it.text, it.build, it.inputs, it.wrong_write)

}  // namespace cudalab::worker
