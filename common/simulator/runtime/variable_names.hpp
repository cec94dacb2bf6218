/// @file
/// Reads the learner's names for buffers, streams and events from the lines that made them.
#pragma once

#include <map>

#include "simulator/control.hpp"
#include "simulator/machine/source_lines.hpp"

namespace cudalab::sim {

class VariableNames {
public:
    VariableNames(const SourceLines& lines, const Settings& settings)
        : lines_(lines), settings_(settings) {}

    /// A member takes its owner's name too, as in "bins.data_", since a class allocates all of its
    /// buffers on one line. The name is empty if the line does not show it.
    /// @param caller The line that called the function which allocates.
    const std::string& of_buffer(LineId line, LineId caller);
    /// Of a stream or an event.
    std::optional<std::string> of_handle(LineId line);
    /// Whether a line throws away the result of its calls of a function.
    bool discards_result(LineId line, const char* function);

private:
    std::string read(const Location& location) const;
    const std::string& text_of(LineId line);

    const SourceLines& lines_;
    const Settings& settings_;
    std::map<LineId, std::string> texts_{{0, ""}};
    std::map<std::pair<LineId, std::string>, bool> discards_;
    std::map<std::pair<LineId, LineId>, std::string> buffers_;
};

}  // namespace cudalab::sim
