#include "packaging/lab_copies.hpp"

#include <sstream>

#include "base/errors.hpp"
#include "base/spelling.hpp"
#include "base/toml_reading.hpp"
#include "course/cases.hpp"
#include "course/lab_file.hpp"
#include "grading/test_data.hpp"
#include "packaging/package.hpp"
#include "packaging/test_cases.hpp"
#include "running/test_program.hpp"
#include "toolchain/pattern.hpp"

namespace cudalab::grading {
namespace {

void write_toml(const fs::path& file, const toml::table& table) {
    std::ostringstream text;
    text << table << '\n';
    replace_file(file, text.str());
}

void require_points_left(const Exercise& exercise, int hidden_points) {
    if (hidden_points < exercise.points) return;
    throw UsageError(
        fmt::format("every test of {} that carries points is hidden, so students could not "
                    "check their work.",
                    exercise.name));
}

void copy_case_files(const fs::path& from, const std::vector<Case>& cases, const fs::path& to) {
    for (const std::string& name : files_of(cases))
        copy_into_place(data_folder_of(from) / name, data_folder_of(to) / name);
}

/// Comments go too, since they may tell of what is hidden.
int remove_cases(const Exercise& copied, const std::set<std::string>& titles) {
    const std::vector<Case> cases = read_cases(copied.tests);
    toml::table file = toml::parse(read_file(copied.tests));
    toml::array entries;
    std::vector<Case> visible;
    int points = 0;
    for (std::size_t at = 0; at < cases.size(); ++at) {
        if (cases[at].hidden || titles.contains(cases[at].title)) {
            points += cases[at].points;
        } else {
            visible.push_back(cases[at]);
            entries.push_back(*file["case"][at].as_table());
        }
    }
    require_points_left(copied, points);
    file.insert_or_assign("case", entries);
    write_toml(copied.tests, file);

    // A folder's name may tell as much as its files.
    const ScratchFolder kept;
    copy_case_files(copied.tests, visible, kept.path() / "cases");
    fs::remove_all(data_folder_of(copied.tests));
    copy_case_files(kept.path() / "cases", visible, copied.tests);
    return points;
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
    for (const fs::path& header : headers_used_by(source))
        copy_into_place(header, folder / header.filename());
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
    if (has_cases(exercise))
        copy_case_files(exercise.tests, read_cases(exercise.tests), copied.tests);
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

int remove_hidden_tests(const Exercise& copied, const std::set<std::string>& names) {
    if (has_cases(copied)) return remove_cases(copied, names);
    if (names.empty()) return 0;
    std::string source = read_file(copied.tests);
    const std::vector<TestText> tests = tests_in(source);
    int points = 0;
    for (auto test = tests.rbegin(); test != tests.rend(); ++test) {
        if (!names.contains(test->name)) continue;
        source.erase(test->start, test->end - test->start);
        if (const auto tag = Pattern(R"(\[points=(\d{1,6})\])").first_in(test->tags))
            points += std::stoi(std::string(tag->at(1)));
    }
    require_points_left(copied, points);
    // What only those tests used must not stop a build.
    replace_file(copied.tests,
                 "#pragma GCC diagnostic ignored \"-Wunused-function\"\n"
                 "#pragma GCC diagnostic ignored \"-Wunused-variable\"\n" +
                     source);
    return points;
}

void hand_out_entry(const Exercise& original, const Exercise& copied) {
    const fs::path lab = copied.starter.parent_path();
    toml::table heading = toml::parse(read_file(original.starter.parent_path() / "lab.toml"));
    const toml::array* entries = heading["exercise"].as_array();
    if (entries == nullptr)
        throw UsageError("this is a handout. Pack from the workbook and the labs that made it.");
    toml::table file{{"format", 1}};
    for (int place = 1; const toml::node& node : *entries) {
        toml::table entry = *node.as_table();
        entry.insert_or_assign("points", copied.points);
        if (entry["name"] == copied.name) {
            file.insert("place", place);
            file.insert("exercise", entry);
        }
        ++place;
    }
    if (const auto& setting = copied.setting) {
        file.insert("assignment", toml::table{{"title", setting->assignment},
                                              {"due", setting->deadline},
                                              {"marks", setting->marks},
                                              {"total", setting->assignment_marks}});
    }
    write_toml(lab / handed_out_folder / (copied.name + ".toml"), file);
    heading.erase("exercise");
    write_toml(lab / "lab.toml", heading);
}

void require_hidden_tests(const Task& task) {
    std::vector<std::string> names;
    if (has_cases(task.exercise)) {
        for (const Case& one : read_cases(task.exercise.tests)) names.push_back(one.title);
    } else {
        for (const TestText& test : tests_in(read_file(task.exercise.tests)))
            names.push_back(test.name);
    }
    for (const std::string& name : task.hidden_tests) {
        if (std::ranges::count(names, name) != 0) continue;
        throw UsageError(fmt::format("{} has no test named {:?} to hide.{}",
                                     task.exercise.tests.string(), name, suggestion(name, names)));
    }
}

}  // namespace cudalab::grading
