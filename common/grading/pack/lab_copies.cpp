#include "grading/pack/lab_copies.hpp"

#include <regex>
#include <sstream>

#include "grading/pack/package.hpp"
#include "workbook/errors.hpp"
#include "workbook/lab_file.hpp"
#include "workbook/test_program.hpp"
#include "workbook/toml_reading.hpp"

namespace cudalab::grading {
namespace {

/// A `TEST_CASE`, with the comment above it.
struct TestText {
    std::string name;
    std::string tags;
    std::size_t start = 0;
    std::size_t end = 0;
};

/// The length of the comment, literal, word or other character that C++ text begins with.
std::size_t token_length(std::string_view text) {
    const auto up_to = [&](const std::string& closing) {
        const std::size_t found = text.find(closing, 2);
        return found == std::string_view::npos ? text.size() : found + closing.size();
    };
    if (text.starts_with("//")) return up_to("\n");
    if (text.starts_with("/*")) return up_to("*/");
    if (text.starts_with("R\""))
        return up_to(fmt::format("){}\"", text.substr(2, text.find('(') - 2)));
    std::size_t length = 1;
    if (text[0] == '"' || text[0] == '\'') {
        while (length < text.size() && text[length] != text[0])
            length += text[length] == '\\' ? 2 : 1;
        return std::min(length + 1, text.size());
    }
    const auto is_in_word = [&](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' ||
               (letter == '\'' && text[0] >= '0' && text[0] <= '9');
    };
    while (is_in_word(text[0]) && length < text.size() && is_in_word(text[length])) ++length;
    return length;
}

std::string unquoted(std::string_view literal) {
    std::string text;
    for (std::size_t at = 1; at + 1 < literal.size(); ++at)
        text += literal[literal[at] == '\\' ? ++at : at];
    return text;
}

/// @param at Just after the word `TEST_CASE`.
TestText read_test(std::string_view source, std::size_t at) {
    TestText test;
    std::string* argument = &test.name;
    for (int depth = 0; at < source.size() && test.end == 0;) {
        const std::string_view token = source.substr(at, token_length(source.substr(at)));
        at += token.size();
        if (depth == 0 && token.starts_with('"')) *argument += unquoted(token);
        if (depth == 0 && token == ",") argument = &test.tags;
        if (token == "{") ++depth;
        if (token == "}" && --depth == 0) test.end = at;
    }
    return test;
}

std::vector<TestText> tests_in(std::string_view source) {
    std::vector<TestText> tests;
    std::size_t after_code = 0;
    for (std::size_t at = 0; at < source.size();) {
        const std::string_view token = source.substr(at, token_length(source.substr(at)));
        at += token.size();
        if (token == "TEST_CASE") {
            TestText test = read_test(source, at);
            test.start = after_code;
            at = std::max(at, test.end);
            if (test.end != 0) tests.push_back(test);
        }
        const bool is_blank = token.starts_with("//") || token.starts_with("/*") ||
                              std::isspace(static_cast<unsigned char>(token[0])) != 0;
        if (!is_blank) after_code = at;
    }
    return tests;
}

void take_points(const fs::path& lab_file, const std::string& exercise, int points) {
    toml::table lab = toml::parse(read_file(lab_file));
    for (toml::node& node : *lab["exercise"].as_array()) {
        toml::table& entry = *node.as_table();
        if (entry["name"] == exercise) entry["points"].ref<std::int64_t>() -= points;
    }
    std::ostringstream text;
    text << lab << '\n';
    replace_file(lab_file, text.str());
}

void add_ready(const Installation& installation, const fs::path& program,
               const Installation& copy) {
    const fs::path place = copy.tests_of(program.filename());
    if (!fs::exists(place)) copy_program(installation, program, place);
}

}  // namespace

std::vector<Exercise> whole_labs_of(const Catalogue& catalogue, const std::vector<Task>& tasks) {
    std::set<std::string> labs;
    std::vector<Exercise> exercises;
    for (const Task& task : tasks) {
        const Exercise& one = task.exercise;
        if (!labs.insert(one.lab).second) continue;
        // An assignment can name a folder of labs that the catalogue lacks.
        const std::vector<Exercise> pool = one.is_instructors
                                               ? read_instructors_lab(one.lesson.parent_path())
                                               : catalogue.exercises();
        std::ranges::copy_if(pool, std::back_inserter(exercises),
                             [&](const Exercise& other) { return other.lab == one.lab; });
    }
    return exercises;
}

fs::path copy_with_headers(const fs::path& source, const fs::path& folder) {
    fs::path copy = folder / source.filename();
    if (fs::exists(copy)) return copy;
    copy_into_place(source, copy);
    const std::string text = read_file(source);
    static const std::regex included(R"(#\s*include\s*"([^"/\n]+\.(h|hpp|cuh))\")");
    for (std::sregex_iterator match(text.begin(), text.end(), included), end; match != end;
         ++match) {
        const fs::path header = source.parent_path() / match->str(1);
        if (fs::exists(header)) copy_with_headers(header, folder);
    }
    return copy;
}

Exercise copy_exercise(const Exercise& exercise, const fs::path& labs) {
    const fs::path lab = labs / exercise.lab;
    Exercise copied = exercise;
    copied.lesson = lab / exercise.lesson.filename();
    copied.starter = lab / exercise.file_name();
    copy_into_place(exercise.starter, copied.starter);
    create_file(lab / "lab.toml", read_file(exercise.starter.parent_path() / "lab.toml"));
    copied.tests = copy_with_headers(exercise.tests, lab / "tests");
    for (const fs::path& source : {exercise.driver, exercise.timing}) {
        if (!source.empty()) copy_with_headers(source, lab / "tests");
    }
    return copied;
}

void add_test_program(const Installation& installation, const fs::path& source,
                      const Installation& copy) {
    add_ready(installation, test_program(installation, source), copy);
}

void add_test_program(const Installation& installation, const Exercise& exercise,
                      const Installation& copy) {
    add_ready(installation, test_program(installation, exercise), copy);
}

void remove_tests(const Exercise& copied, const std::set<std::string>& names) {
    std::string source = read_file(copied.tests);
    const std::vector<TestText> tests = tests_in(source);
    int points = 0;
    for (auto test = tests.rbegin(); test != tests.rend(); ++test) {
        if (!names.contains(test->name)) continue;
        source.erase(test->start, test->end - test->start);
        static const std::regex tag(R"(\[points=(\d{1,6})\])");
        if (std::smatch match; std::regex_search(test->tags, match, tag))
            points += std::stoi(match[1]);
    }
    if (points >= copied.points) {
        throw UsageError(
            fmt::format("every test of {} that carries points is hidden, so students could not "
                        "check their work.",
                        copied.name));
    }
    // What only those tests used must not stop a build.
    replace_file(copied.tests,
                 "#pragma GCC diagnostic ignored \"-Wunused-function\"\n"
                 "#pragma GCC diagnostic ignored \"-Wunused-variable\"\n" +
                     source);
    take_points(copied.starter.parent_path() / "lab.toml", copied.name, points);
}

void require_hidden_tests(const Task& task) {
    std::vector<std::string> names;
    for (const TestText& test : tests_in(read_file(task.exercise.tests)))
        names.push_back(test.name);
    for (const std::string& name : task.hidden_tests) {
        if (std::ranges::count(names, name) != 0) continue;
        throw UsageError(fmt::format("{} has no TEST_CASE named {:?} to hide.{}",
                                     task.exercise.tests.string(), name, suggestion(name, names)));
    }
}

}  // namespace cudalab::grading
