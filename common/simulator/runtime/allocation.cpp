// Allocating and freeing device, managed and pinned memory.
#include <fmt/format.h>

#include <cstring>

#include "simulator/checkers/naming.hpp"
#include "simulator/limits.hpp"
#include "simulator/runtime/call.hpp"
#include "simulator/runtime/host_pages.hpp"
#include "simulator/runtime/tracing.hpp"
#include "simulator/wording.hpp"

using namespace cudalab::sim;
using Residence = Region::Residence;

namespace {

constexpr std::size_t pitch_alignment = 512;

/// The learner's name for what a call allocates. A member takes its owner's name too, as in
/// "bins.data_", since a class allocates all of its buffers on one line.
std::string name_allocated_by(const Call& call) {
    static auto* const names = new std::map<std::pair<LineId, LineId>, std::string>;
    Simulator& simulator = call.simulator;
    const LineId caller = call.line == 0 ? 0 : simulator.host_lines.caller();
    const auto [entry, is_new] = names->try_emplace({call.line, caller});
    if (is_new) {
        const std::string variable = allocated_variable(source_text(simulator, call.line));
        const std::string owner = constructed_variable(source_text(simulator, caller));
        entry->second = owner.empty() || variable.empty() ? variable : owner + "." + variable;
    }
    return entry->second;
}

std::uint64_t available_memory(const Call& call) {
    const std::uint64_t total = simulated_card.memory(call.simulator.settings.memory_limit);
    return total - std::min(call.simulator.hardware.memory.bytes_in_use(), total);
}

/// Ends a whole program that asks for more than our card has, but no more than a real one may have.
void stop_if_only_our_card_is_too_small(const Call& call, std::size_t size) {
    constexpr std::uint64_t largest_card = std::uint64_t{256} << 30;
    Simulator& simulator = call.simulator;
    if (!simulator.settings.whole_program || size > largest_card) return;
    simulator.log.report(
        {Kind::unsupported, call.line},
        {.message = fmt::format("{} asked for {} bytes, and the simulated card has {} free. A real "
                                "card may have more. This one gets half of the limit on memory.",
                                call.name, size, available_memory(call)),
         .advice = limit_advice(true, "--max-memory")});
    simulator.give_up();
}

cudaError_t allocate(Call& call, void** pointer, std::size_t size,
                     Residence residence = Residence::device, unsigned attachment = 0) {
    call.traced.bytes = size;
    if (const cudaError_t error = call.give(pointer, nullptr); error != cudaSuccess || size == 0)
        return error;
    if (size > available_memory(call)) {
        stop_if_only_our_card_is_too_small(call, size);
        return call.failure(
            cudaErrorMemoryAllocation,
            fmt::format("it asked for {} bytes, and {} are free", size, available_memory(call)));
    }
    Region& region = call.simulator.hardware.memory.allocate(size);
    if (residence != Residence::device) {
        map_for_host(region, residence);
        call.simulator.pages.add(region, attachment == cudaMemAttachGlobal);
    }
    region.allocated_at = call.line;
    region.name = name_allocated_by(call);
    call.traced.to = endpoint_of(call.simulator, &region, region.base);
    return call.give(pointer, reinterpret_cast<void*>(region.base));
}

cudaError_t allocate_rows(Call& call, void** pointer, std::size_t* pitch, std::size_t width,
                          __uint128_t rows) {
    const std::size_t padded = (std::min<std::size_t>(width, SIZE_MAX / 2) + pitch_alignment - 1) /
                               pitch_alignment * pitch_alignment;
    if (const cudaError_t error = call.give(pitch, padded); error != cudaSuccess) return error;
    const __uint128_t size = std::min<__uint128_t>(rows, SIZE_MAX) * padded;
    return allocate(call, pointer, static_cast<std::size_t>(std::min<__uint128_t>(size, SIZE_MAX)));
}

/// The allocation that a free names, or null after reporting why it names none.
Region* allocation_to_free(const Call& call, Address address, bool pinned) {
    const SourceLines& lines = call.simulator.lines;
    Region* region = call.simulator.hardware.memory.nearest(address);
    const auto invalid = [&](const std::string& what, std::vector<LineId> places = {}) {
        call.mistake(cudaErrorInvalidValue, Kind::invalid_free,
                     {fmt::format("{} was given {}.", call.name, what), std::move(places)});
        return nullptr;
    };
    const char* allocator = pinned ? "cudaMallocHost" : "cudaMalloc";
    if (region == nullptr || region->is_variable || region->residence == Residence::registered ||
        region->residence == Residence::heap) {
        return invalid(fmt::format("a pointer that did not come from {}", allocator));
    }
    const std::string name = buffer_name(*region, lines);
    if (pinned != (region->residence == Residence::pinned)) {
        return invalid(
            fmt::format("{}, which needs {}", name, pinned ? "cudaFree" : "cudaFreeHost"),
            {region->allocated_at});
    }
    if (address != region->base) {
        const std::uint64_t distance =
            std::max(address, region->base) - std::min(address, region->base);
        return invalid(
            fmt::format("a pointer {} from the start of {}. It needs the very pointer that {} gave",
                        cudalab::counted(distance, "byte"), name, allocator),
            {region->allocated_at});
    }
    if (!region->freed) return region;
    return invalid(
        fmt::format("{}, which was already freed{}", name, on_line(region->freed_at, lines)),
        {region->freed_at, region->allocated_at});
}

Region* live_region_at(const Call& call, const void* pointer) {
    const auto address = reinterpret_cast<Address>(pointer);
    Region* region = call.simulator.hardware.memory.nearest(address);
    // The runtime knows nothing of what a kernel allocated.
    const bool is_live =
        region != nullptr && !region->freed && region->residence != Residence::heap;
    return is_live && region->contains(address, 1) ? region : nullptr;
}

/// cudaFree does not wait if the memory came from cudaMallocAsync.
void report_if_in_use(const Call& call, const Region& region) {
    const SourceLines& lines = call.simulator.lines;
    for (const Work& work : call.simulator.queued.pending()) {
        if (work.name == async_allocation || !work.footprints.contains(region.base)) continue;
        call.mistake(cudaSuccess, Kind::missing_sync,
                     {.message = fmt::format("{} freed {} without waiting for {}{}, which uses it.",
                                             call.name, buffer_name(region, lines), work.name,
                                             on_line(work.line, lines)),
                      .lines = {work.line},
                      .advice = "For memory from cudaMallocAsync, cudaFree does not wait. "
                                "Synchronise first, or use cudaFreeAsync.",
                      .work = {work.id()}});
        return;
    }
}

cudaError_t release(Call& call, void* pointer, bool pinned) {
    if (pointer == nullptr) return cudaSuccess;
    const Region* live = live_region_at(call, pointer);
    if (live != nullptr && live->is_stream_ordered) {
        report_if_in_use(call, *live);
    } else if (const cudaError_t fault = call.simulator.synchronise(); fault != cudaSuccess) {
        return fault;
    }
    Region* region = allocation_to_free(call, reinterpret_cast<Address>(pointer), pinned);
    if (region == nullptr) return cudaErrorInvalidValue;
    call.simulator.free(*region, call.line);
    return cudaSuccess;
}

/// A region that is registered, allocated or declared, and has any of some bytes, or null.
const Region* region_overlapping(const Call& call, const void* pointer, std::size_t size) {
    if (const Region* region = live_region_at(call, pointer)) return region;
    const auto address = reinterpret_cast<Address>(pointer);
    auto& regions = call.simulator.hardware.memory.regions();
    const auto above = regions.upper_bound(address);
    return above != regions.end() && above->first - address < size ? &above->second : nullptr;
}

void queue_whole_write(Call& call, Stream& stream, const Region& region, std::string what) {
    call.queue(stream, Call::Role::release, std::move(what),
               [&] { call.simulator.queued.touch(region, 0, region.size, AccessKind::write); });
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, std::size_t size) {
    return run_call(__func__, Needs::context,
                    [&](Call& call) { return allocate(call, pointer, size); });
}

cudaError_t cudaMallocAsync(void** pointer, std::size_t size, cudaStream_t handle) {
    return on_stream(__func__, handle, [&](Call& call, Stream& stream) {
        const cudaError_t error = allocate(call, pointer, size);
        if (Region* region = error == cudaSuccess ? live_region_at(call, *pointer) : nullptr) {
            region->is_stream_ordered = true;
            queue_whole_write(call, stream, *region, async_allocation);
        }
        return error;
    });
}

cudaError_t cudaMallocManaged(void** pointer, std::size_t size, unsigned flags) {
    return run_call(__func__, Needs::context, [&](Call& call) {
        if (size != 0 && flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
            return call.bad_flags(flags);
        return allocate(call, pointer, size, Residence::managed, flags);
    });
}

cudaError_t cudaMallocHost(void** pointer, std::size_t size) {
    return run_call(__func__, Needs::context,
                    [&](Call& call) { return allocate(call, pointer, size, Residence::pinned); });
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t size, unsigned flags) {
    return run_call(__func__, Needs::context, [&](Call& call) {
        constexpr unsigned known =
            cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
        if (size != 0 && (flags & ~known) != 0) return call.bad_flags(flags);
        return allocate(call, pointer, size, Residence::pinned);
    });
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width,
                            std::size_t height) {
    return run_call(__func__, Needs::context,
                    [&](Call& call) { return allocate_rows(call, pointer, pitch, width, height); });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pitched, cudaExtent extent) {
    return run_call(__func__, Needs::context, [&](Call& call) {
        if (const cudaError_t error =
                call.give(pitched, cudaPitchedPtr{nullptr, 0, extent.width, extent.height});
            error != cudaSuccess)
            return error;
        return allocate_rows(call, &pitched->ptr, &pitched->pitch, extent.width,
                             __uint128_t{extent.height} * extent.depth);
    });
}

cudaError_t cudaFree(void* pointer) {
    return run_call(__func__, Needs::context,
                    [&](Call& call) { return release(call, pointer, false); });
}

cudaError_t cudaFreeHost(void* pointer) {
    return run_call(__func__, Needs::context,
                    [&](Call& call) { return release(call, pointer, true); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t handle) {
    return on_stream(__func__, handle, [&](Call& call, Stream& stream) {
        if (pointer == nullptr) return cudaSuccess;
        Region* region = allocation_to_free(call, reinterpret_cast<Address>(pointer), false);
        if (region == nullptr) return cudaErrorInvalidValue;
        if (region->host_can_reach())
            return call.failure(cudaErrorNotSupported, "managed memory needs cudaFree");
        queue_whole_write(call, stream, *region, async_free);
        call.simulator.free(*region, call.line);
        return cudaSuccess;
    });
}

cudaError_t cudaHostRegister(void* pointer, std::size_t size, unsigned flags) {
    return run_call(__func__, Needs::context, [&](Call& call) {
        constexpr unsigned known =
            cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterReadOnly;
        if ((flags & ~known) != 0) return call.bad_flags(flags);
        if (pointer == nullptr || size == 0)
            return call.failure(cudaErrorInvalidValue, "there is nothing to register");
        if (const Region* taken = region_overlapping(call, pointer, size)) {
            return taken->residence == Residence::registered
                       ? call.failure(cudaErrorHostMemoryAlreadyRegistered,
                                      "some of that memory is already registered")
                       : call.failure(cudaErrorInvalidValue, "that memory came from CUDA");
        }
        call.simulator.hardware.memory.adopt(static_cast<std::uint8_t*>(pointer), size);
        call.simulator.pages.add(*live_region_at(call, pointer));
        return cudaSuccess;
    });
}

cudaError_t cudaHostUnregister(void* pointer) {
    return run_call(__func__, Needs::context, [&](Call& call) {
        const Region* region = live_region_at(call, pointer);
        if (region == nullptr && pointer != nullptr)
            return call.failure(cudaErrorHostMemoryNotRegistered, "that memory is not registered");
        if (region == nullptr || region->residence != Residence::registered ||
            region->base != reinterpret_cast<Address>(pointer))
            return call.failure(cudaErrorInvalidValue,
                                "it needs the very pointer that cudaHostRegister was given");
        const cudaError_t fault = call.simulator.synchronise();
        call.simulator.unregister(*region);
        return fault;
    });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags) {
    return run_call(__func__, Needs::context, [&](Call& call) {
        if (flags != 0) return call.bad_flags(flags);
        const Region* region = live_region_at(call, host_pointer);
        if (region != nullptr && region->host_can_reach() &&
            region->residence != Residence::managed)
            return call.give(device_pointer, host_pointer);
        return call.failure(cudaErrorInvalidValue, "the memory is neither pinned nor registered");
    });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    return run_call(__func__, Needs::context, [&](Call& call) {
        const Region* region = live_region_at(call, pointer);
        cudaPointerAttributes found{};
        found.device = region == nullptr ? cudaInvalidDeviceId : 0;
        if (region == nullptr || region->host_can_reach())
            found.hostPointer = const_cast<void*>(pointer);
        if (region != nullptr) {
            found.devicePointer = const_cast<void*>(pointer);
            found.type = region->residence == Residence::managed ? cudaMemoryTypeManaged
                         : region->host_can_reach()              ? cudaMemoryTypeHost
                                                                 : cudaMemoryTypeDevice;
        }
        return call.give(attributes, found);
    });
}

cudaError_t cudaMemGetInfo(std::size_t* available, std::size_t* total) {
    return run_call(__func__, Needs::context, [&](Call& call) {
        if (total != nullptr) *total = simulated_card.memory(call.simulator.settings.memory_limit);
        if (available != nullptr) *available = available_memory(call);
        return cudaSuccess;
    });
}
