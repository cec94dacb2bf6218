#include "labkit/judge/abnormal_endings.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cudalab/check/causes.hpp>

#include "base/exit_status.hpp"
#include "labkit/judge/mistakes.hpp"
#include "labkit/judge/session.hpp"
#include "simulator/wording.hpp"

namespace labkit::judge {

using namespace cudalab::worker;

namespace {

using cudalab::sim::find_kind;
using Cutoff = Exchange::Cutoff;

std::string_view first_line(std::string_view text) {
    return text.substr(0, text.find('\n'));
}

std::string_view last_line(std::string_view text) {
    if (text.ends_with('\n')) text.remove_suffix(1);
    return text.substr(text.rfind('\n') + 1);
}

std::string describe_signal(int signal, const std::string& errors) {
    switch (signal) {
        case SIGSEGV:
        case SIGBUS:
            return "a segmentation fault: it followed a bad pointer, ran past the end of an array, "
                   "or recursed without end.";
        case SIGFPE: return "an arithmetic fault, which is usually an integer divided by zero.";
        case SIGILL:
        case SIGTRAP:
            return "an illegal instruction. A function that ends without returning its value does "
                   "this.";
        case SIGABRT:
            return errors.empty()
                       ? "an abort."
                       : "an abort, after printing " + in_quotes(first_line(errors)) + ".";
        default: return fmt::format("signal {} ({}).", signal, strsignal(signal));
    }
}

/// Gives the running test a finding that the simulator could not make.
Failure add_finding(Kind kind, const std::string& summary) {
    return failure_from(
        session().test.findings.emplace_back(Finding{.kind = kind, .summary = summary}));
}

/// Marks the test as one whose answer must be kept off the GPU, and ends it.
[[noreturn]] void fail_as_endless(const std::string& message) {
    fail(add_finding(Kind::timeout, message));
}

bool may_be_the_machines_doing(const Exchange& exchange) {
    if (exchange.cutoff == Cutoff::blocked || exchange.cutoff == Cutoff::overran) return true;
    const int status = exchange.exit_status.value_or(0);
    if (cudalab::was_ended_from_outside(status) || cudalab::fatal_signal(status) == SIGPROF)
        return true;
    if (!exchange.reply) return false;
    const Reply& reply = *exchange.reply;
    return find_kind(reply.trace.findings, Kind::timeout) != nullptr ||
           find_kind(reply.trace.findings, Kind::unsupported) != nullptr ||
           reply.detail.find("bad_alloc") != std::string::npos;
}

void check_cutoff(const Exchange& exchange, const Scenario& scenario) {
    // The simulator saw this call end, and a GPU may be slow because others are using it.
    if (!on_simulator() &&
        (exchange.cutoff == Cutoff::blocked || exchange.cutoff == Cutoff::overran)) {
        give_no_verdict(
            {"On the GPU, your code had not returned when the time limit was reached.\n"
             "Either the GPU is busy, or your threads wait for each other there."});
    }
    switch (exchange.cutoff) {
        case Cutoff::none: return;
        case Cutoff::flooded:
            fail({fmt::format(
                "Your code printed more than {} MiB, and was stopped. It began with {}.\n"
                "Look for printing inside a long or endless loop.",
                scenario.output_limit >> 20,
                in_quotes(
                    first_line(exchange.output.empty() ? exchange.errors : exchange.output)))});
        case Cutoff::blocked:
            fail_as_endless(
                "Your code stopped doing anything, and never returned.\n"
                "It is asleep, or waiting for something that will not happen.");
        case Cutoff::overran:
            fail_as_endless("Your code never returned.\nLook for a loop that never ends.");
        case Cutoff::garbled:
            fail({"Your code damaged the process it ran in. Look for a stray write on the host."});
    }
}

void check_refusal(const Reply& reply) {
    if (reply.ending == Reply::Ending::unfit) fail({.message = reply.detail, .nothing_ran = true});
    if (reply.ending == Reply::Ending::broken)
        give_no_verdict({"The test could not run: " + reply.detail + "."});
    if (reply.ending == Reply::Ending::unsupported)
        give_no_verdict(add_finding(Kind::unsupported, cudalab::not_covered(reply.detail)));
}

void check_findings(const Reply& reply, const Scenario& scenario) {
    const std::vector<Finding>& findings = reply.trace.findings;
    // An injected failure leads to findings that would hide the test's better explanation.
    if (scenario.failures.empty() || reply.ending == Reply::Ending::dying) {
        for (const Finding& finding : findings) {
            if (!is_quiet(finding, scenario) &&
                std::ranges::count(scenario.expected, finding.kind) == 0)
                session().test.findings.push_back(finding);
        }
        const std::optional<Failure> mistake = first_mistake(reply.trace, scenario.expected);
        if (mistake) fail(*mistake);
    }
    if (const Finding* missing = find_kind(findings, Kind::unsupported))
        give_no_verdict(failure_from(*missing));
}

void check_exit(const Exchange& exchange, int status, const Scenario& scenario) {
    if (status == cudalab::over_limit_status && !session().job.launcher.empty()) {
        fail_as_endless(
            fmt::format("Your code was stopped, because it {:.200}.", last_line(exchange.errors)));
    }
    if (cudalab::fatal_signal(status) == SIGPROF) {
        fail_as_endless(
            "Your code called exit, and then the program never finished.\nLook for a loop that "
            "never ends, in a destructor or in a function that was given to atexit.");
    }
    const bool chose_status = exchange.reply && exchange.reply->exited;
    if (const int signal = cudalab::fatal_signal(status); signal != 0 && !chose_status) {
        Failure failure{"Your host code crashed with " + describe_signal(signal, exchange.errors)};
        if (exchange.reply && exchange.reply->trace.crash.line != 0)
            failure.locations = {exchange.reply->trace.crash};
        fail(failure);
    }
    if (scenario.may_exit) return;
    fail({fmt::format(
        "Your code called exit({}), which ended the program before it could return.{}", status,
        exchange.errors.empty() ? ""
                                : "\nIt printed " + in_quotes(first_line(exchange.errors)) + ".")});
}

}  // namespace

void end_test_if_abnormal(const Exchange& exchange, const Scenario& scenario) {
    session().test.machine_had_a_part |= may_be_the_machines_doing(exchange);
    check_cutoff(exchange, scenario);
    if (exchange.reply) {
        check_refusal(*exchange.reply);
        check_findings(*exchange.reply, scenario);
    }
    if (exchange.exit_status) return check_exit(exchange, *exchange.exit_status, scenario);
    if (!exchange.reply) return;

    if (exchange.reply->ending == Reply::Ending::threw) {
        fail({fmt::format("Your code threw an exception that nothing caught:\n{:.1000}",
                          exchange.reply->detail)});
    }
    const auto error = static_cast<cudaError_t>(exchange.reply->device_error);
    if (error != cudaSuccess && scenario.expected.empty() && scenario.failures.empty()) {
        const char* cause = cudalab::likely_cause(error);
        fail({fmt::format("A kernel failed with {}.{}{}", show(error),
                          cause != nullptr ? "\nLikely cause: " : "",
                          cause != nullptr ? cause : "")});
    }
}

}  // namespace labkit::judge
