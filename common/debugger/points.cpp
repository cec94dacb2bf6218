#include "debugger/points.hpp"

#include <fmt/format.h>

#include <charconv>

#include "base/errors.hpp"
#include "base/spelling.hpp"
#include "report/text.hpp"

namespace cudalab::debugger {
namespace {

using Functions = std::vector<FunctionLines>;

constexpr const char* host_code_note =
    "Host code is not stepped, and a device function that nothing calls has no code.";

/// Without parameters and templates' arguments.
std::string without_brackets(const std::string& declaration) {
    std::string text;
    int depth = 0;
    for (const char letter : declaration) {
        if (letter == '<' || letter == '(') ++depth;
        if (depth == 0) text += letter;
        if (depth > 0 && (letter == '>' || letter == ')')) --depth;
    }
    return text;
}

/// Whether "float ns::Box<int>::area() const" can be called "Box::area".
bool is_called(const std::string& declaration, const std::string& name) {
    const std::string all = " " + without_brackets(declaration) + " ";
    const std::string wanted = without_brackets(name) + " ";
    if (wanted.starts_with("::")) return all.find(" " + wanted.substr(2)) != std::string::npos;
    return all.find(" " + wanted) != std::string::npos ||
           all.find("::" + wanted) != std::string::npos;
}

std::vector<Line> starts_of(const std::string& name, const Functions& functions) {
    // Neither a class nor a template's arguments are needed.
    const std::string plain =
        name.find("operator") == std::string::npos ? without_brackets(name) : name;
    const std::size_t scope = plain.rfind("::");
    const std::string wanted = plain.substr(scope == std::string::npos ? 0 : scope + 2);
    std::vector<Line> starts;
    std::vector<std::string> names;
    for (const FunctionLines& function : functions) {
        names.push_back(function.name.substr(0, function.name.find('<')));
        if (names.back() == wanted.substr(0, wanted.find('<')) &&
            (scope == std::string::npos || is_called(function.declaration, name)) &&
            std::ranges::count(starts, function.lines.front()) == 0)
            starts.push_back(function.lines.front());
    }
    if (!starts.empty()) return starts;
    const std::string guess =
        std::ranges::count(names, wanted) != 0
            ? fmt::format(" `break {}` stops in every function of that name.", wanted)
            : suggestion(wanted, names);
    throw UsageError(fmt::format("There is no kernel or device function {}.{}", name,
                                 guess.empty() ? std::string(" ") + host_code_note : guess));
}

/// The name that nvcc saw, for the end of a path.
std::string file_named(const std::string& path, const Functions& functions,
                       const SourceMap& sources) {
    for (const FunctionLines& function : functions) {
        const std::string& file = function.lines.front().file;
        const fs::path own = sources.path_of(file).value_or(file);
        std::error_code missing;
        if (own.string().ends_with("/" + path) || fs::equivalent(own, path, missing)) return file;
    }
    throw UsageError(
        fmt::format("{} has no device code in this program. {}", path, host_code_note));
}

Line first_with_code(const std::string& file, int number, const Functions& functions,
                     const SourceMap& sources) {
    int best = INT32_MAX;
    for (const FunctionLines& function : functions) {
        const int start = function.lines.front().number;
        if (number < (function.declared_on != 0 ? std::min(function.declared_on, start) : start))
            continue;
        for (const Line& line : function.lines) {
            if (line.file == file && line.number >= number) best = std::min(best, line.number);
        }
    }
    if (best != INT32_MAX) return sim::Location{file, best};
    throw UsageError(fmt::format("{} is not in a kernel or a device function. {}",
                                 place_name(sim::Location{file, number}, sources), host_code_note));
}

}  // namespace

std::string place_name(const Line& line, const SourceMap& sources) {
    return fmt::format("{}:{}", report::shown(sources.path_of(line.file).value_or(line.file)),
                       line.number);
}

const Point& Points::add_breakpoint(const std::string& where, const std::string& condition,
                                    const std::string& usual_file, const Functions& functions,
                                    const SourceMap& sources) {
    const std::size_t digits = where.rfind(':') + 1;
    int number = 0;
    const char* const end = where.data() + where.size();
    Search::Breakpoint point{.id = latest_id_ + 1, .condition = condition};
    point.on_entry =
        std::from_chars(where.data() + digits, end, number).ptr != end || digits == where.size();
    if (point.on_entry) {
        point.lines = starts_of(where, functions);
    } else {
        std::string file =
            digits != 0 ? file_named(where.substr(0, digits - 1), functions, sources) : usual_file;
        if (std::ranges::none_of(
                functions, [&](const auto& function) { return function.lines[0].file == file; }))
            file = functions.front().lines.front().file;
        point.lines = {first_with_code(file, number, functions, sources)};
    }
    std::string places;
    for (const Line& line : point.lines)
        places += (places.empty() ? "" : " and ") + place_name(line, sources);
    const std::string description = fmt::format("Breakpoint {} at {}{}", point.id, places,
                                                condition.empty() ? "" : ", if " + condition);
    return points_.emplace_back(++latest_id_, description, point);
}

const Point& Points::add_watch(const std::string& expression, const std::optional<Place>& place) {
    const int id = ++latest_id_;
    return points_.emplace_back(id, fmt::format("Watchpoint {}: {}", id, expression), std::nullopt,
                                Search::Watch{id, expression, place});
}

const Point& Points::add_nan_catch() {
    const auto known = std::ranges::find_if(
        points_, [](const Point& point) { return !point.breakpoint && !point.watch; });
    if (known != points_.end()) return *known;
    const int id = ++latest_id_;
    return points_.emplace_back(id, fmt::format("Catchpoint {}: a new NaN or infinity", id));
}

Point& Points::with_id(int id) {
    const auto found = std::ranges::find(points_, id, &Point::id);
    if (found == points_.end()) throw UsageError(fmt::format("There is no breakpoint {}.", id));
    return *found;
}

void Points::remember_place(int id, const std::optional<Place>& place) {
    if (std::optional<Search::Watch>& watch = with_id(id).watch) watch->earlier_place = place;
}

void Points::remove(int id) {
    points_.erase(points_.begin() + (&with_id(id) - points_.data()));
}

Search Points::as_search() const {
    Search search;
    for (const Point& point : points_) {
        if (point.breakpoint) {
            search.breakpoints.push_back(*point.breakpoint);
        } else if (point.watch) {
            search.watches.push_back(*point.watch);
        } else {
            search.nan_id = point.id;
        }
    }
    return search;
}

}  // namespace cudalab::debugger
