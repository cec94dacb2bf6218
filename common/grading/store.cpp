#include "grading/store.hpp"

#include <fmt/format.h>
#include <sys/file.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "course/answer.hpp"

namespace cudalab::grading {
namespace {

using Json = nlohmann::json;

constexpr int store_format = 1;
constexpr auto status_names =
    std::to_array<std::string_view>({"passed", "failed", "skipped", "not-judged"});

void write(const fs::path& file, Json json) {
    json["format"] = store_format;
    replace_file(file, json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n");
}

/// Hands a file's JSON to `use`, unless there is no such file.
void read(const fs::path& file, const std::function<void(const Json&)>& use) try {
    if (!fs::exists(file)) return;
    const Json json = Json::parse(read_file(file));
    if (json.at("format") != store_format) {
        throw UsageError(fmt::format("{} has format {}, which needs another release of cudalab.",
                                     file.string(), json.at("format").dump()));
    }
    use(json);
} catch (const Json::exception& error) {
    throw UsageError(fmt::format("{} is damaged ({}). Restore it, or grade into a new folder.",
                                 file.string(), error.what()));
}

template <typename Enum>
Enum named(const auto& names, const Json& name) {
    const auto found = std::ranges::find(names, name.get<std::string>());
    if (found == names.end()) throw UsageError("a stored result has the state " + name.dump());
    return static_cast<Enum>(found - names.begin());
}

Json json_of(Score score) {
    return score ? Json(*score) : Json();
}

Score score_of(const Json& json) {
    return json.is_null() ? Score() : json.get<double>();
}

Json json_of(const Provenance& tools) {
    return {{"workbook", tools.workbook},
            {"nvcc", tools.nvcc},
            {"isolation", tools.isolation},
            {"gpu", tools.gpu}};
}

Provenance provenance_of(const Json& json) {
    return {json.at("workbook"), json.at("nvcc"), json.at("isolation"), json.at("gpu")};
}

Json json_of(const TestMark& test) {
    return {{"name", test.name},
            {"status", status_names.at(static_cast<int>(test.status))},
            {"points", test.points},
            {"hidden", test.hidden},
            {"call", test.call},
            {"message", test.message},
            {"kind", test.kind},
            {"line", test.line},
            {"source", test.source},
            {"nothing_ran", test.nothing_ran},
            {"file", test.file},
            {"is_about_speed", test.is_about_speed},
            {"times_budget", json_of(test.times_budget)}};
}

TestMark test_of(const Json& json) {
    return {json.at("name"),
            named<worker::Status>(status_names, json.at("status")),
            json.at("points"),
            json.at("hidden"),
            json.at("call"),
            json.at("message"),
            json.at("kind"),
            json.at("line"),
            json.at("source"),
            json.value("nothing_ran", false),
            json.value("file", ""),
            json.value("is_about_speed", false),
            score_of(json.value("times_budget", Json()))};
}

Json json_of(const Rubric& rubric) {
    Json thresholds = Json::array();
    for (const auto& [times_budget, percent] : rubric.thresholds)
        thresholds.push_back({{"times_budget", times_budget}, {"percent", percent}});
    return {{"speed_percent", rubric.speed_percent},
            {"speed_needs_percent", rubric.speed_needs_percent},
            {"thresholds", thresholds}};
}

Rubric rubric_of(const Json& json) {
    Rubric rubric{json.at("speed_percent"), json.at("speed_needs_percent")};
    for (const Json& threshold : json.at("thresholds"))
        rubric.thresholds.push_back({threshold.at("times_budget"), threshold.at("percent")});
    return rubric;
}

Json json_of(const StaffMark& mark) {
    Json json{{"name", mark.name}, {"score", json_of(mark.score)}, {"max_score", mark.max_score}};
    if (const auto& entry = mark.entry) {
        json["entry"] = {{"mark", entry->mark},
                         {"comment", entry->comment},
                         {"out_of", entry->out_of},
                         {"files", entry->files}};
    }
    return json;
}

StaffMark staff_mark_of(const Json& json) {
    StaffMark mark{json.at("name"), score_of(json.at("score")), json.at("max_score")};
    if (const auto entry = json.find("entry"); entry != json.end()) {
        mark.entry = StaffEntry{entry->at("mark"), entry->at("comment"), entry->at("out_of"),
                                entry->at("files")};
    }
    return mark;
}

Json json_of(const StudentMarks& marks) {
    Json exercises = Json::array();
    for (const ExerciseMark& mark : marks.exercises) {
        exercises.push_back({{"name", mark.exercise},
                             {"score", json_of(mark.score)},
                             {"max_score", mark.max_score},
                             {"sha256", mark.sha256},
                             {"made_with", json_of(mark.made_with)}});
        if (mark.rubric) exercises.back()["rubric"] = json_of(*mark.rubric);
    }
    Json staff = Json::array();
    for (const StaffMark& mark : marks.staff) staff.push_back(json_of(mark));
    return {{"name", marks.student.name},
            {"id", marks.student.id},
            {"score", json_of(marks.score)},
            {"penalty", marks.penalty},
            {"adjustments", marks.adjustments},
            {"exercises", exercises},
            {"staff", staff},
            {"files", marks.files},
            {"adjusted_files", marks.adjusted_files},
            {"adjusted_maxima", marks.adjusted_maxima}};
}

StudentMarks marks_of(const Json& json) {
    StudentMarks marks{.student = {json.at("name"), json.at("id")},
                       .penalty = json.at("penalty"),
                       .score = score_of(json.at("score")),
                       .adjustments = json.at("adjustments")};
    for (const Json& mark : json.at("exercises")) {
        marks.exercises.push_back({.exercise = mark.at("name"),
                                   .score = score_of(mark.at("score")),
                                   .max_score = mark.at("max_score"),
                                   .sha256 = mark.at("sha256"),
                                   .made_with = provenance_of(mark.at("made_with"))});
        if (mark.contains("rubric")) marks.exercises.back().rubric = rubric_of(mark.at("rubric"));
    }
    for (const Json& mark : json.value("staff", Json::array()))
        marks.staff.push_back(staff_mark_of(mark));
    // Where these two are absent, the answers' hashes say what the adjustments were made for.
    for (const ExerciseMark& mark : marks.exercises) marks.files[mark.exercise] = mark.sha256 + "/";
    for (const std::string& sentence : marks.adjustments)
        marks.adjusted_files[sentence] = marks.files;
    marks.files = json.value("files", marks.files);
    marks.adjusted_files = json.value("adjusted_files", marks.adjusted_files);
    marks.adjusted_maxima = json.value("adjusted_maxima", marks.adjusted_maxima);
    return marks;
}

}  // namespace

Store::Store(const fs::path& folder) : folder_(fs::absolute(folder)) {
    std::error_code error;
    if (fs::create_directories(folder_, error))
        fs::permissions(folder_, fs::perms::owner_all, error);
    if (error)
        throw UsageError(fmt::format("cannot create {}: {}", folder.string(), error.message()));
}

void Store::lock(const std::function<void()>& on_wait) {
    std::FILE* file = std::fopen((folder_ / "lock").c_str(), "ae");
    if (file == nullptr) {
        throw UsageError(
            fmt::format("cannot write in {}: {}", folder_.string(), std::strerror(errno)));
    }
    lock_.reset(file, &std::fclose);
    if (flock(fileno(file), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
    on_wait();
    flock(fileno(file), LOCK_EX);
}

std::string Store::secret() const {
    std::string secret;
    read(folder_ / "seed.json", [&](const Json& json) { secret = json.at("seed"); });
    return secret;
}

void Store::save_secret(const std::string& secret) const {
    Json saved{{"seed", secret}, {"earlier", Json::array()}};
    read(folder_ / "seed.json", [&](const Json& old) {
        saved["earlier"] = old.value("earlier", Json::array());
        if (old.at("seed") != secret) saved["earlier"].push_back(old.at("seed"));
    });
    write(folder_ / "seed.json", saved);
}

fs::path Store::answer(const Exercise& exercise, const std::string& sha256) const {
    return folder_ / "answers" / (exercise.is_folder() ? sha256 : sha256 + ".cu");
}

void Store::keep_answer(const Exercise& exercise, ExerciseMark& mark) const {
    const Texts texts = read_answer(exercise, mark.file).texts();
    mark.file = answer(exercise, mark.sha256);
    const Answer kept = read_answer(exercise, mark.file);
    if (!kept.problem.empty() || kept.texts() != texts) write_answer(exercise, texts, mark.file);
}

fs::path Store::verdict_file(const std::string& key) const {
    return folder_ / "verdicts" / (key + ".json");
}

bool Store::has_verdict(const std::string& key) const {
    return fs::exists(verdict_file(key));
}

bool Store::load_verdict(const std::string& key, ExerciseMark& mark) const try {
    std::optional<ExerciseMark> loaded;
    read(verdict_file(key), [&](const Json& json) {
        loaded = mark;
        loaded->state = named<State>(state_names, json.at("state"));
        loaded->reason = json.at("reason");
        loaded->detail = json.at("detail");
        loaded->made_with = provenance_of(json.at("made_with"));
        for (const Json& test : json.at("tests")) loaded->tests.push_back(test_of(test));
    });
    if (loaded) mark = *loaded;
    return loaded.has_value();
} catch (const UsageError&) {
    // A verdict can always be reached again.
    return false;
}

void Store::save_verdict(const std::string& key, const ExerciseMark& mark) const {
    Json tests = Json::array();
    for (const TestMark& test : mark.tests) tests.push_back(json_of(test));
    write(verdict_file(key), {{"exercise", mark.exercise},
                              {"sha256", mark.sha256},
                              {"state", name_of(mark.state)},
                              {"reason", mark.reason},
                              {"detail", mark.detail},
                              {"made_with", json_of(mark.made_with)},
                              {"tests", tests}});
}

void Store::forget_verdict(const std::string& key) const {
    fs::remove(verdict_file(key));
}

std::vector<StudentMarks> Store::last_marks() const {
    std::vector<StudentMarks> students;
    read(folder_ / "marks.json", [&](const Json& json) {
        for (const Json& marks : json.at("students")) students.push_back(marks_of(marks));
    });
    return students;
}

bool Store::had_groups() const {
    bool had = false;
    read(folder_ / "marks.json", [&](const Json& json) { had = json.value("groups", false); });
    return had;
}

void Store::save_marks(const std::vector<StudentMarks>& students, bool has_groups) const {
    Json all = Json::array();
    for (const StudentMarks& marks : students) all.push_back(json_of(marks));
    Json json;
    json["groups"] = has_groups;
    json["students"] = std::move(all);
    write(folder_ / "marks.json", std::move(json));
}

std::vector<Work> Store::plan() const {
    std::vector<Work> plan;
    read(folder_ / "plan.json", [&](const Json& json) {
        for (const Json& work : json.at("work"))
            plan.push_back({work.at("exercise"), work.at("sha256"), work.at("key")});
    });
    return plan;
}

void Store::save_plan(const std::vector<Work>& plan) const {
    Json all = Json::array();
    for (const Work& work : plan)
        all.push_back({{"exercise", work.exercise}, {"sha256", work.sha256}, {"key", work.key}});
    write(folder_ / "plan.json", {{"work", all}});
}

}  // namespace cudalab::grading
