#include "running/test_program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <mutex>
#include <sstream>

#include "base/cache.hpp"
#include "base/errors.hpp"
#include "course/cases.hpp"
#include "toolchain/compile_failures.hpp"
#include "toolchain/compile_inputs.hpp"
#include "toolchain/toolchain.hpp"

namespace cudalab {
namespace {

std::string name_for(const fs::path& source) {
    // The file's name is part of the program, which picks tests by it.
    std::string content = source.filename().string() + "\n" + read_file(source);
    for (const fs::path& file : headers_used_by(source)) content += read_file(file);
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

Cache::Entry build(std::vector<std::string> command, const fs::path& source, const Cache& cache,
                   const std::string& key) {
    const ScratchFolder scratch;
    const fs::path program = scratch.path() / "tests";
    const std::vector<std::string> reporting = reporting_flags();
    command.insert(command.begin() + 1, {"-o", program, "-x", "c++", source, "-x", "none"});
    command.insert(command.end(), reporting.begin(), reporting.end());
    // The rule is named after the program, where the report's reader expects an object file.
    command.insert(command.end(), {"-MT", "tests.o"});
    std::map<std::string, std::string> environment = Toolchain::settings();
    std::set<std::string> named;
    for (const auto& [name, value] : environment) {
        std::istringstream folders(value);
        for (std::string folder; std::getline(folders, folder, ':');) named.insert(folder);
    }
    environment.insert({{"LC_ALL", "C"}, {"TMPDIR", scratch.path()}});

    const auto started = file_clock_now();
    Finished finished = run({command, {}, environment});
    const InputReport report = take_input_report(finished);
    require_sound_machine(finished, scratch.path());
    if (finished.status != 0) {
        throw UsageError(fmt::format("the tests in {} do not compile:\n{:.3000}", source.string(),
                                     finished.errors));
    }
    const CompileInputs inputs = inputs_of(report, named, started);
    return cache.store(key, read_file(program), fmt::to_string(fmt::join(inputs.users_files, "\n")),
                       inputs.stamps, name_for(source));
}

/// The notes list the user's files that it was made from.
Cache::Entry find_or_build(const Installation& installation, const fs::path& source) {
    const std::string name = name_for(source);
    if (fs::exists(installation.tests_of(name))) return {installation.tests_of(name), source};

    const std::vector<std::string> command = kit_command(installation, source);
    const std::string key =
        fmt::format("{} {:?} {}", version_of(command), source.string(), Toolchain::settings());
    const Cache cache(cache_folder() / "tests");
    static std::mutex one_build_at_a_time;
    const std::scoped_lock lock(one_build_at_a_time);
    // What can never be reused from the cache is still built only once for each command.
    static std::map<std::string, Cache::Entry> built_here;
    if (const auto built = built_here.find(key + name); built != built_here.end())
        return built->second;
    if (std::optional<Cache::Entry> entry = cache.find(key + name)) return *entry;
    Cache::Entry entry = build(command, source, cache, key + name);
    if (!entry.inputs.are_current()) built_here[key + name] = entry;
    return entry;
}

}  // namespace

fs::path test_program(const Installation& installation, const fs::path& source) {
    return find_or_build(installation, fs::absolute(source)).product;
}

std::vector<fs::path> test_sources(const Installation& installation, const fs::path& source) {
    std::vector<fs::path> files;
    std::istringstream lines(find_or_build(installation, fs::absolute(source)).notes);
    for (std::string line; std::getline(lines, line);) files.emplace_back(line);
    return files;
}

fs::path test_program(const Installation& installation, const Exercise& exercise) {
    if (has_cases(exercise)) return installation.built_tests_of("cases");
    // A package has its own program for an exercise whose tests it has changed.
    const bool has_own_program =
        exercise.is_instructors ||
        (fs::exists(exercise.tests) && fs::exists(installation.tests_of(name_for(exercise.tests))));
    return has_own_program ? test_program(installation, exercise.tests)
                           : installation.built_tests_of(exercise.lab);
}

std::map<std::string, std::string> test_environment(const Exercise& exercise) {
    if (!has_cases(exercise)) return {};
    return {{cases_variable, exercise.tests}};
}

}  // namespace cudalab
