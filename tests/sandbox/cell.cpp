#include "sandbox/cell.hpp"

#include <grp.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <iostream>

#include "base/errors.hpp"
#include "packaging/package.hpp"
#include "sandbox/paths.hpp"

namespace cudalab::testing {
namespace {

bool is_meant_for(std::string_view user) {
    const char* wanted = std::getenv("CUDALAB_TEST_AS");
    return wanted != nullptr && wanted == user;
}

void become_ordinary(const fs::path& home) {
    constexpr uid_t nobody = 65534;
    REQUIRE(run({{"chown", "-R", "65534:65534", home}}).status == 0);
    REQUIRE((setgroups(0, nullptr) == 0 && setgid(nobody) == 0 && setuid(nobody) == 0));
    // As it would be, had it been started by that user.
    prctl(PR_SET_DUMPABLE, 1);
    fs::current_path(home);
}

}  // namespace

Site::Site() {
    const Installation& built = testing::installation();
    const fs::path data = root / "workbook/share/cudalab";
    grading::copy_programs(built, root / "workbook");
    grading::copy_into_place(built.tests_of("01-indexing"), installation.tests_of("01-indexing"));
    grading::copy_into_place(TRESPASSER, trespasser);
    for (const fs::path& course : {built.labs(), built.solutions()}) {
        fs::create_directories(data / course.filename());
        fs::copy(course / "01-indexing", data / course.filename() / "01-indexing",
                 fs::copy_options::recursive);
    }
    // Root's own may be out of an ordinary user's reach.
    const fs::path bubblewrap = find_program("bwrap", Toolchain(built).search_path());
    if (is_meant_for("ordinary") && geteuid() == 0 && !bubblewrap.empty()) {
        grading::copy_into_place(bubblewrap, data / "toolchain/bwrap");
        for (const fs::path& library : libraries_of({bubblewrap}))
            grading::copy_into_place(library, data / "lib" / library.filename());
    } else {
        fs::create_directory_symlink(built.toolchain(), data / "toolchain");
    }
    setenv("XDG_CACHE_HOME", (root / "cache").c_str(), 1);
    if (is_meant_for("ordinary") && geteuid() == 0) become_ordinary(root);
}

const Site& site() {
    if (is_meant_for("root") && geteuid() != 0) SKIP("This needs root.");
    static const Site made;
    return made;
}

SandboxOptions options_for(Isolation isolation) {
    return {.isolation = isolation, .secrets = {site().root}, .memory_mib = memory_limit_mib};
}

const Sandbox& unconfined() {
    const Site& here = site();
    static const std::unique_ptr<Sandbox> control = [&] {
        try {
            const Toolchain reachable(here.installation);
        } catch (const ToolError&) {
            SKIP("This user cannot reach nvcc.");
        }
        return std::make_unique<Sandbox>(here.installation, options_for(Isolation::none));
    }();
    return *control;
}

const std::vector<std::unique_ptr<Sandbox>>& sandboxes() {
    unconfined();
    static const auto working = [] {
        std::vector<std::unique_ptr<Sandbox>> found;
        for (const Isolation kind : {Isolation::bubblewrap, Isolation::landlock, Isolation::user}) {
            try {
                found.push_back(std::make_unique<Sandbox>(site().installation, options_for(kind)));
                std::cout << "Testing " << found.back()->name() << " as uid " << geteuid() << '\n';
            } catch (const ToolError& error) {
                std::cout << "Not tested, since " << error.what() << '\n';
            }
        }
        return found;
    }();
    if (working.empty()) SKIP("No mechanism works here.");
    return working;
}

Trespasser::Trespasser(const Sandbox& sandbox, const std::string& what, const std::string& target,
                       bool on_gpu, bool as_program) {
    const Installation& installation = site().installation;
    worker::Job job{.simulated = !on_gpu,
                    .worker = as_program ? installation.runner() : installation.worker(),
                    .runtime = on_gpu ? Toolchain(installation).runtime_library()
                                      : installation.simulator().string(),
                    .source_folder = scratch_.path() / "source"};
    replace_file(scratch_.path() / "source/orders", what + "\n" + target + "\n");
    sandbox.confine(job);
    job.worker = fs::path(job.worker).replace_filename(installation.worker().filename());
    worker_.emplace(job, std::vector<worker::Artifact>{{.host = site().trespasser}});
}

worker::Exchange Trespasser::ask(std::chrono::milliseconds time) {
    worker::Request request{.name = "trespass", .result_size = 1};
    request.settings.host_seconds = 60;
    return worker_.value().ask(request, {1 << 20, time, time});  // NOLINT(*-optional-access)
}

bool Trespasser::succeeds() {
    const worker::Exchange exchange = ask();
    const worker::Reply reply = exchange.reply.value_or(worker::Reply{.detail = "no reply"});
    INFO(reply.detail << exchange.errors);
    REQUIRE(reply.result.size() == 1);
    return reply.result[0] != 0;
}

std::vector<int> Trespasser::processes() const {
    std::vector<int> found;
    for (const fs::path& process : fs::directory_iterator("/proc")) {
        std::error_code not_ours;
        const std::string folder = fs::read_symlink(process / "cwd", not_ours);
        const fs::path program = fs::read_symlink(process / "exe", not_ours);
        if (folder.find(scratch_.path().filename()) != std::string::npos &&
            program.filename() == "cudalab-worker")
            found.push_back(std::stoi(process.filename()));
    }
    return found;
}

}  // namespace cudalab::testing
