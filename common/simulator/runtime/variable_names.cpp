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

const std::string& VariableNames::text_of(LineId line) {
    const auto [entry, is_new] = texts_.try_emplace(line);
    if (is_new) {
        const Location& location = lines_[line];
        std::ifstream source(std::filesystem::path(settings_.source_folder) / location.file);
        for (int number = 0; number < location.line; ++number) std::getline(source, entry->second);
    }
    return entry->second;
}

}  // namespace cudalab::sim
