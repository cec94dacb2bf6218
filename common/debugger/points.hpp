/// @file
/// The breakpoints, watchpoints and catchpoints that are set.
#pragma once

#include "debugger/subject.hpp"

namespace cudalab::debugger {

struct Point {
    int id = 0;
    std::string description;  ///< "Breakpoint 1 at add.cu:7".
    std::optional<Search::Breakpoint> breakpoint;
    std::optional<Search::Watch> watch;  ///< With neither, it catches NaNs and infinities.
    std::uint64_t hits = 0;
};

/// "add.cu:7", with the path that the user would type.
std::string place_name(const Line& line, const SourceMap& sources);

class Points {
public:
    /// @param where "LINE", "FILE:LINE" or a function. A line without code means the next with
    /// some.
    /// @param usual_file For a bare line.
    /// @throws UsageError
    const Point& add_breakpoint(const std::string& where, const std::string& condition,
                                const std::string& usual_file,
                                const std::vector<FunctionLines>& functions,
                                const SourceMap& sources);
    const Point& add_watch(const std::string& expression, const std::optional<Place>& place);
    const Point& add_nan_catch();
    /// @throws UsageError if there is none.
    /// @{
    Point& with_id(int id);
    void remove(int id);
    /// See Search::Watch::earlier_place. Other kinds of point are left alone.
    void remember_place(int id, const std::optional<Place>& place);
    /// @}

    const std::vector<Point>& all() const { return points_; }
    Search as_search() const;

private:
    std::vector<Point> points_;
    int latest_id_ = 0;
};

}  // namespace cudalab::debugger
