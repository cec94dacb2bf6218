// What each CUDA release really says is understood. tests/messages/record adds a release.
#include <toml++/toml.h>

#include "support/support.hpp"
#include "toolchain/compile_failures.hpp"
#include "toolchain/compile_inputs.hpp"
#include "toolchain/diagnostics.hpp"
#include "toolchain/messages.hpp"

using namespace cudalab;
using namespace cudalab::testing;

namespace {

const toml::table& cases() {
    static const toml::table table = toml::parse(read_file(tests_folder() / "messages/cases.toml"));
    return table;
}

/// One recorded run of nvcc.
struct Recorded {
    Recorded(const fs::path& file, const std::string& name) {
        const std::string text = "\n" + read_file(file) + "=== ";
        const std::size_t heading = text.find("\n=== " + name + "\n");
        REQUIRE(heading != std::string::npos);
        const std::size_t status = text.find('\n', heading + 1) + 1;
        const std::size_t output = text.find('\n', status) + 1;
        const std::size_t divider = text.find("--- errors\n", output);
        const std::size_t errors = text.find('\n', divider) + 1;
        finished = {std::stoi(text.substr(status, output - status)),
                    text.substr(output, divider - output),
                    text.substr(errors, text.find("\n=== ", divider) + 1 - errors)};
        printed = finished.output;
        inputs = take_input_report(finished);
        const std::string code = "\n\n" + cases()[name]["code"].value_or(std::string());
        sources.files["a.cu"].text = code;
        last_line = {"a.cu", static_cast<int>(std::ranges::count(code, '\n')) + 1};
    }

    worker::Failure error() const { return first_compile_error(finished.errors, sources); }
    std::vector<CompileWarning> warnings() const {
        return compile_warnings(finished.errors, sources);
    }

    Finished finished;
    std::string printed;  ///< On stdout.
    InputReport inputs;
    SourceMap sources;
    sim::Location last_line;
};

template <typename Check>
void for_each_release(Check check) {
    const std::set<fs::path> releases = files_in("messages", ".txt");
    REQUIRE(releases.size() >= 3);
    for (const fs::path& release : releases) {
        INFO("CUDA " << release.stem());
        check(release);
    }
}

}  // namespace

TEST_CASE("each release's errors are placed and explained") {
    for_each_release([](const fs::path& release) {
        for (const auto& [name, entry] : cases()) {
            const std::optional<std::string> words = entry.at_path("says").value<std::string>();
            if (!words) continue;
            INFO(name.str());
            const Recorded run(release, std::string(name.str()));
            CHECK_THAT(run.error().message, ContainsSubstring(*words));
            CHECK(run.error().message.size() < 400);
            CHECK(run.error().locations == std::vector{run.last_line});
            CHECK(!why_failure_proves_nothing(run.finished));
            CHECK(!messages::machine_fault.is_in(run.finished.errors));
            CHECK(!missing_header(run.finished.errors));
        }
    });
}

TEST_CASE("each release's warnings are sorted by what they mean") {
    for_each_release([](const fs::path& release) {
        const Recorded unused(release, "unused names");
        CHECK(diagnostics_in(unused.finished.errors, unused.sources).size() >= 2);
        CHECK(unused.warnings().empty());

        const std::vector<CompileWarning> idle = Recorded(release, "warning").warnings();
        REQUIRE(idle.size() == 1);
        CHECK(idle[0].failure.message == "nvcc warns: expression has no effect");
        CHECK(!idle[0].is_symbol_misuse);

        const auto misuses = Recorded(release, "device variable on the host").warnings();
        CHECK(std::ranges::count(misuses, true, &CompileWarning::is_symbol_misuse) == 2);
    });
}

TEST_CASE("each release's failures are told apart") {
    for_each_release([](const fs::path& release) {
        const auto errors = [&](const char* name) {
            return Recorded(release, name).finished.errors;
        };
        CHECK(missing_header(errors("missing header")) == "mine.h");
        CHECK(!why_failure_proves_nothing(Recorded(release, "missing header").finished));
        for (const char* name : {"missing library header", "missing library"}) {
            CHECK_THAT(why_failure_proves_nothing(Recorded(release, name).finished).value_or(""),
                       ContainsSubstring("cudnn_absent, which is not installed"));
        }
        CHECK_THAT(Recorded(release, "bad PTX").error().message, ContainsSubstring("'nonsense'"));
        CHECK_THAT(Recorded(release, "too much shared memory").error().message,
                   ContainsSubstring("compile: Entry function"));
        for (const char* name : {"bad PTX", "error directive", "failed static_assert"})
            CHECK(messages::refusal_of_card.is_in(errors(name)));
        CHECK(messages::no_such_function.is_in(errors("missing export")));
        for (const char* name : {"export of another type", "export with overloads"})
            CHECK(messages::function_of_other_type.is_in(errors(name)));
        // Both are needed for a failure to be remembered.
        CHECK(errors("error for the default card").starts_with("a.cu(3)"));
        CHECK(messages::front_end_summary.is_in(errors("error for the default card")));
    });
}

TEST_CASE("each release describes itself and its inputs") {
    for_each_release([](const fs::path& release) {
        const Toolkit toolkit = toolkit_described_by(Recorded(release, "dry run").finished.errors);
        CHECK(toolkit.major == std::stoi(release.stem()));
        CHECK(toolkit.version.starts_with(release.stem().string() + "."));
        CHECK(toolkit.headers.string().ends_with("/targets/x86_64-linux/include"));
        CHECK(toolkit_named_by(Recorded(release, "version").printed).version == toolkit.version);
        CHECK(std::ranges::includes(architectures_in(Recorded(release, "architectures").printed),
                                    std::set{75, 86, 90}));

        const Recorded run(release, "inputs");
        CHECK(run.finished.errors.empty());
        REQUIRE(run.inputs.passes.size() == 1);
        CHECK(run.inputs.passes[0].front() == "a.cpp");
        CHECK(run.inputs.passes[0].back() == "a b.h");
        CHECK(std::ranges::count(run.inputs.search_path, "absent") == 1);
        CHECK(std::ranges::count(run.inputs.search_path,
                                 "/opt/cuda/bin/../targets/x86_64-linux/include") == 1);
        CHECK(std::ranges::any_of(run.inputs.linked, [](const std::string& file) {
            return file.starts_with('/') && file.ends_with("/libc.so");
        }));
    });
}

TEST_CASE("code that is quoted in an error is not taken for a fault of the machine") {
    const Finished quoted{2, "", "a.cu(1): error: expected a \";\"\n  puts(\"out of memory\")\n"};
    CHECK(!why_failure_proves_nothing(quoted));
    CHECK(why_failure_proves_nothing({1, "", "cc1plus: out of memory allocating 8 bytes\n"}));
}

TEST_CASE("a learner's line is found at the end of a very long message") {
    const std::string output = "/usr/include/b.h(9): error: no\n  instantiation of \"" +
                               std::string(200'000, 'x') + "\" at line 7 of a.cu\n";
    CHECK(first_compile_error(output, {{{"a.cu", {}}}}).locations ==
          std::vector<sim::Location>{{"a.cu", 7}});
}
