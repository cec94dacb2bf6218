// Kernel launches: the calls behind `<<<...>>>`, and the shapes that are refused.
#include <fmt/format.h>

#include "simulator/runtime/api/capture_rules.hpp"
#include "simulator/runtime/api/commands.hpp"
#include "simulator/runtime/api/declared_memory.hpp"
#include "simulator/runtime/host/clock.hpp"

using namespace cudalab::sim;

namespace {

/// What `<<<...>>>` has pushed for the stub that it calls next.
struct Configuration {
    dim3 grid;
    dim3 block;
    std::size_t shared_bytes;
    cudaStream_t stream;
    LineId line;
};

thread_local std::vector<Configuration> configurations;
/// The stack at the launch itself would show the kernel's definition, not its caller.
thread_local std::optional<LineId> popped_line;

constexpr cudaError_t bad_shape_error =
    CUDART_VERSION < 13000 ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue;

constexpr const char* silent_refusal =
    "CUDA refuses such a launch silently, unless the program checks for it.";

std::string too_many_threads(const Shape& shape, std::uint64_t limit) {
    return fmt::format("it has {} threads in a block, and the limit is {}", shape.block.count(),
                       limit);
}

std::optional<std::string> extent_problem(const char* what, Dim size,
                                          const std::array<std::uint32_t, 3>& limits) {
    const std::array extent{size.x, size.y, size.z};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (extent[axis] > limits[axis]) {
            return fmt::format("its {} is {} in {}, and the limit is {}", what, extent[axis],
                               "xyz"[axis], limits[axis]);
        }
    }
    return std::nullopt;
}

/// Why no kernel could be launched in this shape, if none could.
std::optional<std::string> shape_problem(const Shape& shape, const Card& card) {
    if (shape.grid.count() == 0) return "it has no blocks";
    if (shape.block.count() == 0) return "its blocks have no threads";
    if (shape.block.count() > card.threads_per_block)
        return too_many_threads(shape, card.threads_per_block);
    const auto problem = extent_problem("block", shape.block, card.block_extent);
    return problem ? problem : extent_problem("grid", shape.grid, card.grid_extent);
}

/// Why this kernel could not, if it could not.
std::optional<std::string> kernel_problem(Kernel& kernel, const Shape& shape) {
    if (shape.block.count() > kernel.most_threads)
        return too_many_threads(shape, kernel.most_threads);
    const std::uint64_t shared =
        std::max(shape.shared_bytes, shape.shared_bytes + kernel.static_shared_bytes());
    if (shared <= kernel.shared_limit) return std::nullopt;
    return fmt::format("it needs {} bytes of shared memory in a block, and the limit is {}", shared,
                       kernel.shared_limit);
}

cudaError_t refuse_launch(const Call& call, const KernelLaunch& launch, cudaError_t error,
                          const std::string& problem,
                          const std::optional<std::string>& opt_in = {}) {
    FindingLog::Description description{
        .summary =
            fmt::format("{}{} never ran: {}.", launch.kernel->name, launch.shape.text(), problem),
        .advice = silent_refusal + (opt_in ? "\n" + *opt_in : "")};
    if (opt_in) description.evidence.topic = "shared-memory-opt-in";
    return call.mistake(error, Kind::bad_launch_config, description);
}

/// What to do about more shared memory than a kernel may have now, where some card would give it.
std::optional<std::string> shared_memory_advice(Kernel& kernel, const Shape& shape,
                                                const Card& card) {
    const std::uint64_t shared = shape.shared_bytes + kernel.static_shared_bytes();
    if (shape.block.count() > kernel.most_threads ||
        shape.shared_bytes > most_shared_bytes_of_any_card ||
        shared > most_shared_bytes_of_any_card)
        return std::nullopt;
    const std::string call =
        fmt::format("cudaFuncSetAttribute({}, cudaFuncAttributeMaxDynamicSharedMemorySize, {})",
                    kernel.name, shape.shared_bytes);
    if (kernel.shared_limit != card.shared_bytes_per_block)
        return fmt::format("The program set that limit itself. This launch needs {}.", call);
    if (shared > card.opt_in_shared_bytes()) {
        return fmt::format("This card can give a block at most {} bytes. Some give more, after {}.",
                           card.opt_in_shared_bytes(), call);
    }
    return fmt::format(
        "This card can give a block up to {} bytes, but only to a kernel that has asked. Before "
        "the launch, call {}.",
        card.opt_in_shared_bytes(), call);
}

cudaError_t refuse_for_registers(const Call& call, const Kernel& kernel, const Shape& shape,
                                 std::uint32_t registers) {
    const Card& card = call.device().card;
    return call.mistake(
        cudaErrorLaunchOutOfResources, Kind::bad_launch_config,
        {.summary = fmt::format(
             "{}{} never ran: it needs {} registers for each thread, and a block's {} are then "
             "enough for only {} threads.",
             kernel.name, shape.text(), registers, card.registers_per_block,
             threads_that_fit(registers, card.registers_per_block)),
         .advice = fmt::format(
             "{}\nThat is ptxas's count for an optimised build for sm_{}. Use smaller blocks, or "
             "give the kernel __launch_bounds__({}), which makes the compiler use fewer registers.",
             silent_refusal, card.architecture, shape.block.count()),
         .evidence = {.topic = "too-many-registers"}});
}

/// All the blocks must be resident at once. The simulated card has far fewer multiprocessors than a
/// real one, so only a program that asked what fits is held to its number.
cudaError_t check_cooperative(const Call& call, const KernelLaunch& launch) {
    constexpr std::uint64_t few_multiprocessors = 20;
    constexpr std::uint64_t most_multiprocessors = 192;
    const Card& card = call.device().card;
    Kernel& kernel = *call.simulator.modules.find_kernel(launch.kernel->stub);
    const Shape& shape = launch.shape;
    const std::uint64_t resident = std::max<std::uint64_t>(
        card.resident_blocks(shape.block.count(),
                             shape.shared_bytes + kernel.static_shared_bytes()),
        1);
    const std::uint64_t needed = divided_up(shape.grid.count(), resident);
    const auto present = static_cast<std::uint64_t>(card.multiprocessors);
    if (needed <= present) return cudaSuccess;
    if (card.id != default_card.id || kernel.was_asked_for_occupancy ||
        needed > most_multiprocessors) {
        return refuse_launch(
            call, launch, cudaErrorCooperativeLaunchTooLarge,
            fmt::format(
                "a cooperative launch needs all its blocks on the card at once, and each of "
                "its {} multiprocessors holds only {}",
                present, resident));
    }
    if (needed > few_multiprocessors) {
        call.session.log.report(
            {Kind::bad_launch_config, call.line, 0, Severity::warning},
            {.summary = fmt::format("The cooperative launch of {}{} needs a card with at least {} "
                                    "multiprocessors.",
                                    kernel.name, shape.text(), needed),
             .advice = "All its blocks must be on the card at once, so a smaller card refuses it. "
                       "cudaOccupancyMaxActiveBlocksPerMultiprocessor says how many fit."});
    }
    return cudaSuccess;
}

cudaError_t launch_kernel(const void* stub, const Shape& shape, void** arguments,
                          cudaStream_t handle, std::span<const cudaLaunchAttribute> attributes) {
    const auto find_and_launch = [&](Call& call, Stream& stream) {
        KernelLaunch launch{};
        cudaError_t error = make_launch(call, stub, shape, arguments, launch);
        for (const cudaLaunchAttribute& attribute : attributes) {
            if (error == cudaSuccess)
                error = set_attribute(call, launch, attribute.id, attribute.val);
        }
        if (error == cudaSuccess) return call.submit(stream, std::move(launch));
        Capture* capture = capture_of(call, stream);
        if (capture != nullptr && !capture->invalidated_at) capture->invalidated_at = call.line;
        return error;
    };
    return on_stream(launch_call, handle, find_and_launch, std::exchange(popped_line, {}));
}

}  // namespace

cudaError_t cudalab::sim::make_launch(const Call& call, const void* stub, const Shape& shape,
                                      void** arguments, KernelLaunch& launch) {
    return call.with_kernel(stub, [&](Kernel& kernel) {
        const Card& card = call.device().card;
        launch = {&kernel, shape};
        if (const auto excess = excess_declared(kernel, card, call.session.lines))
            return call.mistake(cudaErrorInvalidValue, Kind::bad_launch_config, *excess);
        if (const auto problem = shape_problem(shape, card))
            return refuse_launch(call, launch, bad_shape_error, *problem);
        if (const auto problem = kernel_problem(kernel, shape))
            return refuse_launch(call, launch, cudaErrorInvalidValue, *problem,
                                 shared_memory_advice(kernel, shape, card));
        if (const auto registers =
                call.session.registers.too_many(kernel, shape.block.count(), card))
            return refuse_for_registers(call, kernel, shape, *registers);
        for (const std::uint32_t parameter : kernel.function->parameters) {
            if (arguments == nullptr || *arguments == nullptr)
                return refuse_launch(call, launch, cudaErrorInvalidValue,
                                     "it needs an array with the address of each argument");
            const auto* bytes = static_cast<const std::uint8_t*>(*arguments++);
            launch.arguments.emplace_back(bytes,
                                          bytes + kernel.function->variables[parameter].size);
        }
        return cudaSuccess;
    });
}

cudaError_t cudalab::sim::set_attribute(const Call& call, KernelLaunch& launch,
                                        cudaLaunchAttributeID id,
                                        const cudaLaunchAttributeValue& value) {
    switch (id) {
        case cudaLaunchAttributeCooperative:
            launch.is_cooperative = value.cooperative != 0;
            return launch.is_cooperative ? check_cooperative(call, launch) : cudaSuccess;
        case cudaLaunchAttributeClusterDimension:
            if (Dim(value.clusterDim.x, value.clusterDim.y, value.clusterDim.z).count() <= 1)
                return cudaSuccess;
            call.unsupported("clusters of blocks");
        case cudaLaunchAttributeProgrammaticStreamSerialization:
            // Only a card from 9.0 on can start a kernel early. Thrust asks for it on every card.
            if (value.programmaticStreamSerializationAllowed == 0 ||
                call.device().card.architecture < 90)
                return cudaSuccess;
            [[fallthrough]];
        case cudaLaunchAttributeProgrammaticEvent:
#if CUDART_VERSION >= 12040
        case cudaLaunchAttributeLaunchCompletionEvent:
        case cudaLaunchAttributeDeviceUpdatableKernelNode:
#endif
            call.unsupported("launch attributes that let work start early or change a graph");
        // The rest change only speed.
        default: return cudaSuccess;
    }
}

extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes,
                                     cudaStream_t stream) {
    Simulator& simulator = Simulator::instance();
    const std::scoped_lock lock(simulator.mutex);
    const InsideRuntime inside;
    configurations.push_back({grid, block, shared_bytes, stream, simulator.session.current_line()});
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes,
                                       cudaStream_t* stream) {
    if (configurations.empty()) return last_error() = cudaErrorMissingConfiguration;
    const Configuration& top = configurations.back();
    *grid = top.grid;
    *block = top.block;
    *shared_bytes = top.shared_bytes;
    *stream = top.stream;
    popped_line = top.line;
    configurations.pop_back();
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments,
                             std::size_t shared_bytes, cudaStream_t handle) {
    return launch_kernel(stub, shape_of(grid, block, shared_bytes), arguments, handle, {});
}

cudaError_t cudaLaunchCooperativeKernel(const void* stub, dim3 grid, dim3 block, void** arguments,
                                        std::size_t shared_bytes, cudaStream_t handle) {
    cudaLaunchAttribute attribute{cudaLaunchAttributeCooperative};
    attribute.val.cooperative = 1;
    return launch_kernel(stub, shape_of(grid, block, shared_bytes), arguments, handle,
                         {&attribute, 1});
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* given, const void* stub,
                                void** arguments) {
    return launch_kernel(stub, shape_of(given->gridDim, given->blockDim, given->dynamicSmemBytes),
                         arguments, given->stream,
                         {given->attrs, given->attrs == nullptr ? 0 : given->numAttrs});
}

// CUDA 13 launches through a handle. The stub's own address serves as one.
cudaError_t __cudaGetKernel(const void** handle, const void* stub) {
    *handle = stub;
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* handle, dim3 grid, dim3 block, void** arguments,
                               std::size_t shared_bytes, cudaStream_t stream) {
    return cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
}

}  // extern "C"
