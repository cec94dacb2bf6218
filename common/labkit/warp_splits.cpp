#include "labkit/warp_splits.hpp"

#include <catch2/generators/catch_generators.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>

#include "labkit/judge/session.hpp"

namespace labkit::detail {

using namespace cudalab::worker;

namespace {

using judge::session;

/// One run of a test.
struct Pass {
    bool splits_warps = false;
    bool read_active_mask = false;
} pass;

/// Catch2 runs a test once for each value of a generator, and asks for the next after each run.
class Passes : public Catch::Generators::IGenerator<bool> {
public:
    Passes() { pass = {}; }
    const bool& get() const override { return pass.splits_warps; }

private:
    bool next() override {
        TestResult& test = session().test;
        if (!pass.splits_warps) {
            pass.splits_warps = pass.read_active_mask && test.status == Status::passed;
            return pass.splits_warps;
        }
        if (test.status == Status::failed) {
            test.failure.message +=
                "\nThis test passes when the lanes of a warp reach __activemask() together. It "
                "failed when they came in two groups, which CUDA allows. __activemask() and "
                "coalesced_threads() name only the lanes that happen to be there, and not every "
                "lane in the branch.";
        }
        return false;
    }
};

/// Acts as if every test began with a GENERATE, so that its own sections repeat too.
class Repeater : public Catch::EventListenerBase {
public:
    using EventListenerBase::EventListenerBase;

    void testCasePartialStarting(const Catch::TestCaseInfo& /*test*/,
                                 std::uint64_t /*part*/) override {
        GENERATE(GeneratorWrapper<bool>(new Passes));
    }
};

CATCH_REGISTER_LISTENER(Repeater)

}  // namespace

bool is_splitting_warps() {
    return pass.splits_warps;
}

void note_active_masks(cudalab::sim::Trace& trace) {
    for (cudalab::sim::LaunchRecord& launch : trace.launches) {
        pass.read_active_mask |= launch.read_active_mask;
        if (pass.splits_warps) launch.workload.atomics = launch.workload.longest_run = {};
    }
}

}  // namespace labkit::detail
