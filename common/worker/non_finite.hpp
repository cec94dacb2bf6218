/// @file
/// How `run` hears that a program has printed a NaN or an infinity, and then where that was made.
#pragma once

#include "worker/byte_codec.hpp"

namespace cudalab::worker {

/// Added to the name of a runner's message, it names the file that receives a PrintedValue.
inline constexpr const char* printed_suffix = ".printed";

struct PrintedValue {
    bool is_nan = false;  ///< If not, it is an infinity.
    bool follows_input = false;
};

/// Makes a run into a search, which writes none of the program's files. The variable holds "nan"
/// or "inf", a colon, and the file that is to receive a NanSearch.
inline constexpr const char* nan_search_variable = "CUDALAB_FIND_NAN";

struct NanSearch {
    struct Origin {
        bool is_nan = false;
        std::string kernel;
        std::string thread;
        std::string file;
        int line = 0;
        std::string text;  ///< "a NaN from 0 / 0".
    };

    std::vector<Origin> origins;  ///< The first infinity, and the first NaN, in their order.
    bool gave_up = false;
};

CUDALAB_TRAVELS(PrintedValue, it.is_nan, it.follows_input)
CUDALAB_TRAVELS(NanSearch::Origin, it.is_nan, it.kernel, it.thread, it.file, it.line, it.text)
CUDALAB_TRAVELS(NanSearch, it.origins, it.gave_up)

}  // namespace cudalab::worker
