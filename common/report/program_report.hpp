/// @file
/// The outcome of `cudalab run` as text for a person.
#pragma once

#include "report/text.hpp"
#include "workbook/program_result.hpp"

namespace cudalab::report {

/// Its findings, its traffic if that was counted, and a last line with the verdict.
std::string program_report(const ProgramResult& result, const Style& style);

}  // namespace cudalab::report
