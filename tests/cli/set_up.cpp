// The set-up script, against a stand-in for the package manager.
#include "cli/session.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

struct FreshMachine : UserSession {
    FreshMachine() {
        for (const char* tool : {"bash", "cat", "chmod", "cut", "dirname", "flock", "mkdir",
                                 "mktemp", "mv", "readlink", "rm", "sha256sum", "touch", "uname"}) {
            const std::string path = run({{"sh", "-c", "command -v \"$0\"", tool}}).output;
            fs::create_directories(home / "bin");
            fs::create_symlink(path.substr(0, path.size() - 1), home / "bin" / tool);
        }
    }

    void install(const std::string& name, const std::string& script) const {
        replace_file(home / "bin" / name, "#!/bin/sh\n" + script + "\n");
        fs::permissions(home / "bin" / name, fs::perms::owner_all);
    }

    Finished set_up(const std::string& may_download = "", const std::string& toolkit = "") const {
        return run({{installation().checkout() / ".setup/environment.sh"},
                    home,
                    {{"PATH", home / "bin"},
                     {"XDG_CACHE_HOME", home / "cache"},
                     {"CUDA_HOME", home / "absent"},
                     {"CUDALAB_CUDA", toolkit},
                     {"CUDALAB_DOWNLOAD_MICROMAMBA", may_download}}});
    }

    /// Called as `env create --prefix FOLDER --file LIST`.
    const std::string working_manager = R"(mkdir "$4" && cat "$6" > packages)";
};

}  // namespace

TEST_CASE_METHOD(FreshMachine,
                 "an interrupted set-up recovers, and a finished one is not repeated") {
    install("conda", R"(mkdir "$4"; kill -9 $$)");
    CHECK(set_up().status == 3);

    install("conda", working_manager);
    const Finished recovered = set_up();
    CHECK(recovered.status == 0);
    CHECK_THAT(read_file(home / "packages"),
               ContainsSubstring("catch2") && ContainsSubstring("\n  - cuda-nvcc\n"));

    install("conda", "exit 1");
    const Finished again = set_up();
    CHECK(again.output == recovered.output);
    CHECK(again.errors.empty());
}

TEST_CASE_METHOD(FreshMachine,
                 "the toolkit suits the driver and the card, unless the user has one") {
    install("mamba", working_manager);
    for (const auto& [card, version] :
         {std::pair("550.54.15, 8.6", "12.9"), {"580.65.06, 9.0", "13.0"}}) {
        install("nvidia-smi", std::string("echo ") + card);
        set_up();
        CHECK_THAT(read_file(home / "packages"),
                   ContainsSubstring(std::string("cuda-version=") + version));
    }
    fs::remove_all(home / "cache");
    install("nvidia-smi", "echo 580.65.06, 6.1");
    set_up();
    CHECK_THAT(read_file(home / "packages"), ContainsSubstring("cuda-version=12.9"));

    install("nvcc", "");
    set_up();
    CHECK_THAT(read_file(home / "packages"), !ContainsSubstring("cuda-nvcc"));
}

TEST_CASE_METHOD(FreshMachine, "an unsupported toolkit is refused, and another can be asked for") {
    install("mamba", working_manager);
    install("nvcc", "echo Cuda compilation tools, release 11.5, V11.5.119");
    const Finished refused = set_up();
    CHECK(refused.status == 3);
    CHECK_THAT(refused.errors,
               ContainsSubstring("from CUDA 11.5") && ContainsSubstring("CUDALAB_CUDA=13.0"));
    CHECK(!fs::exists(home / "packages"));

    CHECK(set_up("", "12.9").status == 0);
    CHECK_THAT(read_file(home / "packages"), ContainsSubstring("cuda-version=12.9"));
    CHECK_THAT(set_up("", "11.8").errors, ContainsSubstring("works with CUDA 12 and 13"));
}

TEST_CASE_METHOD(FreshMachine, "micromamba is downloaded only with permission") {
    install("stand-in", working_manager);
    install("curl", R"(cat bin/stand-in > "$5")");
    const Finished refused = set_up();
    CHECK(refused.status == 3);
    CHECK_THAT(refused.errors, ContainsSubstring("CUDALAB_DOWNLOAD_MICROMAMBA=yes"));
    CHECK(!fs::exists(home / "packages"));

    CHECK(set_up("yes").status == 0);
    CHECK(fs::exists(home / "packages"));
}
