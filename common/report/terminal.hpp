/// @file
/// Results as text for a person.
#pragma once

#include "report/text.hpp"
#include "running/result.hpp"

namespace cudalab::report {

/// An exercise, and where the learner stands with it.
struct Standing {
    const Exercise* exercise = nullptr;
    fs::path answer;
    bool done = false;
};

/// "passed, 5 points", or "3 of 4 tests fail".
std::string verdict_of(const CheckResult& result);

/// The verdict, with one failure in full and the rest counted.
std::string full_report(const CheckResult& result, const Style& style);

/// The verdict and the first sentence of its cause, for a list of many.
std::string brief_report(const CheckResult& result, const Style& style);

/// The last lines of a list of many.
std::string totals(const std::vector<CheckResult>& results, const Style& style);

/// The path of the learner's first file, and the names of any others beside it.
std::string files_to_edit(const Exercise& exercise, const fs::path& answer);

/// What to open, read and type in order to work on an exercise.
std::string directions(const Exercise& exercise, const fs::path& answer, const Style& style);

/// Every lab and exercise, with what is done.
std::string course_list(const std::vector<Standing>& standings, const Style& style);

}  // namespace cudalab::report
