#include "packaging/lab_copies.hpp"

#include <sstream>

#include "base/errors.hpp"
#include "base/spelling.hpp"
#include "base/toml_reading.hpp"
#include "course/lab_file.hpp"
#include "grading/test_data.hpp"
#include "packaging/package.hpp"
#include "packaging/test_cases.hpp"
#include "running/test_program.hpp"
#include "toolchain/pattern.hpp"

namespace cudalab::grading {
namespace {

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

/// Without its data, a test would fail every student's answer.
void refuse_data_files(const fs::path& tests) {
    std::vector<fs::path> sources{tests};
    std::ranges::copy(headers_beside(tests), std::back_inserter(sources));
    const std::set<fs::path> course_files{".cpp", ".hpp", ".h", ".cu", ".cuh", ".toml", ".md"};
    for (const fs::path& file : data_files_of(sources)) {
        if (course_files.contains(file.extension())) continue;
        throw UsageError(
            fmt::format("the tests in {} may read {}, but a package cannot carry data files. Put "
                        "the data in a header beside the tests.",
                        tests.string(), file.string()));
    }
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
    if (source.extension() == ".cpp") refuse_data_files(source);
    copy_into_place(source, copy);
    const std::string text = read_file(source);
    constexpr Pattern included(R"(#\s*include\s*"([^"/\n]+\.(h|hpp|cuh))\")");
    for (const Pattern::Match& match : included.all_in(text)) {
        const fs::path header = source.parent_path() / match[1];
        if (fs::exists(header)) copy_with_headers(header, folder);
    }
    return copy;
}

Exercise copy_exercise(const Exercise& exercise, const fs::path& labs) {
    const fs::path lab = labs / exercise.lab;
    Exercise copied = exercise;
    copied.lesson = lab / exercise.lesson.filename();
    copied.starter = lab / exercise.file_name();
    for (const std::vector<std::string>& names : {exercise.own_files(), exercise.given}) {
        for (const std::string& name : names)
            copy_into_place(exercise.file_in(exercise.starter, name),
                            copied.file_in(copied.starter, name));
    }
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
        if (const auto tag = Pattern(R"(\[points=(\d{1,6})\])").first_in(test->tags))
            points += std::stoi(std::string(tag->at(1)));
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
