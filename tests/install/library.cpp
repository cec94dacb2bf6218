// Another CMake project uses the error-check library.
#include "support/support.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

struct OtherProject {
    void must_run(std::vector<std::string> words) const {
        const Finished finished =
            run({std::move(words), folder, {{"PATH", toolchain.search_path()}}});
        INFO(finished.output << finished.errors);
        REQUIRE(finished.status == 0);
    }

    void configure(const fs::path& source, const char* build, const std::string& setting) const {
        must_run({CMAKE_PROGRAM, "-S", source, "-B", build, "-G", GENERATOR,
                  std::string("-DCMAKE_MAKE_PROGRAM=") + BUILD_PROGRAM, setting});
    }

    void require_it_works(const std::string& setting) const {
        // nvcc cannot work from every path that a checkout may have.
        fs::copy(tests_folder() / "install/consumer", folder / "consumer");
        configure("consumer", "build", setting);
        must_run({CMAKE_PROGRAM, "--build", "build"});
        CHECK_THAT(
            run({{folder / "build/consumer"}}).output,
            ContainsSubstring("consumer.cu:6") && ContainsSubstring("cudaErrorMemoryAllocation"));
        CHECK_THAT(read_file(folder / "build/CMakeCache.txt"), !ContainsSubstring("Catch2"));
        int objects = 0;
        for (const fs::path& file : fs::recursive_directory_iterator(folder / "build"))
            objects += file.extension() == ".o" && file.string().find(".dir/") != std::string::npos
                           ? 1
                           : 0;
        CHECK(objects == 1);
    }

    const Toolchain toolchain{installation()};
    ScratchFolder scratch;
    const fs::path folder = scratch.path();
};

}  // namespace

TEST_CASE_METHOD(OtherProject, "find_package finds the library, installed alone and then moved") {
    configure(installation().checkout() / "common/check", "library",
              "-DCMAKE_INSTALL_PREFIX=first");
    must_run({CMAKE_PROGRAM, "--install", "library", "--prefix", folder / "first"});
    fs::rename(folder / "first", folder / "moved");
    require_it_works("-DCMAKE_PREFIX_PATH=" + (folder / "moved").string());
}

TEST_CASE_METHOD(OtherProject, "FetchContent takes the library from a git URL") {
    // A repository of the files as they are now, committed or not.
    fs::create_directories(folder / "repository");
    for (const char* part : {"CMakeLists.txt", ".setup", "common", "labs"})
        fs::copy(installation().checkout() / part, folder / "repository" / part,
                 fs::copy_options::recursive);
    must_run({"git", "init", "--quiet", "--initial-branch=main", "repository"});
    must_run({"git", "-C", "repository", "add", "."});
    must_run({"git", "-C", "repository", "-c", "user.name=test", "-c",
              "user.email=test@example.invalid", "-c", "commit.gpgsign=false", "commit", "--quiet",
              "--message=The workbook"});
    require_it_works("-DREPOSITORY=file://" + (folder / "repository").string());
}
