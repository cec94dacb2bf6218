#include "debugger/terminal.hpp"

#include <fmt/format.h>
#include <histedit.h>

#include <clocale>
#include <csignal>
#include <iostream>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "debugger/console.hpp"

namespace cudalab::debugger {
namespace {

constexpr const char* prompt = "(cudalab) ";

// Global, because a signal handler and libedit's callbacks need them.
int interrupt_socket = -1;
Console* completing_console = nullptr;

unsigned char complete_word(EditLine* editor, int /*key*/) try {
    const LineInfo& line = *el_line(editor);
    const std::string typed(line.buffer, line.cursor);
    const std::size_t start = typed.find_last_of(" []()+*/&<>=!,") + 1;
    const std::vector<std::string> names =
        completing_console->completions(typed.substr(start), start == 0);
    if (names.empty()) return CC_ERROR;
    std::string common = names[0];
    for (const std::string& name : names)
        common.erase(std::ranges::mismatch(common, name).in1, common.end());
    if (names.size() == 1 && start == 0) common += ' ';
    el_insertstr(editor, common.c_str() + (typed.size() - start));
    return CC_REFRESH;
} catch (const std::exception&) {
    return CC_ERROR;
}

class LineEditor {
public:
    explicit LineEditor(Console& console) {
        constexpr int remembered_lines = 1000;
        completing_console = &console;
        HistEvent event{};
        history(history_.get(), &event, H_SETSIZE, remembered_lines);
        history(history_.get(), &event, H_SETUNIQUE, 1);
        el_set(editor_.get(), EL_HIST, history, history_.get());
        el_set(editor_.get(), EL_EDITOR, "emacs");
        el_set(editor_.get(), EL_SIGNAL, 1);
        el_set(editor_.get(), EL_PROMPT, +[](EditLine* /*editor*/) { return prompt; });
        el_set(editor_.get(), EL_ADDFN, "complete", "Complete a name", complete_word);
        el_set(editor_.get(), EL_BIND, "^I", "complete", nullptr);
        el_set(editor_.get(), EL_BIND, "^L", "ed-clear-screen", nullptr);
    }

    /// Nothing at the end of input. Ctrl-C starts the line again.
    std::optional<std::string> read() {
        int count = 0;
        const char* text = nullptr;
        while ((text = el_gets(editor_.get(), &count)) == nullptr) {
            const bool was_interrupted = count < 0 && errno == EINTR;
            std::putchar('\n');
            if (!was_interrupted) return std::nullopt;
            el_reset(editor_.get());
        }
        std::string line = trimmed(text);
        HistEvent event{};
        if (!line.empty()) history(history_.get(), &event, H_ENTER, line.c_str());
        return line;
    }

private:
    std::unique_ptr<History, void (*)(History*)> history_{history_init(), history_end};
    std::unique_ptr<EditLine, void (*)(EditLine*)> editor_{
        el_init("cudalab", stdin, stdout, stderr), el_end};
};

std::optional<std::string> next_line_of_script() {
    for (std::string line; std::getline(std::cin, line);) {
        line = trimmed(line);
        if (!line.empty() && !line.starts_with('#')) return line;
    }
    return std::nullopt;
}

}  // namespace

void debug_in_terminal(Subject subject, const report::Style& style) {
    const Channel interrupts;
    const auto take_interrupts = [&] {
        std::array<char, 64> presses;
        return recv(interrupts.ours(), presses.data(), presses.size(), MSG_DONTWAIT) > 0;
    };
    bool is_mid_line = false;
    const auto write = [&](std::string_view text) {
        std::fwrite(text.data(), 1, text.size(), stdout);
        std::fflush(stdout);
        if (!text.empty()) is_mid_line = !text.ends_with('\n');
    };
    const auto say = [&](const std::string& text) { write(is_mid_line ? "\n" + text : text); };

    say(subject.introduction +
        "Host code is not stepped. Type `run` to stop at the first mistake, or `help`.\n");
    Session session(std::move(subject), {say, write, interrupts.ours(), take_interrupts});
    Console console(session, style);
    std::optional<LineEditor> editor;
    if (isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0) {
        std::setlocale(LC_CTYPE, "");
        interrupt_socket = interrupts.theirs();
        struct sigaction action{};
        action.sa_handler = [](int) { send(interrupt_socket, "!", 1, MSG_DONTWAIT); };
        sigaction(SIGINT, &action, nullptr);
        editor.emplace(console);
    }

    std::string to_repeat;
    while (std::optional<std::string> line = editor ? editor->read() : next_line_of_script()) {
        if (!editor) say(prompt + report::printable(*line) + "\n");
        if (line->empty()) line = to_repeat;
        to_repeat.clear();
        take_interrupts();
        try {
            const Console::Outcome outcome = console.execute(*line);
            say(outcome.text);
            if (outcome.quits || std::ferror(stdout) != 0) return;
            if (outcome.repeats) to_repeat = *line;
        } catch (const UsageError& error) {
            say(report::wrapped(error.what(), ""));
        } catch (const Interrupted&) {
            say("Interrupted. The focus has not moved.\n");
        }
    }
}

}  // namespace cudalab::debugger
