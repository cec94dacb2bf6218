/// @file
/// Tests that are data: a program's input files and expected outputs, as `NAME.cases.toml` lists
/// them.
#pragma once

#include <optional>
#include <set>

#include "course/catalogue.hpp"

namespace cudalab {

/// One run of a program. Its files are named from the data folder, and have the same names in the
/// folder where the program runs.
struct Case {
    enum class Values { text, uint8, int32, float32, float64 };
    struct Tolerance {
        double absolute = 0;
        double relative = 0;
    };
    /// Where one is not set, labkit::ProgramLimits has it.
    struct Limits {
        std::optional<double> steps;
        std::optional<double> cuda_calls;
        std::optional<double> host_seconds;
    };

    std::string title;  ///< The test's name.
    int points = 1;
    bool hidden = false;

    std::vector<std::string> arguments;
    std::optional<std::string> stdin_file;
    std::set<std::string> inputs;       ///< All that the program is given, its stdin included.
    std::optional<std::string> output;  ///< The file that it must write. If none, its stdout.
    std::string expected;               ///< The program is never given this one.

    std::optional<Values> values;  ///< If not set, text, unless the expected file has a NUL.
    std::optional<Tolerance> tolerance;
    std::vector<std::string> ignore_lines_with;
    int header_lines = 0;
    int header_bytes = 0;

    int exit_status = 0;
    bool needs_kernels = true;
    bool must_free = false;
    Limits limits;
};

/// Stands for a case's name, in its arguments and in the names of its files.
inline constexpr std::string_view case_placeholder = "{case}";
std::string with_case_name(std::string text, const std::string& name);

/// The variable that names the cases file to the program that runs them.
inline constexpr const char* cases_variable = "CUDALAB_CASES";
inline constexpr const char* cases_ending = ".cases.toml";

inline bool has_cases(const Exercise& exercise) {
    return exercise.tests.extension() == ".toml";
}

/// `tests/NAME/`, for `tests/NAME.cases.toml`.
fs::path data_folder_of(const fs::path& cases_file);

/// @throws UsageError naming the line of a mistake, such as a file that is not there.
/// @{
std::vector<Case> read_cases(const fs::path& file);
std::vector<Case> read_cases(const fs::path& file, const fs::path& data_folder);
/// @}

/// The inputs and the expected outputs of some cases.
std::set<std::string> files_of(const std::vector<Case>& cases);

}  // namespace cudalab
