/// @file
/// Calling an answer's kernels and host functions, in the worker.
///
/// A call fails its test by itself if the answer crashes, hangs, exits, throws, leaves a CUDA
/// error, or makes a mistake that the simulator calls an error. A Scenario can allow some of that.
///
/// If the answer passes a test while it uses `__activemask()`, the test runs once more, with every
/// warp split in two at that point.
#pragma once

#include <typeinfo>

#include "labkit/arrays.hpp"
#include "labkit/show.hpp"
#include "worker/job.hpp"

namespace labkit {

using cudalab::sim::ApiCall;
using cudalab::sim::Finding;
using cudalab::sim::Injection;
using cudalab::sim::Kind;
using cudalab::sim::launch_call;
using cudalab::sim::Location;
using cudalab::sim::Shape;
using cudalab::worker::Failure;

/// The conditions of a call, where they are not the ordinary ones.
struct Scenario {
    /// Follows the call in a failure's message: "with in[7] = -1".
    std::string story;
    /// One of the exercise's further builds in `lab.toml`.
    std::string build;
    /// CUDA calls to make fail. On a GPU the test is skipped. The call's findings are left for
    /// the test to judge, with MakesNoMistakes.
    std::vector<Injection> failures;
    /// Findings that are no fault here, along with the CUDA errors that come with them.
    std::vector<Kind> expected;
    /// Warnings that a right answer may earn, and that would only distract. Errors still count.
    std::vector<Kind> quiet_warnings;
    /// On the simulator, each warp stalls after this many global accesses. See sim::Settings.
    std::uint32_t stall_after = 0;
    /// Launches are traced, but no thread runs, so a launch can be judged at a size that is too
    /// large to simulate. On a GPU the test is skipped.
    bool skips_kernels = false;
    /// Run the optimised build, and count its traffic in place of checking it. The exercise needs
    /// `counts_traffic = true` in `lab.toml`.
    bool counts_traffic = false;
    bool may_exit = false;
    /// For state that CUDA keeps until the process ends.
    bool fresh_process = false;
    std::size_t output_limit = std::size_t{1} << 20;
    /// As `counts_traffic`, with all that `cudalab profile` counts as well. It adds a run of ptxas.
    bool counts_costs = false;
    /// Run the exercise's build on another simulated card, such as "t4", in a fresh process. It is
    /// for answers that must ask what card they are on. On a GPU the test is skipped.
    std::optional<std::string> card;
    /// Multiplies the simulator's limit on work, for a large input on which a simple right answer
    /// could reach it.
    std::uint32_t work_allowance = 1;
};

/// What a call did.
struct Run {
    /// If false, it ran on a GPU, and `trace` is empty.
    bool simulated = false;
    cudalab::sim::Trace trace;
    std::string output;                      ///< Stdout, including what kernels printed.
    std::string errors;                      ///< Stderr.
    cudaError_t last_error = cudaSuccess;    ///< What it left for `cudaGetLastError`.
    cudaError_t device_error = cudaSuccess;  ///< What synchronising after it returned.
    std::optional<int> exit_status;          ///< Set if it called `exit`.
    bool counted_traffic = false;
    bool counted_costs = false;
};

/// What a call of a host function did, and its result.
template <typename Result>
struct Returned : Run {
    Result value{};
};

/// Whether the tests are running on the simulator.
bool on_simulator();

/// One way of compiling the answer.
struct Build {
    std::string library;  ///< Empty if it did not compile.
    Failure error;
};

/// One of the exercise's further builds. It need not have compiled.
Build build_named(const std::string& name);

/// @cond
namespace detail {

struct Passed {
    cudalab::worker::Argument argument;
    UntypedArray* array = nullptr;
    std::string text;
};

/// Converts what a test passes to a parameter of type T.
template <typename T>
struct Parameter : Passed {
    Parameter(T value) {
        argument.bytes.resize(sizeof value);
        std::memcpy(argument.bytes.data(), &value, sizeof value);
        text = show(value);
    }
};

template <typename T>
struct Parameter<T*> : Passed {
    Parameter(Array<std::remove_const_t<T>>& passed)
        : Passed{passed.as_argument(), &passed, passed.name()} {}
    Parameter(std::nullptr_t)
        : Passed{{.bytes = cudalab::worker::Bytes(sizeof(T*))}, nullptr, "nullptr"} {}
};

struct Callee {
    std::string name;
    std::string type;
    Scenario scenario;
};

Run call(const Callee& callee, std::optional<Shape> shape, std::vector<Passed> arguments,
         void* result = nullptr, std::uint32_t result_size = 0);

}  // namespace detail
/// @endcond

/// A `__global__` function of the answer or its driver: `Kernel<int*, int> add_one("add_one")`.
template <typename... Parameters>
class Kernel {
public:
    explicit Kernel(std::string name, Scenario scenario = {})
        : callee_{std::move(name), typeid(void(Parameters...)).name(), std::move(scenario)} {}

    Kernel with(Scenario scenario) const { return Kernel(callee_.name, std::move(scenario)); }

    /// Launches it, and waits for it: `add_one.launch({4, 256}, data, 1000)`.
    Run launch(Shape shape, detail::Parameter<Parameters>... arguments) const {
        return detail::call(callee_, shape, {std::move(arguments)...});
    }

private:
    detail::Callee callee_;
};

template <typename Type>
class Function;

/// A host function that the exercise's driver exports with #LABKIT_EXPORT.
template <typename Result, typename... Parameters>
class Function<Result(Parameters...)> {
public:
    explicit Function(std::string name, Scenario scenario = {})
        : callee_{std::move(name), typeid(Result(Parameters...)).name(), std::move(scenario)} {}

    Function with(Scenario scenario) const { return Function(callee_.name, std::move(scenario)); }

    /// Calls it, and then waits for the device.
    /// @return A Run, or a Returned if it has a result.
    auto operator()(detail::Parameter<Parameters>... arguments) const {
        if constexpr (std::is_void_v<Result>) {
            return detail::call(callee_, std::nullopt, {std::move(arguments)...});
        } else {
            Result value{};
            Run run = detail::call(callee_, std::nullopt, {std::move(arguments)...}, &value,
                                   sizeof value);
            return Returned<Result>{std::move(run), value};
        }
    }

private:
    detail::Callee callee_;
};

}  // namespace labkit
