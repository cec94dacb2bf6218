// One class that uses every feature of an assignment at once, from the import to the upload.
#include <nlohmann/json.hpp>

#include "grading/classroom.hpp"
#include "grading/intake/item.hpp"
#include "grading/outputs/zip.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

/// Berlin's clocks go forward in the night after the deadline.
constexpr const char* course_assignment = R"(format = 1
title = "Week 6"
labs = "labs"
time_zone = "Europe/Berlin"
deadline = 2027-03-27T17:00:00
late = { per_day = 10, grace_minutes = 15 }

[[exercise]]
name = "tiled_matmul"
weight = 10
speed_percent = 40
thresholds = [{ times_budget = 2, percent = 75 }, { times_budget = 5, percent = 25 }]

[[exercise]]
name = "vector_add"
weight = 10

[[staff]]
name = "report"
weight = 5
)";

/// Only the case named 2 fills its blocks exactly.
constexpr const char* course_cases = R"(format = 1
arguments = ["data/{case}/input0.raw", "data/{case}/input1.raw", "sum.raw"]
output = "sum.raw"
expected = "data/{case}/output.raw"
tolerance.relative = 1e-5
case = [{ name = "2", points = 3 }, { name = "3", points = 7, hidden = true }]
)";

/// Students A to G, who are Moodle's participants 201 to 207.
struct WholeCourse : Classroom {
    WholeCourse() {
        const fs::path old = installation().labs() / "template/mp1";
        succeeds({program, "--labs", "labs", "new", "vector_add", "--lab", "mp1", "--import", old,
                  "--starter", "template.cu", "--solution", "solution.cu", "--run",
                  "./template data/{case}/input0.raw data/{case}/input1.raw sum.raw", "--output",
                  "sum.raw", "--expected", "data/{case}/output.raw"});
        replace_file(home / "labs/mp1/tests/vector_add.cases.toml", course_cases);
        replace_file(home / "week.toml", course_assignment);
        replace_file(home / "groups.csv", "group,student\npair,201\npair,202\n");
        hand_in_work(read_file(old / "solution.cu"));
        write_worksheet();
    }

    void hand_in_work(const std::string& adds) const {
        const Exercise& matmul = catalogue().exercise("tiled_matmul");
        const std::string tiled = read_file(matmul.solution);
        const std::string constant = "constexpr int tile_size = 16;";
        replace_file(home / "work/tile.cuh", constant + "\n");
        replace_file(home / "work/tiled_matmul.cu",
                     replaced(tiled, constant, "#include \"tile.cuh\""));
        replace_file(home / "work/template.cu", adds);
        fs::create_directories(folder_of('A'));
        succeeds({"tar", "-czf", folder_of('A') / "work.tar.gz", "work"});

        // One edge guard is missing from each.
        replace_file(folder_of('C') / "tiled_matmul.cu", replaced(tiled, " && start + x < k", ""));
        replace_file(folder_of('C') / "template.cu", replaced(adds, "if (i < n) ", ""));

        // The second version is right, but only `a` goes through a tile.
        replace_file(folder_of('D') / "tiled_matmul.cu", "__global__ void matmul() { draft }\n");
        replace_file(
            folder_of('D') / "tiled_matmul_v2.cu",
            replaced(replaced(tiled, "b_tile[y][x] =", "//"), "sum += a_tile[y][i] * b_tile[i][x]",
                     "if (start + i < k && column < n) sum += a_tile[y][i] * b[(start + i) * n + "
                     "column]"));
        replace_file(folder_of('E') / "tiled_matmul.cu", read_file(matmul.starter));
        // It is fast, and right only for small matrices of whole tiles.
        replace_file(folder_of('F') / "tiled_matmul.cu",
                     replaced(tiled, "if (row < m && column < n)", "if (row < 32)"));
        for (const char student : {'D', 'E', 'F'})
            replace_file(folder_of(student) / "template.cu", adds);
    }

    void write_worksheet() const {
        const std::map<char, std::string> late{{'C', "10 mins late,2027-03-27 17:10"},
                                               {'D', "23 hours 30 mins late,2027-03-28 17:30"}};
        std::string sheet =
            "Identifier,Full name,Email address,Status,Last modified (submission),Grade,"
            "Maximum Grade,Feedback comments\n";
        for (char student = 'A'; student <= 'G'; ++student) {
            const std::string status = !fs::exists(folder_of(student)) ? "No submission,-"
                                       : late.contains(student) ? "Submitted - " + late.at(student)
                                                                : "Submitted,2027-03-27 16:00";
            sheet += fmt::format("Participant {0},Student {1},login-{1}@example.test,{2},,100,\n",
                                 id_of(student), student, status);
        }
        replace_file(home / "worksheet.csv", sheet);
    }

    static int id_of(char student) { return 201 + student - 'A'; }

    fs::path folder_of(char student) const {
        return submissions /
               fmt::format("Student {}_{}_assignsubmission_file", student, id_of(student));
    }

    void succeeds(const Words& words) const {
        const Finished finished = run({words, home});
        INFO(finished.output << finished.errors);
        REQUIRE(finished.status == 0);
    }

    std::string grade_course(Words more = {}, int status = 0) const {
        more.insert(more.end(), {"--assignment", home / "week.toml", "--gradebook",
                                 home / "worksheet.csv", "--groups", home / "groups.csv"});
        return grade(more, status);
    }

    /// One column of a sheet that grading wrote, from A on, as "A=8 B=".
    std::string column(const std::string& heading, const char* file = "grades.csv") const {
        const grading::Sheet sheet(out / file);
        const std::size_t at = sheet.rows().front().columns_named(heading).at(0);
        std::map<char, std::string> cells;
        for (const grading::Row& row : sheet.rows()) {
            const std::string& name = row[row[0].starts_with("Participant") ? 1 : 0];
            if (name.starts_with("Student ")) cells[name.back()] = row[at];
        }
        std::string text;
        for (const auto& [student, cell] : cells) text += fmt::format(" {}={}", student, cell);
        return text.substr(1);
    }

    /// By the id of the participant whom Moodle would give it to.
    std::map<std::string, std::string> uploaded_pages() const {
        std::map<std::string, std::string> pages;
        for (const grading::Item& folder :
             grading::Item(out / "feedback-upload.zip").opened(100).children()) {
            const std::string path = folder.path();
            pages[path.substr(path.rfind("Participant_") + 12, 3)] =
                folder.children().at(0).read(1 << 20);
        }
        return pages;
    }

    void change_assignment(const std::string& from, const std::string& to) const {
        replace_file(home / "week.toml", replaced(course_assignment, from, to));
    }

    const fs::path home = scratch.path();
};

}  // namespace

// Without the cluster that with-slurm starts, its first grading runs on this machine too.
TEST_CASE_METHOD(WholeCourse, "a class with every feature gets exactly the marks expected",
                 "[slurm]") {
    const char* cluster = std::getenv("SLURM_CONF");
    const bool has_cluster =
        cluster != nullptr && fs::exists(fs::path(cluster).replace_filename("munge.key"));
    grade_course(has_cluster ? Words{"--slurm", "--tasks", "2"} : Words{});
    CHECK(fs::exists(out / ".cudalab/slurm") == has_cluster);
    CHECK(column("tiled_matmul:correctness") == "A=6 B=6 C=4 D= E=0 F=2");
    CHECK(column("tiled_matmul:speed") == "A=4 B=4 C=4 D= E=0 F=0");
    CHECK(column("vector_add") == "A=10 B=10 C=3 D=10 E=10 F=10");
    CHECK(column("penalty_percent") == "A=0 B=0 C=0 D=20 E=0 F=0");
    CHECK(column("status") == "A=pending B=pending C=pending D=not graded E=pending F=pending");
    CHECK(column("Grade", "gradebook-filled.csv") == "A= B= C= D= E= F= G=");

    // Staff mark all the reports but one, and settle the rest.
    replace_file(out / "staff-marks.csv",
                 "id,report,report_comment\npair,4,\n203,2,Too <b>short</b>\n204,3,\n206,0,\n");
    replace_file(out / "adjustments.csv",
                 "student,exercise,mark,subtract,scale,extra_credit,file,reason,# by\n"
                 "login-A@example.test,,,,,1,,found a typo,x\n"
                 "203.0,tiled_matmul,,1,,,,no comments,x\n"
                 "Student D,tiled_matmul,,,,,tiled_matmul_v2.cu,as you asked,x\n"
                 "206,,,,50%,,,second attempt,x\n"
                 "207,,12,,,,,shown in person,x\n");
    CHECK_THAT(grade_course(), ContainsSubstring("1 answer tested"));
    CHECK(column("tiled_matmul") == "A=10 B=10 C=7 D=7 E=0 F=2 G=0");
    CHECK(column("score") == "A=25 B=24 C=12 D=16 E= F=6 G=12");
    CHECK(column("Grade", "gradebook-filled.csv") == "A=100 B=96 C=48 D=64 E= F=24 G=48");
    CHECK_THAT(column("Feedback comments", "gradebook-filled.csv"),
               ContainsSubstring("12 of 25 (tiled_matmul: 7 of 10, vector_add: 3 of 10, report: 2 "
                                 "of 5)"));
    CHECK_THAT(read_file(out / "review.csv"), ContainsSubstring("no total for Student E."));

    const auto results = nlohmann::json::parse(read_file(out / "results.json"));
    const std::map<std::string, std::string> pages = uploaded_pages();
    const Marks totals = marks();
    for (const nlohmann::json& student : results.at("students")) {
        const std::string name = student.at("student");
        const std::string& total = totals.at(name);
        CAPTURE(name);
        CHECK(student.at("score") == nlohmann::json::parse(total.empty() ? "null" : total));
        CHECK_THAT(pages.at(student.at("id")),
                   ContainsSubstring(name) &&
                       ContainsSubstring(total.empty() ? "Pending" : ">" + total + " / 25") &&
                       !ContainsSubstring("data/3"));
    }
    CHECK_THAT(pages.at("203"), ContainsSubstring("within the grace period") &&
                                    ContainsSubstring("Too &lt;b&gt;short"));
    CHECK_THAT(pages.at("204"), ContainsSubstring("4.5 times the budget, which earns 25%"));
    // One each for the pair, C, D, F and the public solution.
    CHECK(std::distance(fs::directory_iterator(out / "similarity/tiled_matmul/answers"), {}) == 5);
    for (const nlohmann::json& group : results.at("copying"))
        CHECK(group.at("ids") != nlohmann::json{"201", "202"});

    // New thresholds need no testing, and must still be beyond the starter.
    change_assignment("percent = 25", "percent = 50");
    CHECK_THAT(grade_course(), ContainsSubstring("0 answers tested") &&
                                   ContainsSubstring("16 → 16.8 (tiled_matmul: different rules"));
    change_assignment("times_budget = 5", "times_budget = 8");
    CHECK_THAT(grade_course({}, 2), ContainsSubstring("the starter of tiled_matmul would earn"));
    replace_file(home / "week.toml", course_assignment);

    grade_course({"--student", "205", "--oral"});
    CHECK_THAT(read_file(out / "replay/oral/Student-E-205.html"), ContainsSubstring("<h2>1. "));

    succeeds({program, "pack", "handout", "--assignment", "week.toml", "--out", "handout"});
    CHECK_THAT(read_file(home / "handout/assignments/Week-6.md"),
               ContainsSubstring("Marks: 25") && ContainsSubstring("Grace period: 15 min") &&
                   ContainsSubstring("40% is for speed") &&
                   ContainsSubstring("25% within 5 times"));

    // An autograder gives D what the tests and the clock gave here: 17, less 20%.
    succeeds({program, "pack", "gradescope", "--assignment", "week.toml", "--out", "autograder"});
    fs::rename(folder_of('D') / "tiled_matmul_v2.cu", folder_of('D') / "tiled_matmul.cu");
    replace_file(home / "metadata.json", R"({"created_at": "2027-03-28T17:30:00+02:00"})");
    const fs::path packed = home / "autograder/workbook";
    succeeds({"env", "TZDIR=" + (packed / "zoneinfo").string(), program, "--labs",
              packed / "course-labs", "autograde", "gradescope", folder_of('D'), "--package",
              packed, "--metadata", "metadata.json", "--results", "gradescope.json"});
    const auto on_gradescope = nlohmann::json::parse(read_file(home / "gradescope.json"));
    CHECK(on_gradescope.at("score") == 13.6);
    CHECK_THAT(on_gradescope.dump(), ContainsSubstring("PENDING: staff mark report"));
}

TEST_CASE_METHOD(Classroom, "a rubric leaves part marks for an answer that drops only the tail") {
    const fs::path assignment = scratch.path() / "week.toml";
    replace_file(assignment,
                 "format = 1\n[[exercise]]\nname = 'coalesce'\nweight = 10\nspeed_percent = 40\n");
    replace_file(submissions / "a/coalesce.cu",
                 replaced(read_file(catalogue().exercise("coalesce").solution), "i < n;",
                          "i < n / threads * threads;"));
    grade({"--assignment", assignment});
    CHECK(marks("coalesce:correctness").at("a") == "3");
    CHECK(marks("coalesce:speed").at("a") == "4");
}
