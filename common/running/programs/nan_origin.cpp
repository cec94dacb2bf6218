#include "running/programs/nan_origin.hpp"

#include <fmt/format.h>

#include "simulator/wording.hpp"

namespace cudalab {

std::optional<worker::Failure> nan_origin_of(worker::PrintedValue printed,
                                             const std::optional<worker::NanSearch>& search) {
    const std::string opening =
        fmt::format("The program printed {}.", printed.is_nan ? "a NaN" : "an infinity");
    if (search && !search->origins.empty() && (search->origins.back().is_nan || !printed.is_nan)) {
        const auto& first = search->origins.front();
        const auto& last = search->origins.back();
        worker::Failure note{fmt::format("{}\n{} made the first one, in {}: {}.", opening,
                                         capitalised(last.thread), last.kernel, last.text),
                             {{last.file, last.line}}};
        if (&first == &last) return note;
        const sim::Location earlier{first.file, first.line};
        note.message += fmt::format("\nBefore that, {} made {}, on {}.", first.thread, first.text,
                                    line_name(earlier, note.locations[0]));
        if (earlier != note.locations[0]) note.locations.push_back(earlier);
        return note;
    }
    // Many programs print an infinity on purpose, such as the distance to an unreachable node.
    if (!printed.is_nan) return std::nullopt;
    if (!search)
        return {{opening + "\nTo learn where it was made, give the input as a file, with < FILE."}};
    if (search->gave_up)
        return {{opening + "\nThe first part of the kernels' work made none, and the rest is too "
                           "long to search."}};
    return {{opening + "\nNo kernel's arithmetic had made one. Look at the host code, the input, "
                       "library calls, and memory that holds something other than floats."}};
}

}  // namespace cudalab
