#include "grading/identity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>

#include <fstream>
#include <random>
#include <set>

#include "base/errors.hpp"
#include "course/cases.hpp"
#include "grading/test_data.hpp"
#include "running/test_program.hpp"
#include "toolchain/toolchain.hpp"

namespace cudalab::grading {
namespace {

/// A file that is absent counts as empty. Programs are large, so this reads a piece at a time.
std::string hash_of_files(const std::vector<fs::path>& files) {
    std::string hashes;
    std::string piece(std::size_t{1} << 20, '\0');
    for (const fs::path& path : files) {
        std::ifstream file(path, std::ios::binary);
        while (file.read(piece.data(), std::ssize(piece)).gcount() > 0)
            hashes += sha256(std::string_view(piece).substr(0, file.gcount()));
        hashes += '\n';
    }
    return sha256(hashes);
}

}  // namespace

std::string sha256(std::string_view bytes) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
    return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string new_secret() {
    std::random_device random;
    return fmt::format("{:08x}", fmt::join(std::array{random(), random(), random(), random()}, ""));
}

Provenance tool_versions(const Installation& installation) {
    std::vector<fs::path> parts{"/proc/self/exe", installation.worker(),
                                installation.built_runner(), installation.simulator(),
                                installation.built_stand_ins()};
    for (const fs::path& folder : installation.include_folders()) {
        const std::set<fs::path> files(fs::recursive_directory_iterator(folder), {});
        std::ranges::copy_if(files, std::back_inserter(parts),
                             [](const fs::path& file) { return fs::is_regular_file(file); });
    }
    return {fmt::format("{}+{:.12}", CUDALAB_VERSION, hash_of_files(parts)),
            Toolchain(installation).toolkit().version};
}

std::string identity_of(const Task& task, const Installation& installation) {
    const Exercise& exercise = task.exercise;
    std::vector<fs::path> files{test_program(installation, exercise), exercise.driver};
    std::vector<fs::path> instructors_tests = task.hidden_files;
    for (const fs::path& file : task.hidden_files)
        files.push_back(test_program(installation, file));
    if (exercise.is_instructors && !has_cases(exercise))
        instructors_tests.push_back(exercise.tests);
    std::string names =
        fmt::format("{} {} {}", exercise.is_program, exercise.files, exercise.given);
    for (const std::string& name : exercise.given) files.push_back(exercise.starter / name);
    for (const auto& words : {exercise.sources, exercise.nvcc_flags})
        names += fmt::to_string(fmt::join(words, " "));
    if (has_cases(exercise)) {
        files.push_back(exercise.tests);
        for (const std::string& name : files_of(read_cases(exercise.tests))) {
            files.push_back(data_folder_of(exercise.tests) / name);
            names += name + "/";
        }
    }
    for (const fs::path& tests : instructors_tests) {
        for (const fs::path& file : data_files_of(test_sources(installation, tests))) {
            files.push_back(file);
            names += file.filename().string() + "/";
        }
    }
    std::string flags;
    for (const char* variable : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
        if (const char* value = std::getenv(variable)) flags += value;
    }
    if (task.has_thresholds()) flags += " with overruns measured";
    return sha256(fmt::format("{} {} {} {} {} {} {} {} {}", exercise.name, exercise.points,
                              exercise.card->id, exercise.builds, exercise.counts_traffic,
                              task.hidden_tests, flags, names, hash_of_files(files)));
}

}  // namespace cudalab::grading
