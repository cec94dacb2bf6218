#include "simulator/ptx/function_parser.hpp"

#include <array>
#include <charconv>
#include <utility>

namespace cudalab::sim::ptx {
namespace {

constexpr std::uint32_t most_registers = 1 << 20;
constexpr std::uint32_t largest_frame = 1 << 20;
constexpr std::uint64_t any_number = UINT32_MAX;

using Kind = Operand::Kind;

/// A pair of braces. Scopes outlive their closing brace, since labels are resolved at the end.
struct Scope {
    std::size_t parent = 0;
    std::uint32_t frame_used = 0;
    Names names;
    /// `%r<28>` is kept as "%r", with its first register in `index` and its length in `value`.
    Names register_runs;
    Names labels;
};

class FunctionParser {
public:
    FunctionParser(Lexer& lexer, Module& module, Names& module_names)
        : lexer_(lexer), module_(module), module_names_(module_names) {}

    void parse(Linkage linkage) {
        function_.is_kernel = lexer_.take() == ".entry";
        if (lexer_.peek() == "(") function_.results = parse_parameters();
        function_.name = lexer_.take_name();
        if (lexer_.peek() == "(") function_.parameters = parse_parameters();
        parse_attributes();

        const auto next_index = static_cast<std::uint32_t>(module_.functions.size());
        const Operand self =
            module_names_.try_emplace(function_.name, Kind::function, next_index).first->second;
        if (self.kind != Kind::function) lexer_.fail("a function has a variable's name");
        if (self.index == next_index) module_.functions.emplace_back();

        if (!lexer_.accept(";")) parse_body();
        const bool is_elsewhere = !function_.has_body && linkage != Linkage::internal;
        function_.linkage = is_elsewhere ? Linkage::external : linkage;
        if (!module_.functions[self.index].has_body) {
            module_.functions[self.index] = std::move(function_);
        }
    }

private:
    Scope& scope() { return scopes_[current_]; }

    std::vector<std::uint32_t> parse_parameters() {
        std::vector<std::uint32_t> parameters;
        lexer_.expect("(");
        while (!lexer_.accept(")")) {
            parameters.push_back(add_to_frame(parse_variable(lexer_, module_names_)));
            lexer_.accept(",");
        }
        return parameters;
    }

    void parse_attributes() {
        while (lexer_.at_directive()) {
            const bool limits_threads = lexer_.take() == ".maxntid";
            std::uint64_t product = 1;
            while (lexer_.at_number()) {
                product *= lexer_.take_count(any_number);
                lexer_.accept(",");
            }
            if (limits_threads) function_.max_threads = product;
        }
    }

    std::uint32_t add_to_frame(Variable variable) {
        const std::uint64_t alignment = variable.alignment;
        const std::uint64_t offset = (scope().frame_used + alignment - 1) / alignment * alignment;
        if (offset + variable.size > largest_frame) lexer_.fail("the function's frame is too big");
        variable.frame_offset = static_cast<std::uint32_t>(offset);
        scope().frame_used = static_cast<std::uint32_t>(offset + variable.size);
        function_.frame_size = std::max(function_.frame_size, scope().frame_used);

        const auto index = static_cast<std::uint32_t>(function_.variables.size());
        scope().names[variable.name] = {Kind::frame_variable, index};
        function_.variables.push_back(std::move(variable));
        return index;
    }

    void parse_body() {
        function_.has_body = true;
        if (lexer_.peek() != "{") lexer_.fail("expected '{'");
        do {
            if (lexer_.accept("{")) {
                scopes_.push_back({.parent = current_, .frame_used = scope().frame_used});
                current_ = scopes_.size() - 1;
            } else if (lexer_.accept("}")) {
                current_ = scope().parent;
            } else if (lexer_.at_directive()) {
                parse_directive();
            } else if (!lexer_.accept(";")) {
                parse_label_or_instruction();
            }
        } while (current_ != 0);

        for (std::size_t at = 0; at < function_.code.size(); ++at) {
            for (Operand& operand : function_.code[at].operands) {
                resolve_label(operand, instruction_scopes_[at]);
            }
        }
    }

    void parse_directive() {
        if (lexer_.accept(".loc")) return parse_position();
        if (lexer_.accept(".reg")) return parse_registers();
        if (lexer_.accept(".pragma")) {
            follows_nounroll_ |= lexer_.peek().find("nounroll") != std::string_view::npos;
            return lexer_.skip_past(";");
        }

        Variable variable = parse_variable(lexer_, module_names_);
        lexer_.expect(";");
        if (variable.space == Space::local || variable.space == Space::param) {
            variable.is_argument = variable.space == Space::param;
            add_to_frame(std::move(variable));
        } else {
            scope().names[variable.name] = {Kind::module_variable,
                                            static_cast<std::uint32_t>(module_.variables.size())};
            module_.variables.push_back(std::move(variable));
        }
    }

    std::array<std::uint32_t, 3> parse_file_line_column() {
        std::array<std::uint32_t, 3> place{};
        for (auto& part : place) part = static_cast<std::uint32_t>(lexer_.take_count(any_number));
        return place;
    }

    void parse_position() {
        const auto place = parse_file_line_column();
        std::uint32_t inlined_at = 0;
        if (lexer_.accept(",")) {
            lexer_.skip_past("inlined_at");
            const auto caller = parse_file_line_column();
            const auto known = latest_positions_.find(caller);
            inlined_at = known != latest_positions_.end() ? known->second : add_position(caller, 0);
        }
        position_ = add_position(place, inlined_at);
    }

    std::uint32_t add_position(std::array<std::uint32_t, 3> place, std::uint32_t inlined_at) {
        module_.positions.push_back({place[0], place[1], inlined_at, place[2]});
        return latest_positions_[place] = static_cast<std::uint32_t>(module_.positions.size() - 1);
    }

    void parse_registers() {
        const std::optional<Type> type = type_named(lexer_.take().substr(1));
        if (!type) lexer_.fail("expected a scalar register type");
        const bool is_predicate = type->family == Type::Family::predicate;
        do {
            const std::string name = lexer_.take_name();
            const std::uint32_t room = most_registers - function_.register_count;
            if (room == 0) lexer_.fail("too many registers");
            std::uint32_t count = 1;
            if (lexer_.accept("<")) {
                count = static_cast<std::uint32_t>(lexer_.take_count(room));
                lexer_.expect(">");
                scope().register_runs[name] = {Kind::reg, function_.register_count, count, false,
                                               is_predicate};
                function_.first_registers.emplace_back(name, function_.register_count);
            } else {
                scope().names[name] = {Kind::reg, function_.register_count, 0, false, is_predicate};
                if (name == "%SP") function_.frame_pointer = function_.register_count;
            }
            function_.register_count += count;
        } while (lexer_.accept(","));
        lexer_.expect(";");
    }

    void parse_label(const std::string& name) {
        Operand label{Kind::label, static_cast<std::uint32_t>(function_.code.size())};
        if (lexer_.accept(".branchtargets")) {
            label.kind = Kind::list;
            do {
                label.elements.push_back({.kind = Kind::label, .name = lexer_.take_name()});
            } while (lexer_.accept(","));
        } else if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
            lexer_.skip_past(";");
        }
        function_.labels.emplace_back(name, label.index);
        scope().labels[name] = std::move(label);
    }

    void parse_label_or_instruction() {
        Instruction instruction{.position = position_};
        if (lexer_.accept("@")) instruction.guard = parse_scalar();
        instruction.opcode = lexer_.take_name();
        if (lexer_.accept(":")) return parse_label(instruction.opcode);

        while (lexer_.at_directive()) {
            const std::string_view word = lexer_.take().substr(1);
            if (const auto type = type_named(word)) {
                instruction.types.push_back(*type);
            } else {
                instruction.modifiers.emplace_back(word);
            }
        }
        while (!lexer_.accept(";")) {
            if (!instruction.operands.empty()) lexer_.expect(",");
            instruction.operands.push_back(parse_operand());
        }
        instruction.starts_rolled_loop = std::exchange(follows_nounroll_, false);
        function_.code.push_back(std::move(instruction));
        instruction_scopes_.push_back(current_);
    }

    Operand parse_operand() {
        if (lexer_.accept("{")) return parse_list("}");
        if (lexer_.accept("(")) return parse_list(")");
        if (lexer_.accept("[")) {
            Operand address = parse_scalar();
            // A texture or surface comes with its coordinates, and all become one list.
            if (lexer_.accept(",") && lexer_.accept("{")) {
                Operand list = parse_list("}");
                list.elements.insert(list.elements.begin(), std::move(address));
                address = std::move(list);
            }
            lexer_.skip_past("]");
            return address;
        }
        Operand first = parse_scalar();
        if (!lexer_.accept("|")) return first;
        return {.kind = Kind::list, .elements = {std::move(first), parse_scalar()}};
    }

    Operand parse_list(std::string_view closer) {
        Operand list{Kind::list};
        while (!lexer_.accept(closer)) {
            list.elements.push_back(parse_scalar());
            lexer_.accept(",");
        }
        return list;
    }

    Operand parse_scalar() {
        if (lexer_.at_number()) return lexer_.take_literal();
        const bool negated = lexer_.accept("!");
        const std::string name = lexer_.take_name();
        if (name == "%reserved_smem_offset_1") declare_reserved_memory(name);
        Operand operand = look_up(name);
        if (operand.kind == Kind::special && lexer_.at_directive()) operand.name += lexer_.take();
        operand.negated = negated;
        if (operand.kind != Kind::integer) operand.value = parse_offset(lexer_);
        return operand;
    }

    /// Cooperative groups keep the barriers of their large tiles there.
    void declare_reserved_memory(const std::string& name) {
        const auto index = static_cast<std::uint32_t>(module_.variables.size());
        if (!module_names_.try_emplace(name, Kind::module_variable, index).second) return;
        module_.variables.push_back({.name = reserved_shared_memory,
                                     .linkage = Linkage::weak,
                                     .space = Space::shared,
                                     .size = 1024,
                                     .alignment = 16});
    }

    Operand look_up(const std::string& name) const {
        if (name == "_") return {};
        if (name == "WARP_SZ") return {.kind = Kind::integer, .value = 32};

        const std::size_t digits = name.find_last_not_of("0123456789") + 1;
        const std::string stem = name.substr(0, digits);
        std::uint32_t number = UINT32_MAX;
        std::from_chars(name.data() + digits, name.data() + name.size(), number);
        for (std::size_t at = current_;; at = scopes_[at].parent) {
            const Scope& outer = scopes_[at];
            if (const auto found = outer.names.find(name); found != outer.names.end()) {
                return found->second;
            }
            const auto run = outer.register_runs.find(stem);
            if (run != outer.register_runs.end() && number < run->second.value) {
                return {Kind::reg, run->second.index + number, 0, false, run->second.is_predicate};
            }
            if (at == 0) break;
        }
        if (const auto found = module_names_.find(name); found != module_names_.end()) {
            return found->second;
        }
        return {.kind = name.starts_with('%') ? Kind::special : Kind::label, .name = name};
    }

    const Operand& find_label(const std::string& name, std::size_t from) const {
        for (std::size_t at = from; at != 0; at = scopes_[at].parent) {
            const Names& labels = scopes_[at].labels;
            if (const auto found = labels.find(name); found != labels.end()) return found->second;
        }
        lexer_.fail("'" + name + "' is not declared");
    }

    void resolve_label(Operand& operand, std::size_t from) const {
        if (operand.kind == Kind::label) operand = find_label(operand.name, from);
        for (Operand& element : operand.elements) {
            if (element.kind == Kind::label) element = find_label(element.name, from);
        }
    }

    Lexer& lexer_;
    Module& module_;
    Names& module_names_;
    Function function_;
    std::vector<Scope> scopes_{1};  ///< Scope 0 holds the parameters.
    std::size_t current_ = 0;
    std::vector<std::size_t> instruction_scopes_;
    std::uint32_t position_ = 0;
    bool follows_nounroll_ = false;
    std::map<std::array<std::uint32_t, 3>, std::uint32_t> latest_positions_;
};

}  // namespace

void parse_function(Lexer& lexer, Linkage linkage, Module& module, Names& module_names) {
    FunctionParser(lexer, module, module_names).parse(linkage);
}

}  // namespace cudalab::sim::ptx
