// Makes a Catch2 test of each case in the file that CUDALAB_CASES names. The kit's main runs them.
#include <iostream>

#include "case_tests/comparison.hpp"
#include "labkit/labkit.hpp"
#include "labkit/programs/program.hpp"

namespace labkit {
namespace {

namespace fs = std::filesystem;
using cudalab::Case;

class Cases {
public:
    explicit Cases(const fs::path& file)
        : data_(cudalab::data_folder_of(file)), all_(cudalab::read_cases(file)) {}

    const std::vector<Case>& all() const { return all_; }

    void test(const Case& one) {
        const ProgramRun run = program_for(one).run(invocation_for(one));
        REQUIRE_THAT(run, ExitsWith(one.exit_status));
        const Output output = output_of(one, run);
        REQUIRE(passes(judge(one, output)));
        if (one.must_free) REQUIRE_THAT(run, HasNo(Kind::leak));
        if (one.needs_kernels && on_simulator() && is_right_without_kernels(one, output) &&
            !largest_needs_kernels()) {
            REQUIRE(passes(Failure{"When no kernel does anything, " + output.name +
                                   " is still right.\nThe work must be done by a kernel, not by "
                                   "the host."}));
        }
    }

private:
    std::string read(const std::string& name) const { return cudalab::read_file(data_ / name); }

    Program program_for(const Case& one) const {
        constexpr std::size_t mebibyte = 1 << 20;
        Scenario scenario{.may_exit = one.exit_status != 0};
        // A right answer may print its numbers with more digits.
        if (!one.output)
            scenario.output_limit += 4 * fs::file_size(data_ / one.expected) / mebibyte * mebibyte;
        ProgramLimits limits;
        if (one.limits.steps) limits.steps = static_cast<std::uint64_t>(*one.limits.steps);
        if (one.limits.cuda_calls)
            limits.cuda_calls = static_cast<std::uint64_t>(*one.limits.cuda_calls);
        limits.host_seconds = one.limits.host_seconds.value_or(limits.host_seconds);
        return Program().with(scenario).limited_to(limits);
    }

    Invocation invocation_for(const Case& one) const {
        Invocation invocation{one.arguments, one.stdin_file ? read(*one.stdin_file) : ""};
        for (const std::string& name : one.inputs) invocation.files[name] = read(name);
        // The program expects the folder of its output to be there.
        if (const fs::path folder = fs::path(one.output.value_or("")).parent_path();
            !folder.empty())
            invocation.files[folder / ".keep"] = "";
        return invocation;
    }

    static Output output_of(const Case& one, const ProgramRun& run) {
        return one.output ? run.file(*one.output) : run.printed();
    }

    Verdict judge(const Case& one, const Output& output) const {
        return compare(one, read(one.expected), output);
    }

    bool is_right_without_kernels(const Case& one, const Output& output) const {
        return !judge(one, output.without_kernels());
    }

    /// A right answer may need no kernel for a case of one element, or of zeros. What it does with
    /// the largest case tells it from one that works on the host.
    bool largest_needs_kernels() {
        if (largest_needs_kernels_) return *largest_needs_kernels_;
        // Students lack the hidden cases, and their checks should agree with their marks.
        const auto rank = [&](const Case& one) {
            std::uintmax_t bytes = 0;
            for (const std::string& name : cudalab::files_of({one}))
                bytes += fs::file_size(data_ / name);
            return std::tuple(one.needs_kernels, !one.hidden, bytes);
        };
        const Case& largest = *std::ranges::max_element(all_, {}, rank);
        const Output output =
            output_of(largest, program_for(largest).run_unjudged(invocation_for(largest)));
        return largest_needs_kernels_.emplace(!judge(largest, output) &&
                                              !is_right_without_kernels(largest, output));
    }

    fs::path data_;
    std::vector<Case> all_;
    std::optional<bool> largest_needs_kernels_;
};

class CaseTest : public Catch::ITestInvoker {
public:
    CaseTest(Cases& cases, const Case& one) : cases_(cases), case_(one) {}
    void invoke() const override { cases_.test(case_); }

private:
    Cases& cases_;
    const Case& case_;
};

bool register_cases() noexcept try {
    const char* variable = std::getenv(cudalab::cases_variable);
    if (variable == nullptr) return false;
    const fs::path file = variable;
    // An answer inherits this program's environment.
    unsetenv(cudalab::cases_variable);

    static Cases cases(file);
    // An exercise's tests are picked by the name of their source, which Catch2 does not copy.
    static const std::string source = cudalab::data_folder_of(file).filename().string() + ".cpp";
    for (const Case& one : cases.all()) {
        const std::string tags = "[points=" + std::to_string(one.points) + "]";
        const Catch::AutoReg registered(Catch::Detail::make_unique<CaseTest>(cases, one),
                                        {source.c_str(), 1}, "", {one.title, tags});
    }
    return true;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    std::_Exit(2);
}

[[maybe_unused]] const bool has_registered = register_cases();

}  // namespace
}  // namespace labkit
