// Makes a Catch2 test of each case in the file that CUDALAB_CASES names. The kit's main runs them.
#include <iostream>
#include <map>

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
            !larger_case_uses_kernels(one)) {
            REQUIRE(passes(Failure{"When no kernel does anything, " + output.name +
                                   " is still right.\nThe work must be done by a kernel, and no "
                                   "larger case shows that yours do it."}));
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

    std::uintmax_t size_of(const Case& one) const {
        std::uintmax_t bytes = 0;
        for (const std::string& name : cudalab::files_of({one}))
            bytes += fs::file_size(data_ / name);
        return bytes;
    }

    /// Whether the answer's kernels make a difference to a case, be its output right or wrong.
    bool uses_kernels(const Case& one) {
        if (const auto known = uses_kernels_.find(&one); known != uses_kernels_.end())
            return known->second;
        const auto run = [&] {
            return output_of(one, program_for(one).run_unjudged(invocation_for(one)));
        };
        const Output output = run();
        if (!judge(one, output))
            return uses_kernels_[&one] = !is_right_without_kernels(one, output);
        // An output that differs at every run shows nothing.
        return uses_kernels_[&one] = !are_alike(one, output, output.without_kernels()) &&
                                     are_alike(one, output, run());
    }

    /// An answer may need no kernel for a case of one element, or of zeros. What it does with
    /// larger cases tells it from one that works on the host. A smaller case would not.
    bool larger_case_uses_kernels(const Case& one) {
        // Students lack the hidden cases, and their checks should agree with their marks.
        const auto rank = [&](const Case& each) {
            return std::tuple(each.needs_kernels, !each.hidden, size_of(each));
        };
        const Case& largest = *std::ranges::max_element(all_, {}, rank);
        const std::uintmax_t least = std::min(size_of(one), size_of(largest));
        return uses_kernels(largest) || std::ranges::any_of(all_, [&](const Case& other) {
                   return other.needs_kernels && other.hidden == largest.hidden &&
                          size_of(other) >= least && uses_kernels(other);
               });
    }

    fs::path data_;
    std::vector<Case> all_;
    std::map<const Case*, bool> uses_kernels_;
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
