/// @file
/// Reads the declarations of variables out of a module's DWARF sections.
///
/// Unoptimised code keeps all of a function's locals in one block of bytes, and only the debug
/// information says where one array ends and the next variable begins. It also holds every
/// array's dimensions.
#pragma once

#include "simulator/ptx/lexer.hpp"

namespace cudalab::sim::ptx {

/// The bytes of a `.section`. Where it holds a name's address, the bytes hold the offset from it.
struct Section {
    std::vector<std::uint8_t> bytes;
    std::map<std::size_t, std::string_view> names;
};

/// What is kept of a module for whoever reads variables by their names. See variables/.
struct DebugSections {
    std::map<std::string_view, Section> by_name;
    std::map<std::uint32_t, std::string> files;
};

/// Parses from the opening brace to the closing one.
Section parse_section(Lexer& lexer);

/// Fills in Variable::array, Variable::declared and Function::local_arrays. What cannot be read is
/// passed over.
void read_declarations(const Section& abbreviations, const Section& entries, Module& module);

}  // namespace cudalab::sim::ptx
