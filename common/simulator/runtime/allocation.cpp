// Allocating and freeing device memory.
#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "simulator/checkers/naming.hpp"
#include "simulator/runtime/call.hpp"
#include "simulator/wording.hpp"

using namespace cudalab::sim;

namespace {

/// The learner's name for what a line allocates.
const std::string& name_allocated_at(const Simulator& simulator, LineId line) {
    static auto* const names = new std::map<LineId, std::string>{{0, ""}};
    const auto [entry, is_new] = names->try_emplace(line);
    if (is_new) {
        const Location& location = simulator.lines[line];
        std::ifstream source(std::filesystem::path(simulator.settings.source_folder) /
                             location.file);
        std::string text;
        for (int number = 0; number < location.line; ++number) std::getline(source, text);
        entry->second = allocated_variable(text);
    }
    return entry->second;
}

cudaError_t allocate(Call& call, void** pointer, std::size_t size) {
    call.bytes = size;
    if (const cudaError_t error = call.give(pointer, nullptr); error != cudaSuccess || size == 0)
        return error;
    GlobalMemory& memory = call.simulator.hardware.memory;
    const std::uint64_t available =
        card::memory_bytes - std::min(memory.bytes_in_use(), card::memory_bytes);
    try {
        if (size > available) throw std::bad_alloc();
        Region& region = memory.allocate(size);
        region.allocated_at = call.line;
        region.name = name_allocated_at(call.simulator, call.line);
        return call.give(pointer, reinterpret_cast<void*>(region.base));
    } catch (const std::bad_alloc&) {
        return call.failure(cudaErrorMemoryAllocation,
                            fmt::format("it asked for {} bytes, and {} are free", size, available));
    }
}

cudaError_t release(Call& call, Address address) {
    if (address == 0) return cudaSuccess;
    Simulator& simulator = call.simulator;
    if (const cudaError_t fault = simulator.synchronise(); fault != cudaSuccess) return fault;

    Region* region = simulator.hardware.memory.nearest(address);
    const auto invalid = [&](const std::string& what, std::vector<LineId> lines = {}) {
        return call.mistake(cudaErrorInvalidValue, Kind::invalid_free,
                            {fmt::format("{} was given {}.", call.name, what), std::move(lines)});
    };
    if (region == nullptr || region->is_variable)
        return invalid("a pointer that did not come from cudaMalloc");
    const std::string name = buffer_name(*region, simulator.lines);
    if (address != region->base) {
        return invalid(
            fmt::format(
                "a pointer {} from the start of {}. It needs the very pointer that cudaMalloc gave",
                cudalab::counted(std::max(address, region->base) - std::min(address, region->base),
                                 "byte"),
                name),
            {region->allocated_at});
    }
    if (region->freed) {
        return invalid(fmt::format("{}, which was already freed{}", name,
                                   on_line(region->freed_at, simulator.lines)),
                       {region->freed_at, region->allocated_at});
    }
    simulator.hardware.memory.free(*region, call.line);
    return cudaSuccess;
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, std::size_t size) {
    return run_call(__func__, Needs::context,
                    [&](Call& call) { return allocate(call, pointer, size); });
}

cudaError_t cudaFree(void* pointer) {
    return run_call(__func__, Needs::context,
                    [&](Call& call) { return release(call, reinterpret_cast<Address>(pointer)); });
}

cudaError_t cudaMemGetInfo(std::size_t* available, std::size_t* total) {
    return run_call(__func__, Needs::context, [&](Call& call) {
        const std::uint64_t used = call.simulator.hardware.memory.bytes_in_use();
        call.give(total, card::memory_bytes);
        return call.give(available, card::memory_bytes - std::min(used, card::memory_bytes));
    });
}
