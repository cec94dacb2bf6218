#include "support/support.hpp"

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

fs::path tests_folder() {
    return installation().checkout() / "tests";
}

void require_gpu() {
    static const GpuTarget target = find_gpu(installation(), Toolchain(installation()));
    if (!target.usable()) SKIP("No usable GPU: " << target.gpu.problem);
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
