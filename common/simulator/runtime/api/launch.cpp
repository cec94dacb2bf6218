// Kernel launches: the calls behind `<<<...>>>`, and the shapes that are refused.
#include <fmt/format.h>

#include "simulator/runtime/api/call.hpp"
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

cudaError_t launch(Call& call, Stream& stream, Kernel& kernel, const Shape& shape,
                   void** arguments) {
    const Card& card = call.device().card;
    if (const auto excess = excess_declared(kernel, card, call.session.lines))
        return call.mistake(cudaErrorInvalidValue, Kind::bad_launch_config, *excess);
    const auto refuse = [&](cudaError_t error, const std::string& problem) {
        return call.mistake(
            error, Kind::bad_launch_config,
            {.summary = fmt::format("{}{} never ran: {}.", kernel.name, shape.text(), problem),
             .advice = "CUDA refuses such a launch silently, unless the program checks for it."});
    };
    if (const auto problem = shape_problem(shape, card)) return refuse(bad_shape_error, *problem);
    if (const auto problem = kernel_problem(kernel, shape))
        return refuse(cudaErrorInvalidValue, *problem);

    KernelLaunch command{&kernel, shape};
    for (const std::uint32_t parameter : kernel.function->parameters) {
        const auto* bytes = static_cast<const std::uint8_t*>(*arguments++);
        command.arguments.emplace_back(bytes, bytes + kernel.function->variables[parameter].size);
    }
    return call.submit(stream, std::move(command));
}

}  // namespace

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
    const Shape shape{{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes};
    const auto find_and_launch = [&](Call& call, Stream& stream) {
        return call.with_kernel(
            stub, [&](Kernel& kernel) { return launch(call, stream, kernel, shape, arguments); });
    };
    return on_stream(launch_call, handle, find_and_launch, std::exchange(popped_line, {}));
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* configuration, const void* stub,
                                void** arguments) {
    for (const cudaLaunchAttribute& attribute :
         std::span(configuration->attrs, configuration->numAttrs)) {
        if (attribute.id != cudaLaunchAttributeCooperative &&
            attribute.id != cudaLaunchAttributeClusterDimension)
            continue;
        run_call(__func__, Needs::nothing, [](Call& call) -> cudaError_t {
            call.unsupported("cooperative launches or clusters");
        });
    }
    return cudaLaunchKernel(stub, configuration->gridDim, configuration->blockDim, arguments,
                            configuration->dynamicSmemBytes, configuration->stream);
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
