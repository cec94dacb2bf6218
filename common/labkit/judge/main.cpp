// The main function of every lab's test program. It reads a Job from stdin, runs that exercise's
// Catch2 tests, and writes their results to stdout. An empty exercise means all the tests.
//
//   PROGRAM [only|except [TEST NAME...]]
#include <catch2/catch_config.hpp>
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_case_info.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#include <catch2/reporters/catch_reporter_streaming_base.hpp>
#include <iostream>
#include <utility>

#include "labkit/judge/session.hpp"

namespace labkit::judge {

using namespace cudalab::worker;

Session& session() {
    static Session instance;
    return instance;
}

void fail(Failure failure) {
    session().explanation = std::move(failure);
    FAIL();
    std::abort();
}

void give_no_verdict(Failure failure) {
    session().test.status = Status::not_judged;
    session().test.failure = std::move(failure);
    fail({});
}

namespace {

std::vector<std::string> command_words;

bool is_chosen(const std::string& test) {
    if (command_words.empty()) return true;
    const bool is_named = std::count(command_words.begin() + 1, command_words.end(), test) != 0;
    return is_named == (command_words.front() == "only");
}

int points_of(const Catch::TestCaseInfo& test) {
    constexpr std::string_view prefix = "points=";
    for (const Catch::Tag& tag : test.tags) {
        const std::string text(tag.original);
        if (text.starts_with(prefix)) return std::stoi(text.substr(prefix.size()));
    }
    return 0;
}

/// Keeps the first failure of each test, in the kit's or the test's own words.
class Reporter : public Catch::StreamingReporterBase {
public:
    explicit Reporter(Catch::ReporterConfig&& config) : StreamingReporterBase(std::move(config)) {
        // Stdout carries the results, so what a test prints is dropped.
        m_preferences.shouldRedirectStdOut = true;
    }

    static std::string getDescription() { return "Collects results for cudalab"; }

    void testCaseStarting(const Catch::TestCaseInfo& info) override {
        session().test = {.name = info.name, .points = points_of(info)};
        session().test.is_about_speed = std::ranges::count(info.tags, Catch::Tag("speed")) != 0;
        session().worst_overrun.reset();
        // It then ends at its first call.
        if (!is_chosen(info.name)) session().test.status = Status::skipped;
        // A test's inputs must not depend on which tests ran before it.
        std::vector<std::uint64_t> material(info.name.begin(), info.name.end());
        material.insert(material.end(), {session().job.seed, session().job.seed >> 32});
        std::seed_seq seed(material.begin(), material.end());
        session().random.seed(seed);
    }

    void assertionEnded(const Catch::AssertionStats& stats) override {
        TestResult& test = session().test;
        const Catch::AssertionResult& result = stats.assertionResult;
        const std::optional<Failure> explanation = std::exchange(session().explanation, {});
        if (test.status != Status::passed) return;
        if (result.getResultType() == Catch::ResultWas::ExplicitSkip) {
            test.status = Status::skipped;
            test.failure.message = std::string(result.getMessage());
        } else if (result.getResultType() == Catch::ResultWas::ThrewException) {
            test.status = Status::not_judged;
            test.failure.message = "The test could not run: " + std::string(result.getMessage());
        } else if (!result.isOk()) {
            test.status = Status::failed;
            test.failure = explanation.value_or(Failure{});
            for (const Catch::MessageInfo& info : stats.infoMessages) {
                test.failure.message += (test.failure.message.empty() ? "" : "\n") + info.message;
            }
            if (test.failure.message.empty()) {
                test.failure.message = "This does not hold: " + result.getExpression();
            }
        }
    }

    void testCaseEnded(const Catch::TestCaseStats& stats) override {
        TestResult& test = session().test;
        if (!is_chosen(test.name)) return;
        if (const auto& overrun = session().worst_overrun;
            overrun && test.status == Status::passed) {
            test.status = Status::failed;
            test.failure = *overrun;
            test.call = session().overrunning_call;
        }
        if (test.status == Status::passed && stats.totals.assertions.total() == 0) {
            test.status = Status::not_judged;
            test.failure.message = "The test asserts nothing.";
        } else if (test.status == Status::passed &&
                   std::cmp_less_equal(stats.totals.assertions.total(), test.calls_made)) {
            // Each call counts as one assertion. The verdict stands, and `validate` objects.
            test.failure.message =
                "The test makes calls but asserts nothing about them, so an answer that does "
                "nothing passes it.";
        }
        // What a wrong answer did to its worker must not spill into the next test.
        if (test.status == Status::failed || test.status == Status::not_judged)
            session().workers.clear();
        session().results.push_back(std::move(test));
    }
};

CATCH_REGISTER_REPORTER("labkit", Reporter)

}  // namespace
}  // namespace labkit::judge

int main(int argc, char** argv) try {
    using labkit::judge::session;
    labkit::judge::command_words = {argv + 1, argv + argc};
    session().job = cudalab::worker::parse_job({std::istreambuf_iterator<char>(std::cin), {}});

    const std::optional<std::string>& exercise = session().job.exercise;
    const std::string file_tag = exercise ? "[#" + *exercise + "]" : "*";
    const std::array arguments{"labkit", "--filenames-as-tags", "--order=decl", "--reporter=labkit",
                               file_tag.c_str()};
    Catch::Session().run(static_cast<int>(arguments.size()), arguments.data());

    session().workers.clear();
    std::cout << cudalab::worker::to_bytes(session().results);
} catch (const std::exception& error) {
    std::cerr << "These tests are run by `cudalab check`: " << error.what() << '\n';
    return 2;
}
