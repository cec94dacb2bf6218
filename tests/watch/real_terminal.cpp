#include "watch/real_terminal.hpp"

#include <sys/stat.h>

#include <fstream>
#include <sstream>
#include <thread>

namespace cudalab::testing {
namespace {

/// Empty if the process has gone.
std::string process_file(const fs::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

}  // namespace

RealTerminal::RealTerminal() {
    if (run({{"sh", "-c", "command -v tmux"}}).status != 0) SKIP("tmux is not installed");
    fs::create_directory(temporary);
    REQUIRE(cudalab({"list"}).status == 0);
    // In the foreground, since run() would wait for a daemon too.
    server_ = std::async(std::launch::async, [this] { tmux({"-f", "/dev/null", "-D"}); });
    wait_until([&] { return tmux({"display-message", "-p", "up"}) == "up\n"; });
    tmux({"new-session", "-d", "-x", "80", "-y", "24", "bash", "--norc"});
}

RealTerminal::~RealTerminal() {
    tmux({"kill-server"});
}

std::string RealTerminal::tmux(std::vector<std::string> words) const {
    words.insert(words.begin(), {"tmux", "-u", "-S", home / "socket"});
    return run({words,
                home,
                {{"LC_ALL", "C.UTF-8"},
                 {"NO_COLOR", ""},
                 {"HISTFILE", ""},
                 {"PROGRAM", program_path()},
                 {"CUDALAB_WORKSPACE", workspace}}})
        .output;
}

void RealTerminal::start(const std::string& arguments, const std::string& settings) const {
    tmux({"send-keys",
          "clear; stty -g >before; TMPDIR=$PWD/tmp STARTED_IN=$PWD " + settings +
              " \"$PROGRAM\" --device cpu " + arguments,
          "Enter"});
    wait_for("q quit");
}

void RealTerminal::require_given_back() const {
    const std::string modes = "#{alternate_on} #{cursor_flag} #{wrap_flag}";
    wait_until([&] { return tmux({"display-message", "-p", modes}) == "0 1 1\n"; });
    tmux({"send-keys", "stty -g | cmp - before; echo settings differ: $?.", "Enter"});
    wait_for("settings differ: 0.");
}

void RealTerminal::press(const std::string& keys) const {
    std::vector<std::string> words{"send-keys"};
    std::istringstream names(keys);
    for (std::string name; names >> name;) words.push_back(name);
    tmux(words);
}

void RealTerminal::wait_until(const std::function<bool()>& condition) const {
    using namespace std::chrono;
    for (const auto start = steady_clock::now(); !condition();) {
        if (steady_clock::now() - start > 100s)
            FAIL("It never happened. The screen:\n" << screen());
        std::this_thread::sleep_for(50ms);
    }
    SUCCEED();
}

std::string RealTerminal::wait_for(const std::string& text) const {
    INFO("Waiting for: " << text);
    std::string seen;
    wait_until([&] {
        // Twice the same, so that a screen which is half drawn is not returned.
        const std::string before = std::exchange(seen, screen());
        return seen == before && single_spaced(seen).find(text) != std::string::npos;
    });
    return seen;
}

std::map<int, std::string> RealTerminal::processes() const {
    std::map<int, std::string> found;
    for (const fs::path& process : fs::directory_iterator("/proc")) {
        if (std::isdigit(process.filename().string()[0]) == 0) continue;
        if (process_file(process / "environ").find("STARTED_IN=" + home.string()) !=
            std::string::npos)
            found[std::stoi(process.filename())] = single_spaced(process_file(process / "comm"));
    }
    return found;
}

void RealTerminal::wait_for_process(const std::string& name) const {
    wait_until([&] {
        return std::ranges::any_of(processes(),
                                   [&](const auto& each) { return each.second == name; });
    });
}

void RealTerminal::save_endless_compile(const std::string& exercise) const {
    const fs::path never_written = home / "pipe";
    mkfifo(never_written.c_str(), S_IRUSR);
    replace_file(answer(exercise), "#include \"" + never_written.string() + "\"\n");
    wait_for("Checking…");
    wait_for_process("cc1plus");
}

void RealTerminal::wait_until_nothing_is_left() const {
    wait_until([&] { return processes().empty(); });
    CHECK(fs::is_empty(temporary));
}

}  // namespace cudalab::testing
