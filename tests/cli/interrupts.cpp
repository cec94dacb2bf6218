// An interrupted command leaves no process and no temporary folder.
#include <csignal>
#include <reproc++/reproc.hpp>

#include "cli/session.hpp"

using namespace cudalab;
using namespace cudalab::testing;

TEST_CASE_METHOD(UserSession, "a signal ends all that a command started, and removes its files") {
    using namespace std::chrono_literals;
    // Its child leaves the process group, as a sandbox does.
    replace_file(home / "waits.cu", R"(#include <cstdio>
#include <unistd.h>
int main() {
    if (fork() == 0) {
        setsid();
        FILE* file = fopen("draft", "w");
        fprintf(file, "%d", getpid());
        fclose(file);
        rename("draft", "started");
    }
    sleep(600);
}
)");
    const fs::path temporary = home / "tmp";
    fs::create_directory(temporary);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        INFO("signal " << signal);
        fs::remove(home / "started");
        reproc::options options;
        options.working_directory = home.c_str();
        reproc::process process;
        const std::vector<std::string> words{"env",
                                             "--default-signal",
                                             "TMPDIR=" + temporary.string(),
                                             program_path(),
                                             "run",
                                             "waits.cu",
                                             "--device",
                                             "cpu"};
        REQUIRE(!process.start(words, options));
        while (!fs::exists(home / "started")) REQUIRE(process.wait(20ms).second);
        CHECK(!fs::is_empty(temporary));

        kill(process.pid().first, signal);
        CHECK(process.wait(reproc::infinite).first == 128 + signal);
        CHECK(fs::is_empty(temporary));
        CHECK(kill(std::stoi(read_file(home / "started")), 0) != 0);
    }
}
