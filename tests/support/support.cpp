#include "support/support.hpp"

#include <sstream>

namespace cudalab::testing {

// The test programs lie in tests/ of the build tree, one level down, just as bin/cudalab does.
const Installation& installation() {
    static const Installation built = Installation::own();
    return built;
}

const Catalogue& catalogue() {
    static const Catalogue course(installation().labs(), installation().solutions());
    return course;
}

fs::path program_path() {
    return fs::canonical("/proc/self/exe").parent_path() / "../bin/cudalab";
}

fs::path tests_folder() {
    return installation().checkout() / "tests";
}

std::set<fs::path> files_in(const std::string& folder, const std::string& extension) {
    std::set<fs::path> files(fs::directory_iterator(tests_folder() / folder), {});
    std::erase_if(files, [&](const fs::path& file) { return file.extension() != extension; });
    return files;
}

std::string fenced_block(const std::string& markdown, std::size_t from,
                         const std::string& language) {
    const std::size_t fence = markdown.find("```" + language + "\n", from);
    REQUIRE(fence != std::string::npos);
    const std::size_t start = markdown.find('\n', fence) + 1;
    return markdown.substr(start, markdown.find("```", start) - start);
}

std::string single_spaced(const std::string& text) {
    std::istringstream words(text);
    std::string joined;
    for (std::string word; words >> word;) joined += (joined.empty() ? "" : " ") + word;
    return joined;
}

int cuda_major() {
    return Toolchain(installation()).toolkit().major;
}

std::string with_this_toolkits_refusal(const std::string& text) {
    if (cuda_major() >= 13) return text;
    return replaced(text, "cudaErrorInvalidValue", "cudaErrorInvalidConfiguration");
}

const GpuTarget& require_gpu() {
    static const GpuTarget target = find_gpu(installation(), Toolchain(installation()));
    if (!target.usable()) SKIP("No usable GPU: " << target.gpu.problem);
    return target;
}

CheckResult check_text(const Checker& checker, const Exercise& exercise, const std::string& text) {
    const ScratchFolder scratch;
    replace_file(scratch.path() / exercise.file_name(), text);
    return checker.check(exercise, scratch.path() / exercise.file_name());
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    INFO("The text to replace must occur exactly once: " << from);
    const std::size_t at = text.find(from);
    REQUIRE(at != std::string::npos);
    REQUIRE(at == text.rfind(from));
    return text.replace(at, from.size(), to);
}

}  // namespace cudalab::testing
