#include "worker/loader/arguments.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <array>

namespace cudalab::worker {

using Place = Argument::Place;

PlacedArguments::PlacedArguments(const Runtime& runtime, std::vector<Argument> arguments)
    : runtime_(runtime), arguments_(std::move(arguments)), addresses_(arguments_.size()) {
    for (std::size_t at = 0; at < arguments_.size(); ++at) {
        Argument& argument = arguments_[at];
        if (argument.place == Place::value) {
            pointers_.push_back(argument.bytes.data());
            continue;
        }
        addresses_[at] =
            argument.place == Place::host_array
                ? place_on_host(argument.bytes)
                : place_with_cuda(argument.bytes, argument.place == Place::pinned_array);
        argument.array.address = reinterpret_cast<std::uint64_t>(addresses_[at]);
        pointers_.push_back(static_cast<void*>(&addresses_[at]));
    }
    // An extern "C" kernel may have more parameters than the test gives. Those get zeros.
    constexpr std::size_t parameter_bytes = 4096;
    static std::array<std::uint8_t, parameter_bytes> zeros{};
    pointers_.resize(pointers_.size() + parameter_bytes, zeros.data());
}

PlacedArguments::~PlacedArguments() {
    for (std::size_t at = 0; at < arguments_.size(); ++at) {
        if (arguments_[at].place == Place::device_array)
            LOADED_CUDA(runtime_, cudaFree)(addresses_[at]);
        if (arguments_[at].place == Place::pinned_array)
            LOADED_CUDA(runtime_, cudaFreeHost)(addresses_[at]);
    }
    for (const auto mapping : mappings_) munmap(mapping.data(), mapping.size());
}

void* PlacedArguments::place_with_cuda(const Bytes& bytes, bool pinned) const {
    void* address = nullptr;
    auto* allocate =
        pinned ? LOADED_CUDA(runtime_, cudaMallocHost) : LOADED_CUDA(runtime_, cudaMalloc);
    cudaError_t error = allocate(&address, std::max<std::size_t>(bytes.size(), 1));
    if (error == cudaSuccess) {
        error = LOADED_CUDA(runtime_, cudaMemcpy)(address, bytes.data(), bytes.size(),
                                                  cudaMemcpyDefault);
    }
    if (error == cudaSuccess) error = LOADED_CUDA(runtime_, cudaDeviceSynchronize)();
    if (error == cudaSuccess) return address;
    throw std::runtime_error(std::string("the test's arrays could not be put on the device: ") +
                             LOADED_CUDA(runtime_, cudaGetErrorName)(error));
}

// The array ends at an inaccessible page, so running past it crashes at the guilty line.
void* PlacedArguments::place_on_host(const Bytes& bytes) {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const std::size_t usable = (bytes.size() / page + 1) * page;
    void* mapping =
        mmap(nullptr, usable + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) throw std::runtime_error("the machine is out of memory");
    auto* start = mappings_.emplace_back(static_cast<std::uint8_t*>(mapping), usable + page).data();
    mprotect(start + usable, page, PROT_NONE);
    return std::ranges::copy_backward(bytes, start + usable).out;
}

std::vector<sim::WatchedArray> PlacedArguments::arrays() const {
    std::vector<sim::WatchedArray> arrays;
    for (const Argument& argument : arguments_) {
        if (argument.place != Place::value) arrays.push_back(argument.array);
    }
    return arrays;
}

std::vector<Bytes> PlacedArguments::read_back() const {
    std::vector<Bytes> contents(arguments_.size());
    for (std::size_t at = 0; at < arguments_.size(); ++at) {
        Bytes& bytes = contents[at];
        if (arguments_[at].place == Place::value) continue;
        bytes.resize(arguments_[at].bytes.size());
        if (arguments_[at].place == Place::host_array) {
            std::copy_n(static_cast<const std::uint8_t*>(addresses_[at]), bytes.size(),
                        bytes.begin());
        } else if (LOADED_CUDA(runtime_, cudaMemcpy)(bytes.data(), addresses_[at], bytes.size(),
                                                     cudaMemcpyDefault) != cudaSuccess) {
            bytes.clear();
        }
    }
    return contents;
}

}  // namespace cudalab::worker
