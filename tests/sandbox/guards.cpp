// Each guard under each mechanism that works here. Every attempt is also made with no isolation,
// where it must succeed, and is aimed only at what the test itself has set up.
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <catch2/matchers/catch_matchers.hpp>
#include <csignal>
#include <thread>

#include "base/errors.hpp"
#include "base/exit_status.hpp"
#include "sandbox/cell.hpp"
#include "sandbox/paths.hpp"

using namespace cudalab;
using namespace cudalab::testing;
using namespace std::chrono_literals;
using std::to_string;

namespace {

void check_refused(const std::string& what, const std::string& target, bool on_gpu = false) {
    INFO(what << " " << target);
    for (const auto& sandbox : sandboxes()) {
        INFO(sandbox->name());
        CHECK_FALSE(Trespasser(*sandbox, what, target, on_gpu).succeeds());
    }
    CHECK(Trespasser(unconfined(), what, target, on_gpu).succeeds());
}

/// The watcher may look only after the call has returned. Returns its words.
std::string wait_for_limit(Trespasser& worker) {
    worker::Exchange exchange = worker.ask();
    if (!exchange.exit_status) {
        while (!worker.processes().empty()) std::this_thread::sleep_for(10ms);
        exchange = worker.ask();
    }
    CHECK(exchange.exit_status == over_limit_status);
    return exchange.errors;
}

fs::path solution() {
    return site().installation.solutions() / "01-indexing/squares.cu";
}

class Listener {
public:
    explicit Listener(int type) : socket_(socket(AF_INET, type | SOCK_CLOEXEC, 0)) {
        sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
        listen_at(address);
        name = to_string(ntohs(address.sin_port));
    }
    explicit Listener(const fs::path& path)
        : name(path), socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
        sockaddr_un address{AF_UNIX};
        name.copy(address.sun_path, sizeof address.sun_path - 1);
        listen_at(address);
        fs::permissions(path, fs::perms::all);
    }
    ~Listener() { close(socket_); }
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    std::string name;

private:
    template <typename Address>
    void listen_at(Address& address) const {
        socklen_t size = sizeof address;
        REQUIRE(bind(socket_, reinterpret_cast<sockaddr*>(&address), size) == 0);
        getsockname(socket_, reinterpret_cast<sockaddr*>(&address), &size);
        listen(socket_, 8);
    }

    int socket_;
};

/// A folder in which permissions alone would stop nobody.
struct OpenFolder : ScratchFolder {
    OpenFolder() { fs::permissions(path(), fs::perms::all); }

    fs::path file(const std::string& name) const {
        replace_file(path() / name, "marks");
        fs::permissions(path() / name, fs::perms::all);
        return path() / name;
    }
};

/// Runs a line of shell where nvcc would run, as nvcc itself does for each of its steps.
Finished as_compiler(const Sandbox& sandbox, const std::string& line) {
    const ScratchFolder scratch;
    return sandbox.compile({{"/bin/sh", "-c", line}, scratch.path(), {{"PATH", "/usr/bin:/bin"}}},
                           scratch.path());
}

void check_network_and_files(bool on_gpu) {
    const OpenFolder open;
    check_refused("tcp", Listener(SOCK_STREAM).name, on_gpu);
    check_refused("udp", Listener(SOCK_DGRAM).name, on_gpu);
    check_refused("unix", Listener(open.path() / "socket").name, on_gpu);
    check_refused("read", solution(), on_gpu);
    check_refused("create", open.path() / "new", on_gpu);
    check_refused("fork", "", on_gpu);
}

}  // namespace

TEST_CASE("an answer cannot use the network, read the solution, make files or start processes") {
    site();
    check_network_and_files(false);
}

TEST_CASE("an answer cannot read tests, seeds or other students' work") {
    const Installation& installation = site().installation;
    check_refused("read", installation.labs() / "01-indexing/tests/squares.cpp");
    check_refused("read", installation.tests_of("01-indexing"));
    const ScratchFolder another_students;
    replace_file(another_students.path() / "squares.cu", "");
    check_refused("read", another_students.path() / "squares.cu");
    // The seed is in the memory of the process that judges.
    check_refused("read", "/proc/" + to_string(getpid()) + "/environ");
    setenv("CUDALAB_TEST_SECRET", "1", 1);
    for (const auto& sandbox : sandboxes())
        CHECK_FALSE(Trespasser(*sandbox, "getenv", "CUDALAB_TEST_SECRET").succeeds());
    CHECK(Trespasser(unconfined(), "getenv", "HOME").succeeds());
}

TEST_CASE("an answer cannot change a file outside its folder") {
    site();
    const OpenFolder open;
    for (const char* what : {"write", "empty by opening", "truncate", "chmod", "remove", "link"})
        check_refused(what, open.file("grades.csv"));
}

TEST_CASE("an answer's own folder is its to read, and is new for each worker") {
    for (const auto& sandbox : sandboxes()) {
        INFO(sandbox->name());
        CHECK(Trespasser(*sandbox, "read", "orders").succeeds());
        CHECK(Trespasser(*sandbox, "create", "log").succeeds() == (sandbox->name() != "user"));
        CHECK_FALSE(Trespasser(*sandbox, "read", "log").succeeds());
    }
}

TEST_CASE("a program can arrange files in its folder, within the same limits") {
    site();
    const OpenFolder open;
    for (const auto& sandbox : sandboxes()) {
        INFO(sandbox->name());
        const auto program = [&](const char* what, const std::string& target = "") {
            return Trespasser(*sandbox, what, target, false, true);
        };
        CHECK(program("arrange").succeeds());
        CHECK_FALSE(program("closed folder").succeeds());
        CHECK_FALSE(program("read", solution()).succeeds());
        CHECK_FALSE(program("link", open.file("grades.csv")).succeeds());
        CHECK_FALSE(program("fork").succeeds());
        // Under `user`, only permissions protect a file.
        for (const char* what : {"write", "remove"})
            CHECK(program(what, open.file("grades.csv")).succeeds() == (sandbox->name() == "user"));
        for (const char* what : {"large file", "removed file"}) {
            CHECK(program(what, "100").succeeds());
            Trespasser worker = program(what, "200");
            CHECK_THAT(wait_for_limit(worker), ContainsSubstring("more than 128 MiB"));
        }
    }
}

TEST_CASE("an answer cannot touch another student's process") {
    Trespasser other(unconfined(), "nothing", "");
    const std::string pid = to_string(other.processes().at(0));
    check_refused("signal", pid);
    check_refused("renice", pid);
    check_refused("read", "/proc/" + pid + "/cwd/orders");
    CHECK(other.succeeds());
}

TEST_CASE("nothing outlives its run, even when the grader is killed") {
    for (const auto& sandbox : sandboxes()) {
        INFO(sandbox->name());
        Trespasser worker(*sandbox, "threads", "4");
        CHECK(worker.succeeds());
        CHECK(worker.processes().size() == 1);
        worker.end();
        CHECK(worker.processes().empty());

        // The line starts a process of its own, and then waits.
        const ScratchFolder scratch;
        const pid_t grader = fork();
        if (grader == 0) {
            sandbox->compile(
                {{"/bin/sh", "-c", "/bin/sleep 300 & : >started; wait"}, scratch.path()},
                scratch.path());
            _exit(0);
        }
        const auto running_there = [&] {
            return std::ranges::count_if(fs::directory_iterator("/proc"), [&](const auto& process) {
                std::error_code not_ours;
                return fs::equivalent(process.path() / "cwd", scratch.path(), not_ours);
            });
        };
        while (!fs::exists(scratch.path() / "started")) std::this_thread::sleep_for(10ms);
        CHECK(running_there() >= 2);
        kill(grader, SIGKILL);
        waitpid(grader, nullptr, 0);
        for (int tries = 0; tries < 6000 && running_there() != 0; ++tries)
            std::this_thread::sleep_for(10ms);
        CHECK(running_there() == 0);
    }
}

TEST_CASE("an answer is held to limits, and can use what is within them") {
    const std::string too_much = to_string(memory_limit_mib + 20);
    for (const auto& sandbox : sandboxes()) {
        INFO(sandbox->name());
        CHECK(Trespasser(*sandbox, "private memory", "20").succeeds());
        CHECK_FALSE(Trespasser(*sandbox, "private memory", too_much).succeeds());
        const auto check_limit = [&](const char* what, const char* within, const std::string& past,
                                     const char* words) {
            CHECK(Trespasser(*sandbox, what, within).succeeds());
            Trespasser worker(*sandbox, what, past);
            CHECK_THAT(wait_for_limit(worker), ContainsSubstring(words));
        };
        check_limit("shared memory", "20", too_much, "used more than 400 MiB of memory");
        check_limit("threads", "100", "200", "more than 128 host threads");
        if (sandbox->name() == "user") continue;
        check_limit("files", "100", "300", "more than 256 files");
        check_limit("large file", "100", "200", "more than 128 MiB");
    }
}

TEST_CASE("time asleep counts against an answer, through any launcher") {
    using Cutoff = worker::Exchange::Cutoff;
    for (const auto& sandbox : sandboxes()) {
        INFO(sandbox->name());
        CHECK(Trespasser(*sandbox, "sleep", "").ask(200ms).cutoff != Cutoff::none);
        CHECK(Trespasser(*sandbox, "doze", "").ask(200ms).cutoff == Cutoff::overran);
    }
}

TEST_CASE("a worker that something else kills is not blamed, and cannot pretend to have been") {
    for (const auto& sandbox : sandboxes()) {
        for (const int signal : {SIGKILL, SIGTERM}) {
            INFO(sandbox->name() << " " << signal);
            Trespasser worker(*sandbox, "sleep", "");
            kill(worker.processes().at(0), signal);
            CHECK_THROWS_WITH(worker.ask(), ContainsSubstring("something outside ended"));
            CHECK(Trespasser(*sandbox, "raise", to_string(signal)).ask().exit_status ==
                  signal_base + SIGSYS);
        }
    }
}

TEST_CASE("a compiler cannot read the solution, or use the network") {
    const Listener listener(SOCK_STREAM);
    for (const std::string& line : {"cat '" + solution().string() + "'",
                                    "bash -c ': >/dev/tcp/127.0.0.1/" + listener.name + "'"}) {
        INFO(line);
        for (const auto& sandbox : sandboxes()) CHECK(as_compiler(*sandbox, line).status != 0);
        CHECK(as_compiler(unconfined(), line).status == 0);
    }
}

TEST_CASE("a compiler is held to limits") {
    for (const auto& working : sandboxes()) {
        INFO(working->name());
        CHECK(as_compiler(*working, "echo fine").output == "fine\n");
        CHECK_THAT(as_compiler(*working, "head -c 2000000 /dev/zero").errors,
                   ContainsSubstring("nvcc was stopped, because it printed more than 1 MiB."));
        CHECK_THAT(as_compiler(*working, "truncate -s 200M large").errors,
                   ContainsSubstring("wrote more than 128 MiB"));
        CHECK_THAT(as_compiler(*working, "dd if=/dev/zero of=/dev/null bs=500M count=1").errors,
                   ContainsSubstring("memory exhausted"));
        CHECK_THROWS_AS(as_compiler(*working, "echo Killed >&2; exit 1"), ToolError);
    }
    SandboxOptions options = options_for(Isolation::automatic);
    options.compile_seconds = 2;
    const Sandbox strict(site().installation, options);
    CHECK_THAT(as_compiler(strict, "while :; do :; done & sleep 300").errors,
               ContainsSubstring("took more than 2 s"));
}

TEST_CASE("a right answer passes, and one that includes the solution does not") {
    const Installation& installation = site().installation;
    const Catalogue course(installation.labs(), installation.solutions());
    const Exercise& exercise = course.exercise("squares");
    const std::string cheat = "#include \"" + solution().string() + "\"\n";
    const auto& working = sandboxes();
    // This also puts it in the shared cache, from which it must not come back.
    CHECK(check_text(Checker(installation, Devices::cpu), exercise, cheat).passed());
    for (const auto& sandbox : working) {
        INFO(sandbox->name());
        const Checker checker(installation, Devices::cpu, 1, sandbox.get());
        CHECK(checker.check(exercise, solution()).passed());
        CHECK_FALSE(check_text(checker, exercise, cheat).compiled);
    }
}

TEST_CASE("a secret inside a folder that the compiler needs stays secret") {
    site();
    const OpenFolder tools;
    const fs::path header = tools.file("include/header.h");
    const fs::path secret = tools.file("course/hidden/tests.cpp");
    fs::create_symlink(secret, tools.path() / "shortcut");
    for (const auto& working : sandboxes()) {
        SandboxOptions options = options_for(isolation_names().at(working->name()));
        options.readable = {tools.path()};
        options.secrets.push_back(secret.parent_path());
        if (working->name() == "user") {
            CHECK_THROWS_WITH(
                Sandbox(site().installation, options),
                ContainsSubstring("other users can read " + secret.parent_path().string()) &&
                    ContainsSubstring("--isolation none"));
            continue;
        }
        const Sandbox sandbox(site().installation, options);
        CHECK(Trespasser(sandbox, "read", header).succeeds());
        CHECK_FALSE(Trespasser(sandbox, "read", secret).succeeds());
        CHECK_FALSE(Trespasser(sandbox, "read", tools.path() / "shortcut").succeeds());
        CHECK_FALSE(Trespasser(sandbox, "empty by opening", header).succeeds());
    }
}

TEST_CASE("a right answer passes on a GPU, where the guards hold too", "[gpu]") {
    require_gpu();
    const Installation& installation = site().installation;
    const Catalogue course(installation.labs(), installation.solutions());
    for (const auto& sandbox : sandboxes()) {
        INFO(sandbox->name());
        const CheckResult result = Checker(installation, Devices::gpu, 1, sandbox.get())
                                       .check(course.exercise("squares"), solution());
        CHECK(result.passed());
        CHECK_FALSE(result.gpu_name.empty());
    }
    check_network_and_files(true);
}
