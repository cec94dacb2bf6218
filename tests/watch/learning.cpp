// A learner's way through watch mode, in a real terminal of 80 by 24.
#include <sys/stat.h>

#include <fstream>

#include "watch/real_terminal.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

std::string done(int count) {
    return " " + std::to_string(count) + " of " + std::to_string(catalogue().exercises().size()) +
           " done";
}

}  // namespace

TEST_CASE_METHOD(RealTerminal, "a learner saves, passes, compares, moves on and comes back") {
    start();
    CHECK_THAT(wait_for("✗ squares"),
               ContainsSubstring("squares: Give each thread its own element") &&
                   ContainsSubstring("my läbs $HOME `id`/01-indexing/squares.cu") &&
                   ContainsSubstring("░" + done(0)) &&
                   ContainsSubstring("Press b to read its lesson"));
    press("c");
    wait_for("once that has passed");
    press("n");
    wait_for("squares has not passed yet");

    std::ofstream(answer("squares")) << solution("squares");
    CHECK_THAT(wait_for("✓ squares"), ContainsSubstring("█░") && ContainsSubstring(done(1)) &&
                                          ContainsSubstring("Press c to compare"));
    press("c");
    CHECK_THAT(single_spaced(wait_for("Your answer │ The reference")),
               ContainsSubstring("int i = threadIdx.x; │ int i = threadIdx.x;"));
    press("n");
    wait_for("✗ global_index");
    press("s");
    wait_for("✗ bounds_guard");
    press("q");
    CHECK_THAT(wait_for("You stopped at bounds_guard"), !ContainsSubstring("q quit"));
    require_given_back();

    start();
    CHECK_THAT(wait_for("✗ bounds_guard"), ContainsSubstring(done(1)));
}

TEST_CASE_METHOD(RealTerminal, "d lends the terminal to the debugger, which has line editing") {
    start("watch bounds_guard");
    wait_for("✗ bounds_guard");
    press("d");
    wait_for("(cudalab)");
    press("r u Tab Enter");
    wait_for("Thread 232 of block 3 (lane 8)");
    press("x");
    wait_for("(cudalab) x");
    press("C-c");
    wait_for("(cudalab) x (cudalab)");
    press("p Space b l o c k I Tab . x Enter");
    wait_for("blockIdx.x = 3");
    press("Up + 1 Enter");
    wait_for("blockIdx.x+1 = 4");
    press("q Enter");
    CHECK_THAT(wait_for("d debug"), ContainsSubstring("✗ bounds_guard"));
    press("q");
    require_given_back();
    wait_until_nothing_is_left();
}

TEST_CASE_METHOD(RealTerminal, "every way of saving is noticed") {
    const fs::path file = answer("squares");
    start();
    wait_for("✗ squares");

    replace_file(file, "#error renamed over\n");
    wait_for("#error renamed over");

    fs::rename(file, home / "backup");
    wait_for("There is no answer");
    std::ofstream(file) << "#error made anew\n";
    wait_for("#error made anew");

    // As on a drive with coarse dates: the same file, size and date.
    const auto date = fs::last_write_time(file);
    std::fstream(file) << "#error same size\n";
    fs::last_write_time(file, date);
    wait_for("#error same size");

    replace_file(answer("grid_size"), solution("grid_size"));
    wait_for("You saved grid_size.cu, which is another exercise");
    press("g");
    wait_for("✓ grid_size");
}

TEST_CASE_METHOD(RealTerminal, "an answer that is edited after passing is no longer done") {
    replace_file(answer("squares"), solution("squares"));
    start();
    wait_for(done(1));
    save_endless_compile("squares");
    CHECK_THAT(screen(), ContainsSubstring(done(0)) && !ContainsSubstring("✓"));

    replace_file(answer("squares"), solution("squares"));
    wait_for("✓ squares");
    press("n");
    CHECK_THAT(wait_for("✗ global_index"), ContainsSubstring(done(1)));
    replace_file(answer("squares"), starter("squares"));
    wait_for(done(0));
}

TEST_CASE_METHOD(RealTerminal, "hints, the explanation and the lesson are a key away") {
    start("watch bounds_guard");
    wait_for("✗ bounds_guard");
    press("h");
    CHECK_THAT(wait_for(catalogue().exercise("bounds_guard").hints[0]),
               !ContainsSubstring("Hint 2"));
    tmux({"resize-window", "-y", "20"});
    press("h h h");
    CHECK_THAT(wait_for("There are no more hints"),
               ContainsSubstring("Hint 2 of") && !ContainsSubstring("✗"));
    press("Home");
    CHECK_THAT(wait_for("✗ bounds_guard"), ContainsSubstring("more lines: press ↓ or Space"));

    press("w");
    wait_for("A thread used an element that its array does not have");
    press("b");
    wait_for("Threads come in groups called blocks");
    press("Home");
    wait_for("Lab 01: Threads and indices");
    press("Escape");
    wait_for("✗ bounds_guard");
}

TEST_CASE_METHOD(RealTerminal, "the picture is drawn, and opened without waiting for the browser") {
    replace_file(home / "browser", "#!/bin/sh\ncp \"$1\" part; mv part opened; exec cat running\n");
    fs::permissions(home / "browser", fs::perms::owner_all);
    mkfifo((home / "running").c_str(), S_IRWXU);
    start("", "BROWSER=$PWD/browser");
    press("p");
    wait_for("pictures/squares.html");
    press("o");
    wait_for("Your browser has been asked to open it");
    std::ofstream(home / "running") << "now it may end";
    CHECK_THAT(read_file(home / "opened"),
               ContainsSubstring("<html") && ContainsSubstring("squares"));

    replace_file(answer("squares"), "#error no picture\n");
    wait_for("could not be built");
    press("p");
    CHECK_THAT(wait_for("There is no picture"), ContainsSubstring("#error no picture"));
}

TEST_CASE_METHOD(RealTerminal, "each of a program's files is watched") {
    const fs::path folder = answer("ray_tracer");
    start("watch ray_tracer");
    CHECK_THAT(single_spaced(wait_for("run ray_tracer")), ContainsSubstring("shapes.cuh"));
    replace_file(folder / "shapes.cuh", "#error in the second file\n");
    wait_for("#error in the second file");
    replace_file(folder / "scene.h", "");
    wait_for("You saved scene.h, which is given");
    replace_file(answer("game_of_life") / "life.cu", "#error in another exercise\n");
    wait_for("You saved life.cu, which is another exercise");
    press("g");
    wait_for("#error in another exercise");
}

TEST_CASE_METHOD(RealTerminal, "the list picks any exercise, and skipping goes round") {
    start();
    press("l Right Down");
    wait_for("→ · print_2d");
    press("End");
    wait_for("→ · " + catalogue().exercises().back().name);
    press("Enter");
    wait_for(catalogue().exercises().back().file_name());
    press("s");
    wait_for("✗ squares");
}

TEST_CASE_METHOD(RealTerminal, "reset asks first, ignores a paste, and keeps a backup") {
    replace_file(answer("squares"), solution("squares"));
    start();
    wait_for("✓ squares");
    tmux({"set-buffer", "try q"});
    tmux({"paste-buffer", "-p"});
    press("r n l");
    wait_for("Enter choose");
    CHECK(read_file(answer("squares")) == solution("squares"));

    press("r");
    wait_for("Put the starter back in squares.cu?");
    press("y");
    CHECK_THAT(wait_for("✗ squares"),
               ContainsSubstring("squares.1.cu") && ContainsSubstring(done(0)));
    CHECK(read_file(answer("squares")) == starter("squares"));
    CHECK(read_file(workspace / ".cudalab/backups/squares.1.cu") == solution("squares"));

    fs::remove(answer("squares"));
    wait_for("There is no answer");
    press("r y");
    wait_for("No thread wrote it");
}

TEST_CASE_METHOD(RealTerminal, "NO_COLOR is respected, and the screen follows the window") {
    start();
    wait_for("✗ squares");
    CHECK_THAT(tmux({"capture-pane", "-p", "-e"}), ContainsSubstring("\033[31m"));
    press("q");
    require_given_back();

    start("", "NO_COLOR=1");
    wait_for("✗ squares");
    CHECK_THAT(tmux({"capture-pane", "-p", "-e"}), !ContainsSubstring("\033"));
    tmux({"resize-window", "-x", "40", "-y", "14"});
    CHECK_THAT(wait_for("… 1 of"), ContainsSubstring("q quit") && ContainsSubstring("more lines"));
}

TEST_CASE_METHOD(RealTerminal, "two copies at once keep each other's progress") {
    start();
    tmux({"new-window", "bash", "--norc"});
    start("watch global_index");
    replace_file(answer("squares"), solution("squares"));
    replace_file(answer("global_index"), solution("global_index"));
    wait_for(done(2));
    tmux({"previous-window"});
    CHECK_THAT(wait_for(done(2)), ContainsSubstring("✓ squares"));
}

TEST_CASE_METHOD(RealTerminal, "a broken compiler is reported, and blamed on nobody") {
    replace_file(home / "bin/nvcc", "#!/bin/sh\necho out of order >&2; exit 1\n");
    fs::permissions(home / "bin/nvcc", fs::perms::owner_all);
    start("", "PATH=$PWD/bin:$PATH");
    CHECK_THAT(wait_for("no verdict on your answer"), ContainsSubstring("out of order"));
}

TEST_CASE_METHOD(UserSession, "watch mode is refused without a terminal") {
    const Finished finished = cudalab({"watch"});
    CHECK(finished.status == 2);
    CHECK_THAT(finished.errors, ContainsSubstring("needs a terminal"));
}
