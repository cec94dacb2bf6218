#include "watch/jobs.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <sstream>

#include "base/errors.hpp"
#include "base/fork.hpp"
#include "course/explanations.hpp"
#include "report/terminal.hpp"

namespace cudalab::watch {
namespace {

Command own_command(const Course& course, const fs::path& program, std::vector<std::string> words) {
    words.insert(words.begin(), {program, "--workspace", course.workspace.folder(), "--device",
                                 course.devices == Devices::cpu ? "cpu" : "auto"});
    return {words};
}

/// In a checkout that is only partly built, the launcher first builds the commands for programs.
fs::path program_with_tools(const Course& course) {
    const Installation& installation = course.installation;
    return fs::exists(installation.prefix() / "partial") ? installation.checkout() / "cudalab"
                                                         : course.program;
}

}  // namespace

// Only the answer can hold a zero byte, and it comes last.
std::string Verdict::packed() const {
    return static_cast<char>(outcome) + report + '\0' + explanation + '\0' + answer;
}

Verdict Verdict::unpacked(const std::string& text) {
    std::istringstream stream(text);
    Verdict verdict{static_cast<Outcome>(stream.get())};
    std::getline(stream, verdict.report, '\0');
    std::getline(stream, verdict.explanation, '\0');
    verdict.answer.assign(std::istreambuf_iterator<char>(stream), {});
    return verdict;
}

Verdict check_answer(const Course& course, const Exercise& exercise) {
    const Checker checker(course.installation, course.devices);
    const CheckResult result =
        checker.check(exercise, course.workspace.answer(exercise), {.times = true});
    Verdict verdict{.report = report::full_report(result, course.style),
                    .answer = result.answer.text};
    if (result.passed()) verdict.outcome = Verdict::passed;
    if (result.failed()) verdict.outcome = Verdict::failed;
    if (const std::string topic = topic_for(result); !topic.empty())
        verdict.explanation = run(own_command(course, course.program, {"explain", topic})).output;
    return verdict;
}

fs::path draw_picture(const Course& course, const Exercise& exercise) {
    fs::path page = course.workspace.state_folder() / "pictures" / (exercise.name + ".html");
    fs::create_directories(page.parent_path());
    fs::remove(page);
    const Finished finished = run(
        own_command(course, program_with_tools(course), {"view", exercise.name, "--out", page}));
    if (!fs::exists(page)) throw ToolError(finished.errors + finished.output + "\n");
    return page;
}

bool run_debugger(const Course& course, const Exercise& exercise) {
    Command command = own_command(course, program_with_tools(course), {"debug", exercise.name});
    std::vector<char*> words;
    words.reserve(command.words.size() + 1);
    for (std::string& word : command.words) words.push_back(word.data());
    words.push_back(nullptr);
    // Ctrl-C is for the debugger.
    const auto usual = std::signal(SIGINT, SIG_IGN);
    const pid_t debugger = fork_child(SIGTERM);
    if (debugger == 0) {
        std::signal(SIGINT, SIG_DFL);
        execv(words[0], words.data());
        _exit(1);
    }
    int status = 1;
    while (waitpid(debugger, &status, 0) < 0 && errno == EINTR) {
    }
    std::signal(SIGINT, usual);
    return status == 0;
}

bool open_in_browser(const fs::path& page) {
    constexpr const char* script = R"(
        exec </dev/null >/dev/null 2>&1
        for opener in "$BROWSER" xdg-open wslview; do
            command -v "$opener" && exec setsid --fork "$opener" "$0"
        done
        exit 1)";
    // run() would wait for the browser as well.
    const pid_t shell = fork_child();
    if (shell == 0) {
        execl("/bin/sh", "sh", "-c", script, page.c_str(), nullptr);
        _exit(1);
    }
    int status = 1;
    return waitpid(shell, &status, 0) == shell && status == 0;
}

}  // namespace cudalab::watch
