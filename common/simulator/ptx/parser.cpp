#include "simulator/ptx/parser.hpp"

#include "simulator/ptx/debug_info.hpp"
#include "simulator/ptx/function_parser.hpp"
#include "simulator/ptx/split_vectors.hpp"

namespace cudalab::sim::ptx {
namespace {

void parse_file(Lexer& lexer, Module& module) {
    const auto number = static_cast<std::uint32_t>(lexer.take_count(UINT32_MAX));
    const std::string_view quoted = lexer.take();
    if (quoted.size() < 2 || quoted[0] != '"') lexer.fail("expected a file name");
    module.files[number] = quoted.substr(1, quoted.size() - 2);
    while (lexer.accept(",")) lexer.take();
}

Linkage parse_linkage(Lexer& lexer) {
    if (lexer.accept(".extern")) return Linkage::external;
    if (lexer.accept(".visible")) return Linkage::visible;
    return lexer.accept(".weak") || lexer.accept(".common") ? Linkage::weak : Linkage::internal;
}

}  // namespace

Module parse(std::string_view text) {
    Lexer lexer(text);
    Module module;
    Names names;
    std::map<std::string_view, Section> sections;
    bool is_unoptimised = false;
    while (!lexer.at_end()) {
        if (lexer.accept(".version") || lexer.accept(".target") || lexer.accept(".address_size")) {
            do {
                is_unoptimised |= lexer.take() == "debug";
            } while (lexer.accept(","));
        } else if (lexer.accept(".file")) {
            parse_file(lexer, module);
        } else if (lexer.accept(".section")) {
            Section& section = sections[lexer.take()];
            section = parse_section(lexer);
        } else if (lexer.accept(".pragma")) {
            lexer.skip_past(";");
        } else {
            const Linkage linkage = parse_linkage(lexer);
            if (lexer.peek() == ".entry" || lexer.peek() == ".func") {
                parse_function(lexer, linkage, module, names);
                continue;
            }
            Variable variable = parse_variable(lexer, names);
            lexer.expect(";");
            variable.linkage = linkage;
            variable.is_extern = linkage == Linkage::external;
            names[variable.name] = {Operand::Kind::module_variable,
                                    static_cast<std::uint32_t>(module.variables.size())};
            module.variables.push_back(std::move(variable));
        }
    }
    read_declarations(sections[".debug_abbrev"], sections[".debug_info"], module);
    const auto kept =
        std::make_shared<DebugSections>(DebugSections{std::move(sections), module.files});
    for (Function& function : module.functions) {
        function.debug_sections = kept;
        if (is_unoptimised) join_split_vectors(function);
    }
    return module;
}

}  // namespace cudalab::sim::ptx
