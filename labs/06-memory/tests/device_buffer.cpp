#include <labkit/labkit.hpp>

using namespace labkit;

namespace {

/// Puts the input in a buffer, reads the output from one, and returns that buffer's size.
using Journey = Function<int(const double*, double*, int)>;
const Journey use_a_buffer("use_a_buffer");
const Journey move_into_new("move_into_a_new_buffer");
const Journey move_onto_old("move_onto_an_old_buffer");
const Journey move_onto_same_size("move_onto_a_buffer_of_the_same_size");
const Journey move_onto_smaller("move_onto_a_smaller_buffer");
const Journey move_onto_itself("move_a_buffer_onto_itself");

struct Arrays {
    int n = 100;
    HostArray<double> input{"input", full_range<double>(n)};
    HostArray<double> output{"output", Unset{n}};

    /// @param buffers How many the driver makes. It copies into one, and out of one.
    Run require_kept(const Journey& journey, int buffers) {
        auto run = journey(input, output, n);
        if (run.value == -1) {
            FAIL(
                "A DeviceBuffer cannot be moved like this. Once a class has a destructor or "
                "deletes its copies, it has only the moves that you write.");
        }
        REQUIRE_THAT(output, Holds(input.initial_values()).given(input));
        if (run.value != n)
            FAIL("The buffer holds " << n << " elements, but its size() is " << run.value << ".");
        REQUIRE_THAT(run, HasNo(Kind::leak));

        const auto calls = std::ranges::count_if(
            run.trace.calls, [](const ApiCall& call) { return call.bytes != 0; });
        INFO("Your class allocated or copied memory. A move only hands the pointer over.");
        REQUIRE(calls <= buffers + 2);
        return run;
    }

    /// The journey must survive the failure of each cudaFree in turn.
    void require_no_throw(const Journey& journey, int buffers) {
        const Run healthy = require_kept(journey, buffers);
        INFO("A destructor must not throw. C++ ends the whole program if it does.");
        for (const Scenario& scenario : failing_each(healthy, "cudaFree", cudaErrorInvalidValue))
            REQUIRE_THAT(journey.with(scenario)(input, output, n), Returns(n));
    }
};

}  // namespace

TEST_CASE_METHOD(Arrays, "a buffer frees its memory when it is destroyed", "[points=1]") {
    require_kept(use_a_buffer, 1);
    INFO(after_small_sizes);
    Arrays{large_size}.require_kept(use_a_buffer, 1);
}

TEST_CASE_METHOD(Arrays, "a move into a new buffer leaves one owner", "[points=1]") {
    require_kept(move_into_new, 1);
    INFO(after_small_sizes);
    Arrays{large_size}.require_kept(move_into_new, 1);
}

TEST_CASE_METHOD(Arrays, "a move onto an old buffer frees what that one held", "[points=2]") {
    require_kept(move_onto_old, 2);
    require_kept(move_onto_itself, 2);
    Arrays{}.require_kept(move_onto_same_size, 2);
    Arrays{}.require_kept(move_onto_smaller, 2);
    Arrays{1}.require_kept(move_onto_old, 2);
    INFO(after_small_sizes);
    Arrays{large_size}.require_kept(move_onto_old, 2);
}

TEST_CASE("a buffer cannot be copied", "[points=1]") {
    {
        INFO("`DeviceBuffer<double> b = a;` compiles, so two buffers could own the same memory.");
        REQUIRE_FALSE(Function<bool()>("has_copy_constructor")().value);
    }
    INFO("`b = a;` compiles, so two buffers could own the same memory.");
    REQUIRE_FALSE(Function<bool()>("has_copy_assignment")().value);
}

TEST_CASE_METHOD(Arrays, "the destructor does not throw when cudaFree fails", "[points=1]") {
    require_no_throw(use_a_buffer, 1);
}
