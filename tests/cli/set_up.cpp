// The set-up script, against a stand-in for the package manager.
#include <catch2/generators/catch_generators.hpp>

#include "cli/session.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

struct FreshMachine : UserSession {
    FreshMachine() {
        for (const char* tool :
             {"bash", "cat", "chmod", "cut", "dirname", "flock", "grep", "mkdir", "mktemp", "mv",
              "readlink", "rm", "sha256sum", "tail", "tee", "touch", "uname"}) {
            const std::string found = run({{"sh", "-c", "command -v \"$0\"", tool}}).output;
            fs::create_directories(home / "bin");
            fs::create_symlink(found.substr(0, found.size() - 1), home / "bin" / tool);
        }
    }

    void install(const std::string& name, const std::string& script) const {
        replace_file(home / "bin" / name, "#!/bin/sh\n" + script + "\n");
        fs::permissions(home / "bin" / name, fs::perms::owner_all);
    }

    /// @param compile What it does when it is asked for anything but its version.
    void install_nvcc(const std::string& release, const std::string& compile = "") const {
        install("g++", "");
        install("nvcc", "[ \"$1\" != --version ] || { echo release " + release + ", V; exit; }\n" +
                            compile);
    }

    Finished set_up(const std::string& may_download = "", const std::string& toolkit = "") const {
        return run({{installation().checkout() / ".setup/environment.sh"},
                    home,
                    {{"PATH", path},
                     {"XDG_CACHE_HOME", home / "cache"},
                     {"CUDA_HOME", home / "absent"},
                     {"CUDALAB_CUDA", toolkit},
                     {"CUDALAB_DOWNLOAD_MICROMAMBA", may_download}}});
    }

    std::string path = home / "bin";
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

    install_nvcc("13.0");
    set_up();
    CHECK_THAT(read_file(home / "packages"), !ContainsSubstring("cuda-nvcc"));
}

TEST_CASE_METHOD(FreshMachine, "an nvcc that will not do is replaced, with the reason") {
    install("mamba", working_manager);
    const auto [release, compile, reason] = GENERATE(table<std::string, std::string, std::string>(
        {{"11.5", "", "from CUDA 11.5"},
         {"12.2", "exit 1", "cannot compile with this machine's g++"},
         {"12.0", "echo null.o : /dev/null /usr/include/cuda_runtime.h", "/usr/include"}}));
    install_nvcc(release, compile);
    const Finished finished = set_up();
    CHECK(finished.status == 0);
    CHECK_THAT(finished.errors,
               ContainsSubstring(reason) && ContainsSubstring("private CUDA 13.0"));
    CHECK_THAT(read_file(home / "packages"), ContainsSubstring("cuda-version=13.0"));
    CHECK(set_up().errors.empty());
}

TEST_CASE_METHOD(FreshMachine, "a private nvcc on the PATH is not taken for the machine's own") {
    install("mamba", working_manager);
    const std::string environment = set_up().output;
    const fs::path tools = fs::path(environment.substr(0, environment.find('\n'))) / "bin";
    install_nvcc("13.0");
    fs::create_directory(tools);
    fs::rename(home / "bin/nvcc", tools / "nvcc");
    path = tools.string() + ":" + path;
    CHECK(set_up().output == environment);
}

TEST_CASE_METHOD(FreshMachine, "a toolkit can be asked for, and gets a g++ that suits it") {
    install("mamba", working_manager);
    install_nvcc("13.0");
    for (const auto& [release, compiler] :
         {std::pair("12.0", "gxx=12"), {"12.5", "gxx=12"}, {"12.6", "gxx=13"}, {"13", "gxx=13"}}) {
        CHECK(set_up("", release).status == 0);
        CHECK_THAT(read_file(home / "packages"),
                   ContainsSubstring(std::string("cuda-version=") + release) &&
                       ContainsSubstring(compiler));
    }
    CHECK_THAT(set_up("", "11.8").errors, ContainsSubstring("works with CUDA 12 and 13"));
}

TEST_CASE_METHOD(FreshMachine, "a failed install names its cause, and its log") {
    install("mamba", "echo Could not solve for environment specs; exit 1");
    CHECK_THAT(set_up("", "12.7").errors, ContainsSubstring("no packages that match") &&
                                              ContainsSubstring("CUDALAB_CUDA is 12.7") &&
                                              !ContainsSubstring("network"));
    install("mamba", "echo Download error; exit 1");
    CHECK_THAT(set_up().errors, ContainsSubstring("Download error") &&
                                    ContainsSubstring("network") &&
                                    ContainsSubstring("The whole log is"));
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
