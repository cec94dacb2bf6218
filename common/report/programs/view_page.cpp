#include "report/programs/view_page.hpp"

#include <fmt/format.h>

#include "report/html.hpp"
#include "report/json_parts.hpp"
#include "report/programs/profile_report.hpp"
#include "report/programs/program_report.hpp"
#include "report/terminal.hpp"

namespace cudalab::worker {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Judgement::Example, index, actual, expected)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_ONLY_SERIALIZE(Judgement, array, size, row_length, wrong,
                                                  examples)
}  // namespace cudalab::worker

namespace cudalab::report {
namespace {

constexpr std::string_view page_template =
#include "view.html.inc"
    ;
constexpr std::string_view style_sheet =
#include "view.css.inc"
    ;
// The script is in four parts, since compilers need not take a literal of more than 64 KiB.
constexpr std::string_view toolkit_script =
#include "toolkit.js.inc"
    ;
constexpr std::string_view elements_script =
#include "elements.js.inc"
    ;
constexpr std::string_view lines_script =
#include "lines.js.inc"
    ;
constexpr std::string_view views_script =
#include "views.js.inc"
    ;

/// JSON that cannot end the element that it is in. It has a `<` only within its strings.
std::string embeddable(std::string_view json) {
    std::string safe;
    for (const char c : json) safe += c == '<' ? "\\u003c" : std::string(1, c);
    return safe;
}

Json failure_json(const worker::Failure& failure) {
    Json places = Json::array();
    for (const auto& [file, line] : failure.locations)
        places.push_back({{"file", shown(file)}, {"line", line}});
    return {{"message", failure.message}, {"locations", places}};
}

Json scene_finding(const sim::Finding& finding, const worker::Failure& failure) {
    Json json = failure_json(worker::failure_from(finding));
    json["id"] = finding.id;
    json["kind"] = name_of(finding.kind);
    json["severity"] = finding.severity == sim::Severity::error ? "error" : "warning";
    json["summary"] = finding.summary.text(finding.place());
    json["is_cause"] =
        failure.cause && failure.cause->id == finding.id && failure.cause->kind == finding.kind;
    return json;
}

/// @param name What nvcc was told that it is called.
Json source_json(const std::string& name, const fs::path& path, const std::string& text) {
    return {{"names", Json::array({name, shown(path)})},
            {"title", path.filename().string()},
            {"text", text}};
}

Json speed_json(const std::vector<sim::LaunchRecord>& launches,
                const std::vector<sim::Location>& lines, const sim::Card& card) {
    constexpr std::size_t most_kernels = 24;
    Json kernels = Json::array();
    for (const KernelProfile& kernel : kernel_profiles(launches, card)) {
        if (kernels.size() == most_kernels) break;
        const profile::Estimate& estimate = kernel.estimate;
        const sim::Shape& shape = kernel.launch->shape;
        const profile::Explanation why = profile::explain(estimate, *kernel.costs, shape, card);
        const profile::Roofline& roofline = estimate.roofline;
        const sim::Location& line = lines.at(estimate.costliest_line);
        Json parts = Json::array();
        for (std::size_t at = 0; at < profile::part_names.size(); ++at) {
            const double time = estimate.part_milliseconds[at];
            parts.push_back({{"name", profile::part_names[at]},
                             {"milliseconds", time},
                             {"text", profile::duration_text(time)}});
        }
        kernels.push_back({{"launch", kernel.name + shape.text()},
                           {"time", profile::duration_text(estimate.milliseconds)},
                           {"limiter", why.title},
                           {"sentence", why.sentence},
                           {"line", {{"file", shown(line.file)}, {"line", line.line}}},
                           {"occupancy", profile::occupancy_text(*kernel.costs, shape)},
                           {"grid", profile::grid_text(estimate, shape, card)},
                           {"parts", parts},
                           {"roofline_text", roofline_text(roofline)},
                           {"roofline",
                            {{"arithmetic", roofline.arithmetic},
                             {"peak_flops", roofline.peak_flops},
                             {"peak_bytes", roofline.peak_bytes},
                             {"flops", roofline.flops},
                             {"flops_per_byte", roofline.flops_per_byte}}}});
    }
    return {{"card", profile::card_text(card)}, {"kernels", kernels}};
}

const char* state_of(bool passed, bool failed) {
    return passed ? "passed" : failed ? "failed" : "unsure";
}

std::string page_of(const std::string& title, Json scene, const worker::Failure& failure,
                    const worker::Recording& recording) {
    scene["failure"] = failure_json(failure);
    scene["output"] = recording.output.substr(0, worker::Recording::output_limit);
    scene["output_is_cut"] = recording.output.size() > worker::Recording::output_limit;
    scene["judgements"] = recording.judgements;
    scene["findings"] = Json::array();
    for (const sim::Finding& finding : recording.findings)
        scene["findings"].push_back(scene_finding(finding, failure));
    return fmt::format(
        fmt::runtime(page_template), fmt::arg("title", html_escaped(title)),
        fmt::arg("base_style", base_style()), fmt::arg("style", style_sheet),
        fmt::arg("toolkit", toolkit_script), fmt::arg("elements", elements_script),
        fmt::arg("lines", lines_script), fmt::arg("views", views_script),
        fmt::arg("scene", embeddable(scene.dump(-1, ' ', false, Json::error_handler_t::replace))),
        fmt::arg("accesses", embeddable(recording.accesses)),
        fmt::arg("costs", embeddable(recording.costs)));
}

}  // namespace

std::string view_page(const CheckResult& result) {
    const Exercise& exercise = *result.exercise;
    const auto drawn = std::ranges::find_if(
        result.tests, [](const TestOutcome& test) { return !test.result.recording.call.empty(); });
    const TestOutcome none;
    const worker::TestResult& test = (drawn == result.tests.end() ? none : *drawn).result;
    const TestOutcome* problem = result.first_problem();
    const worker::TestResult& described = problem != nullptr ? problem->result : test;
    const worker::Failure failure = problem != nullptr ? described.failure : worker::Failure{};

    // The page opens with the first.
    SourceMap compiled = sources_of(exercise, result.answer, exercise.driver);
    Json sources = Json::array();
    for (const std::string& name : exercise.own_files()) {
        const SourceFile file = compiled.files.extract(name).mapped();
        sources.push_back(source_json(name, file.path, file.text));
    }
    for (const auto& [name, file] : compiled.files)
        sources.push_back(source_json(name, file.path, file.text));
    return page_of(
        exercise.name + ": " + exercise.title,
        {{"state", state_of(result.passed(), result.failed())},
         {"verdict", verdict_of(result)},
         {"test", described.name},
         {"call", test.recording.call},
         {"counts_traffic", test.recording.was_counted},
         {"speed", speed_json(test.recording.launches, test.recording.lines, *exercise.card)},
         {"sources", sources}},
        failure, test.recording);
}

std::string view_page(const ProgramResult& result, const sim::Card& card) {
    Json sources = Json::array();
    for (const auto& [name, file] : result.sources)
        sources.push_back(source_json(name, file.path, file.text));
    worker::Recording recording = result.recording;
    recording.findings = result.trace.findings;
    // Errors come first, and among those the cause.
    const auto cause = std::ranges::max_element(recording.findings, {}, &sim::Finding::severity);
    const worker::Failure failure = cause != recording.findings.end()
                                        ? worker::failure_from(*cause)
                                        : crash_of(result).value_or(worker::Failure{});
    return page_of(result.sources.front().second.path.filename(),
                   {{"state", state_of(result.passed(), result.failed())},
                    {"verdict", verdict_of(result)},
                    {"speed", speed_json(result.trace.launches, result.trace.lines, card)},
                    {"sources", sources}},
                   failure, recording);
}

bool is_view_page(std::string_view text) {
    constexpr std::size_t head_size = 256;
    return text.substr(0, head_size).find(R"(content="cudalab view")") != std::string_view::npos;
}

}  // namespace cudalab::report
