#include "course/cases.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "base/toml_reading.hpp"
#include "toolchain/pattern.hpp"

namespace cudalab {
namespace {

using namespace toml_reading;

constexpr int cases_format = 1;

/// The keys that the top of the file gives to every case, and that a case may give again.
std::vector<std::string> shared_keys_and(std::vector<std::string> keys) {
    keys.insert(keys.end(),
                {"points", "hidden", "arguments", "stdin", "inputs", "output", "expected", "values",
                 "tolerance", "ignore_lines_with", "header_lines", "header_bytes", "exit_status",
                 "needs_kernels", "must_free", "limits"});
    return keys;
}

bool stays_in_folder(const fs::path& path) {
    return !path.empty() && path.is_relative() && std::ranges::count(path, "..") == 0;
}

std::optional<double> amount_in(const toml::table& table, const char* key, double least,
                                double most) {
    if (!table.contains(key)) return std::nullopt;
    const auto value = required<double>(table, key);
    if (value >= least && value <= most) return value;
    refuse(table.get(key)->source(), fmt::format("'{}' must be from {} to {}", key, least, most));
}

class CaseReader {
public:
    CaseReader(const toml::table& file, const toml::table& entry, fs::path data)
        : file_(file), entry_(entry), data_(std::move(data)) {
        allow_only(entry, shared_keys_and({"name", "title"}));
        const toml::node_view name = entry["name"];
        name_ = name.is_integer() ? std::to_string(name.value_or(std::int64_t{}))
                                  : required<std::string>(entry, "name");
        if (!Pattern(R"(\w[\w.-]{0,63})").is_all_of(name_))
            refuse(entry.source(), "a case's 'name' must be letters, digits, _, - and .");
    }

    Case read() const {
        Case one{.title = entry_.contains("title") ? required<std::string>(entry_, "title")
                                                   : "case " + name_};
        if (one.title.empty()) refuse(entry_.source(), "a case's 'title' must not be empty");
        one.points = count("points", 1'000'000, one.points);
        one.hidden = flag("hidden", one.hidden);
        one.exit_status = count("exit_status", 125, one.exit_status);
        one.needs_kernels = flag("needs_kernels", one.exit_status == 0);
        one.must_free = flag("must_free", one.must_free);
        read_files(one);
        read_comparison(one);
        if (const toml::table* limits = table("limits", {"steps", "cuda_calls", "host_seconds"})) {
            one.limits = {amount_in(*limits, "steps", 1000, 1e12),
                          amount_in(*limits, "cuda_calls", 1, 1e9),
                          amount_in(*limits, "host_seconds", 1, 3600)};
        }
        return one;
    }

private:
    const toml::table& owner_of(const char* key) const {
        return entry_.contains(key) || !file_.contains(key) ? entry_ : file_;
    }
    const toml::node* find(const char* key) const { return owner_of(key).get(key); }

    bool flag(const char* key, bool otherwise) const {
        return find(key) == nullptr ? otherwise : required<bool>(owner_of(key), key);
    }

    int count(const char* key, int most, int otherwise) const {
        return amount_in(owner_of(key), key, 0, most) ? required<int>(owner_of(key), key)
                                                      : otherwise;
    }

    const toml::table* table(const char* key, const std::vector<std::string>& keys) const {
        const toml::node* node = find(key);
        if (node == nullptr) return nullptr;
        if (!node->is_table()) {
            refuse(node->source(), fmt::format("'{}' must be a table, as in {{ {} = ... }}", key,
                                               fmt::join(keys, " = ..., ")));
        }
        allow_only(*node->as_table(), keys);
        return node->as_table();
    }

    std::vector<std::string> texts(const char* key) const {
        return find(key) == nullptr ? std::vector<std::string>() : strings(*find(key));
    }

    std::string path_in(const char* key, const std::string& text) const {
        const fs::path path = with_case_name(text, name_);
        if (stays_in_folder(path)) return path.lexically_normal();
        refuse(find(key)->source(),
               fmt::format("{:?} must be a relative path, with no .. in it", text));
    }

    std::string path_at(const char* key) const {
        return path_in(key, required<std::string>(owner_of(key), key));
    }

    void require_file(const std::string& path) const {
        if (std::error_code absent; fs::is_regular_file(data_ / path, absent)) return;
        refuse(entry_.source(),
               fmt::format("case {} needs the file {}", name_, (data_ / path).string()));
    }

    void add_input(const std::string& path, Case& one) const {
        if (path == one.expected) {
            refuse(entry_.source(),
                   fmt::format("{} is the expected output, so the program is not given it. Have "
                               "the program print or write its own result",
                               path));
        }
        if (!fs::is_directory(data_ / path)) {
            require_file(path);
            one.inputs.insert(path);
            return;
        }
        for (const fs::path& file : fs::recursive_directory_iterator(data_ / path)) {
            const std::string name = file.lexically_relative(data_);
            if (fs::is_regular_file(file) && name != one.expected && name != one.output)
                one.inputs.insert(name);
        }
    }

    /// A word may name several files, as `--input=a.raw,b.raw` does.
    void add_inputs_named_by(const std::string& word, Case& one) const {
        for (const Pattern::Match& match : Pattern("[^,=]+").all_in(word)) {
            const fs::path piece = with_case_name(std::string(match[0]), name_);
            const std::string path = piece.lexically_normal();
            if (!stays_in_folder(piece) || path == one.output) continue;
            // Any other folder may hold the files of other cases, which may be hidden.
            const bool is_its_own = match[0].find(case_placeholder) != std::string::npos;
            std::error_code not_a_path;
            if (fs::is_regular_file(data_ / path, not_a_path) ||
                (is_its_own && fs::is_directory(data_ / path, not_a_path))) {
                add_input(path, one);
            }
        }
    }

    void read_files(Case& one) const {
        one.expected = path_at("expected");
        require_file(one.expected);
        if (find("output") != nullptr) one.output = path_at("output");
        if (find("stdin") != nullptr) {
            const std::string input = path_at("stdin");
            require_file(input);
            add_input(input, one);
            one.stdin_file = input;
        }
        for (const std::string& input : texts("inputs")) add_input(path_in("inputs", input), one);
        for (const std::string& word : texts("arguments")) {
            one.arguments.push_back(with_case_name(word, name_));
            add_inputs_named_by(word, one);
        }
    }

    Case::Values values() const {
        using enum Case::Values;
        const std::map<std::string, Case::Values> kinds{{"text", text},
                                                        {"uint8", uint8},
                                                        {"int32", int32},
                                                        {"float32", float32},
                                                        {"float64", float64}};
        const auto kind = kinds.find(required<std::string>(owner_of("values"), "values"));
        if (kind != kinds.end()) return kind->second;
        refuse(find("values")->source(), "'values' must be text, uint8, int32, float32 or float64");
    }

    void read_comparison(Case& one) const {
        if (find("values") != nullptr) one.values = values();
        if (const toml::table* tolerance = table("tolerance", {"absolute", "relative"})) {
            one.tolerance = {amount_in(*tolerance, "absolute", 0, 1e30).value_or(0),
                             amount_in(*tolerance, "relative", 0, 0.5).value_or(0)};
        }
        one.ignore_lines_with = texts("ignore_lines_with");
        if (std::ranges::count(one.ignore_lines_with, "") != 0)
            refuse(find("ignore_lines_with")->source(), "an empty text is in every line");
        one.header_lines = count("header_lines", 1000, 0);
        one.header_bytes = count("header_bytes", 1 << 20, 0);
        const bool is_binary = one.values.value_or(Case::Values::text) != Case::Values::text;
        if (!is_binary && one.header_lines + one.header_bytes > 0)
            refuse(entry_.source(), "only a binary output has a header, so name its 'values'");
        if (is_binary && !one.ignore_lines_with.empty())
            refuse(entry_.source(), "'ignore_lines_with' is for text, and not for binary values");
    }

    const toml::table& file_;
    const toml::table& entry_;
    fs::path data_;
    std::string name_;
};

}  // namespace

std::string with_case_name(std::string text, const std::string& name) {
    for (std::size_t at = text.find(case_placeholder); at != std::string::npos;
         at = text.find(case_placeholder, at + name.size()))
        text.replace(at, case_placeholder.size(), name);
    return text;
}

fs::path data_folder_of(const fs::path& cases_file) {
    return cases_file.parent_path() / cases_file.stem().stem();
}

std::vector<Case> read_cases(const fs::path& file) {
    return read_cases(file, data_folder_of(file));
}

std::vector<Case> read_cases(const fs::path& file, const fs::path& data_folder) {
    const toml::table table = read_versioned(file, cases_format);
    allow_only(table, shared_keys_and({"format", "case"}));
    if (!table["case"].is_array_of_tables())
        refuse(table.source(), "there must be at least one [[case]]");
    std::vector<Case> cases;
    for (const toml::node& entry : *table["case"].as_array()) {
        Case one = CaseReader(table, *entry.as_table(), data_folder).read();
        if (std::ranges::count(cases, one.title, &Case::title) != 0)
            refuse(entry.source(), fmt::format("{:?} is there twice", one.title));
        cases.push_back(std::move(one));
    }
    return cases;
}

std::set<std::string> files_of(const std::vector<Case>& cases) {
    std::set<std::string> files;
    for (const Case& one : cases) {
        files.insert(one.inputs.begin(), one.inputs.end());
        files.insert(one.expected);
    }
    return files;
}

}  // namespace cudalab
