// Copying and filling memory.
#include <fmt/format.h>

#include <cstring>

#include "simulator/checkers/naming.hpp"
#include "simulator/runtime/call.hpp"
#include "simulator/wording.hpp"

using namespace cudalab::sim;
using cudalab::counted;

namespace {

/// One end of a copy.
struct End {
    const char* role;
    Address address;
    Region* region;  ///< Null for host memory.

    End(const Call& call, const char* role, const void* pointer)
        : role(role),
          address(reinterpret_cast<Address>(pointer)),
          region(call.simulator.hardware.memory.nearest(address)) {}

    std::uint8_t* bytes() const {
        return region != nullptr ? region->bytes.get() + (address - region->base)
                                 : reinterpret_cast<std::uint8_t*>(address);
    }
    std::uint8_t* states() const { return region->states.get() + (address - region->base); }
};

cudaError_t check_end(const Call& call, const End& end) {
    const SourceLines& lines = call.simulator.lines;
    if (end.address == 0)
        return call.failure(cudaErrorInvalidValue, fmt::format("its {} is null", end.role));
    const auto too_long = [&](const std::string& name, std::uint64_t size, std::uint64_t offset,
                              LineId allocated_at) {
        return call.mistake(
            cudaErrorInvalidValue, Kind::copy_size,
            {fmt::format("{} was asked for {}{}, but its {}, {}, has only {}.", call.name,
                         counted(call.bytes, "byte"),
                         offset == 0
                             ? ""
                             : fmt::format(" from byte {} on", static_cast<std::int64_t>(offset)),
                         end.role, name, counted(size, "byte")),
             {allocated_at},
             "The call fails, and changes nothing. CUDA counts sizes in bytes, not in elements."});
    };

    if (end.region == nullptr) {
        const WatchedArray* array = call.simulator.provenance.watched_at(end.address);
        if (array == nullptr) return cudaSuccess;
        const std::uint64_t size = array->elements * array->element_size;
        const std::uint64_t offset = end.address - array->address;
        return call.bytes <= size - offset ? cudaSuccess : too_long(array->name, size, offset, 0);
    }
    const Region& region = *end.region;
    if (region.freed) {
        return call.mistake(
            cudaErrorInvalidValue, Kind::use_after_free,
            {fmt::format("The {} of this {}, {}, was already freed{}.", end.role, call.name,
                         buffer_name(region, lines), on_line(region.freed_at, lines)),
             {region.freed_at}});
    }
    if (region.contains(end.address, call.bytes)) return cudaSuccess;
    return too_long(buffer_name(region, lines), region.size, end.address - region.base,
                    region.allocated_at);
}

cudaError_t check_direction(const Call& call, const End& to, const End& from, cudaMemcpyKind kind) {
    static constexpr std::array names{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                      "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};
    if (kind == cudaMemcpyDefault) return cudaSuccess;
    if (static_cast<unsigned>(kind) >= names.size()) {
        return call.failure(cudaErrorInvalidMemcpyDirection,
                            "its direction is not a cudaMemcpyKind");
    }
    const int stated = kind;
    const int actual = (from.region != nullptr ? 2 : 0) + (to.region != nullptr ? 1 : 0);
    if (stated == actual) return cudaSuccess;

    // CUDA refuses a host pointer that is called a device pointer, and forgives the reverse.
    const bool refused = (stated & ~actual) != 0;
    const auto side = [](const End& end) { return end.region != nullptr ? "device" : "host"; };
    return call.mistake(
        refused ? cudaErrorInvalidValue : cudaSuccess, Kind::copy_direction,
        {.message = fmt::format(
             "{} was told {}, but its source is in {} memory and its destination is in {} memory.",
             call.name, names.at(stated), side(from), side(to)),
         .advice = fmt::format("{}The destination comes first, as in an assignment.",
                               refused ? "The call fails, and copies nothing. " : "")});
}

cudaError_t copy(Call& call, void* destination, const void* source, std::size_t size,
                 cudaMemcpyKind kind) {
    call.bytes = size;
    if (size == 0) return cudaSuccess;
    const End to(call, "destination", destination);
    const End from(call, "source", source);
    cudaError_t error = cudaSuccess;
    if (to.address != 0 && from.address != 0) error = check_direction(call, to, from, kind);
    if (error == cudaSuccess) error = check_end(call, to);
    if (error == cudaSuccess) error = check_end(call, from);
    if (error == cudaSuccess) error = call.simulator.synchronise();
    if (error != cudaSuccess) return error;

    std::memmove(to.bytes(), from.bytes(), size);
    if (to.region != nullptr && from.region != nullptr) {
        std::memmove(to.states(), from.states(), size);
    } else if (to.region != nullptr) {
        std::memset(to.states(), holds_value, size);
    }
    call.simulator.provenance.copied(to.address, from.address, size);
    return cudaSuccess;
}

cudaError_t fill(Call& call, void* destination, int value, std::size_t size) {
    call.bytes = size;
    if (size == 0) return cudaSuccess;
    const End to(call, "destination", destination);
    if (const cudaError_t error = check_end(call, to); error != cudaSuccess) return error;
    if (to.region == nullptr) {
        return call.mistake(
            cudaErrorInvalidValue, Kind::host_pointer_on_device,
            {fmt::format("{} was given host memory, but it can only fill device memory.",
                         call.name)});
    }
    std::memset(to.bytes(), value, size);
    std::memset(to.states(), holds_value, size);
    call.simulator.provenance.copied(to.address, 0, size);
    return cudaSuccess;
}

/// Calls `use` with the device address of the variable that a host stand-in names.
cudaError_t with_symbol(const Call& call, const void* symbol,
                        const std::function<cudaError_t(char*)>& use) {
    const auto found = call.simulator.symbols.find(symbol);
    if (found != call.simulator.symbols.end())
        return use(reinterpret_cast<char*>(found->second->base));
    return call.mistake(cudaErrorInvalidSymbol, Kind::symbol_misuse,
                        {.message = fmt::format(
                             "{} was not given a __device__ or __constant__ variable.", call.name),
                         .advice = "It takes the variable itself, without & or quotes."});
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t size, cudaMemcpyKind kind) {
    return run_call(__func__, Needs::context,
                    [&](Call& call) { return copy(call, to, from, size, kind); });
}

cudaError_t cudaMemset(void* to, int value, std::size_t size) {
    return run_call(__func__, Needs::context,
                    [&](Call& call) { return fill(call, to, value, size); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, std::size_t size,
                               std::size_t offset, cudaMemcpyKind kind) {
    return run_call(__func__, Needs::context, [&](Call& call) {
        return with_symbol(call, symbol,
                           [&](char* to) { return copy(call, to + offset, from, size, kind); });
    });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, std::size_t size, std::size_t offset,
                                 cudaMemcpyKind kind) {
    return run_call(__func__, Needs::context, [&](Call& call) {
        return with_symbol(call, symbol,
                           [&](char* from) { return copy(call, to, from + offset, size, kind); });
    });
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
    return run_call(__func__, Needs::context, [&](Call& call) {
        return with_symbol(call, symbol,
                           [&](char* variable) { return call.give(address, variable); });
    });
}
