#include "simulator/runtime/variable_names.hpp"

#include <filesystem>
#include <fstream>

#include "simulator/checkers/declarations.hpp"

namespace cudalab::sim {

const std::string& VariableNames::of_buffer(LineId line, LineId caller) {
    const auto [entry, is_new] = buffers_.try_emplace({line, caller});
    if (is_new) {
        const auto variable = allocated_variable(text_of(line));
        const auto owner = constructed_variable(text_of(caller));
        if (variable) entry->second = owner ? *owner + "." + *variable : *variable;
    }
    return entry->second;
}

std::optional<std::string> VariableNames::of_handle(LineId line) {
    return created_variable(text_of(line));
}

bool VariableNames::discards_result(LineId line, const char* function) {
    const auto [entry, is_new] = discards_.try_emplace({line, function});
    if (is_new && line != 0) {
        const std::string above = read({lines_[line].file, lines_[line].line - 1});
        entry->second = is_only_statement(above, text_of(line), function);
    }
    return entry->second;
}

std::string VariableNames::read(const Location& location) const {
    std::ifstream source(std::filesystem::path(settings_.source_folder) / location.file);
    std::string text;
    for (int number = 0; number < location.line; ++number) std::getline(source, text);
    return text;
}

const std::string& VariableNames::text_of(LineId line) {
    const auto [entry, is_new] = texts_.try_emplace(line);
    if (is_new) entry->second = read(lines_[line]);
    return entry->second;
}

}  // namespace cudalab::sim
