// However watch mode or a check is stopped, nothing is left behind and nothing is lost.
#include <csignal>

#include "watch/real_terminal.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

/// Watch mode with one exercise done, in the middle of a check that would never end.
struct Checking : RealTerminal {
    Checking() {
        replace_file(answer("squares"), solution("squares"));
        start();
        wait_for("✓ squares");
        press("n");
        wait_for("✗ global_index");
        REQUIRE(processes().size() == 1);
        program = processes().begin()->first;
        save_endless_compile("global_index");
    }

    void require_nothing_left_or_lost() const {
        wait_until_nothing_is_left();
        CHECK(exercises({"list"})[0]["state"] == "done");
    }

    int program = 0;
};

}  // namespace

TEST_CASE_METHOD(Checking, "a save during a check cancels it") {
    replace_file(answer("global_index"), solution("global_index"));
    wait_for("✓ global_index");
    CHECK(processes().size() == 1);
    CHECK(fs::is_empty(temporary));
}

TEST_CASE_METHOD(Checking, "Ctrl-C and signals to end give the terminal back") {
    SECTION("Ctrl-C") {
        press("C-c");
    }
    SECTION("SIGTERM") {
        kill(program, SIGTERM);
    }
    SECTION("SIGHUP") {
        kill(program, SIGHUP);
    }
    require_nothing_left_or_lost();
    require_given_back();
}

TEST_CASE_METHOD(Checking, "a kill leaves nothing behind, and the next start resumes") {
    kill(program, SIGKILL);
    require_nothing_left_or_lost();
    tmux({"new-window", "bash", "--norc"});
    start();
    wait_for("global_index.cu");
}

TEST_CASE_METHOD(Checking, "closing the terminal leaves nothing behind") {
    tmux({"kill-server"});
    require_nothing_left_or_lost();
}

TEST_CASE_METHOD(RealTerminal, "a closed terminal is noticed even when no signal comes") {
    start("", "setsid --wait");
    wait_for("✗ squares");
    tmux({"kill-server"});
    wait_until_nothing_is_left();
}

TEST_CASE_METHOD(Checking, "Ctrl-Z gives the terminal back until fg") {
    press("C-z");
    wait_for("Stopped");
    require_given_back();
    replace_file(answer("global_index"), solution("global_index"));
    press("fg Enter");
    wait_for("✓ global_index");
    press("l");
    wait_for("Enter choose");
}

TEST_CASE_METHOD(RealTerminal, "what an answer starts does not outlive its check") {
    replace_file(answer("flush"), R"(#include <unistd.h>
void run_announcements(int) {
    if (fork() == 0) {
        setsid();
        execlp("sleep", "sleep", "200", nullptr);
    }
    pause();
})");
    start("watch flush");
    wait_for_process("sleep");
    press("q");
    wait_until_nothing_is_left();
}
