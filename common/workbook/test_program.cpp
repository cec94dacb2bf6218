#include "workbook/test_program.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <mutex>
#include <sstream>

#include "workbook/cache.hpp"
#include "workbook/errors.hpp"
#include "workbook/toolchain.hpp"

namespace cudalab {
namespace {

std::string name_for(const fs::path& source) {
    // The file's name is part of the program, which picks tests by it.
    std::string content = source.filename().string() + "\n" + read_file(source);
    for (const fs::path& file : headers_beside(source)) content += read_file(file);
    return "built-" + fingerprint(content);
}

std::vector<std::string> kit_command(const Installation& installation, const fs::path& source) {
    if (!fs::exists(installation.kit_command())) {
        throw ToolError(fmt::format(
            "this copy of cudalab cannot compile tests, so it cannot use {}", source.string()));
    }
    const Toolchain toolchain(installation);
    const std::map<std::string, std::string> places{{"{prefix}", installation.prefix()},
                                                    {"{cuda}", toolchain.toolkit().headers}};
    std::vector<std::string> words;
    std::istringstream lines(read_file(installation.kit_command()));
    for (std::string word; std::getline(lines, word);) {
        for (const auto& [name, place] : places) {
            if (const std::size_t at = word.find(name); at != std::string::npos)
                word.replace(at, name.size(), place);
        }
        words.push_back(word);
    }
    // An installed copy names no folder for its compiler. The one that built it suits it best.
    if (fs::exists(installation.toolchain() / words.at(0)))
        words[0] = installation.toolchain() / words[0];
    return words;
}

/// Changes whenever the compiler or one of the kit's libraries does.
std::string version_of(const std::vector<std::string>& command) {
    std::string version;
    for (const std::string& word : command)
        version += fs::is_regular_file(word) ? stamp_of(word) : word;
    return fingerprint(version);
}

void build(std::vector<std::string> command, const fs::path& source, const fs::path& program) {
    const fs::path draft = fs::path(program).concat(fmt::format(".{}.part", getpid()));
    command.insert(command.begin() + 1, {"-o", draft, "-x", "c++", source, "-x", "none"});
    fs::create_directories(program.parent_path());
    if (const Finished finished = run({command}); finished.status != 0) {
        throw UsageError(fmt::format("the tests in {} do not compile:\n{:.3000}", source.string(),
                                     finished.errors));
    }
    fs::rename(draft, program);
}

}  // namespace

fs::path test_program(const Installation& installation, const fs::path& source) {
    const std::string name = name_for(fs::absolute(source));
    if (fs::exists(installation.tests_of(name))) return installation.tests_of(name);

    const std::vector<std::string> command = kit_command(installation, source);
    fs::path program = cache_folder() / "tests" / version_of(command) / name;
    static std::mutex one_build_at_a_time;
    const std::scoped_lock lock(one_build_at_a_time);
    if (!fs::exists(program)) build(command, fs::absolute(source), program);
    return program;
}

fs::path test_program(const Installation& installation, const Exercise& exercise) {
    // A package has its own program for an exercise whose tests it has changed.
    const bool has_own_program =
        exercise.is_instructors ||
        (fs::exists(exercise.tests) && fs::exists(installation.tests_of(name_for(exercise.tests))));
    return has_own_program ? test_program(installation, exercise.tests)
                           : installation.tests_of(exercise.lab);
}

}  // namespace cudalab
