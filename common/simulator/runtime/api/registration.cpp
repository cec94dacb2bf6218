// The hidden calls through which a program that nvcc compiled hands over its device code.
#include <cstring>
#include <utility>

#include "simulator/loading.hpp"
#include "simulator/runtime/host/pages.hpp"
#include "simulator/runtime/simulator.hpp"

using namespace cudalab::sim;

namespace {

/// What nvcc passes to __cudaRegisterFatBinary.
struct FatBinaryWrapper {
    std::uint32_t magic;
    std::uint32_t version;
    const char* data;
};

struct FatBinaryHeader {
    std::uint32_t magic;
    std::uint16_t version;
    std::uint16_t header_size;
    std::uint64_t payload_size;
};

/// The text of the embedded PTX, or nothing if there is none or it is compressed.
std::string_view ptx_in(const FatBinaryWrapper& wrapper) {
    FatBinaryHeader header{};
    std::memcpy(&header, wrapper.data, sizeof header);
    const std::string_view payload(wrapper.data + header.header_size, header.payload_size);
    const std::string_view text =
        payload.substr(std::min(payload.find("\n.version "), payload.size()));
    return text.substr(0, text.find('\0'));
}

void** load_module(std::string_view text) {
    Simulator& simulator = Simulator::instance();
    const std::scoped_lock lock(simulator.mutex);
    return reinterpret_cast<void**>(
        &simulator.modules.load(text, simulator.device().hardware.memory, simulator.session.lines));
}

const char* replacement_ptx = nullptr;

LoadedModule& module_of(void** handle) {
    return *reinterpret_cast<LoadedModule*>(handle);
}

Region* variable_in(void** handle, const char* name) {
    const Program* program = module_of(handle).program.get();
    return program != nullptr ? program->find_variable(name) : nullptr;
}

}  // namespace

extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
    Simulator& simulator = Simulator::instance();
    const std::scoped_lock lock(simulator.mutex);
    simulator.session.host_lines.add_object(wrapper);
    if (replacement_ptx != nullptr) return load_module(std::exchange(replacement_ptx, nullptr));
    return load_module(ptx_in(*static_cast<FatBinaryWrapper*>(wrapper)));
}

void** cudalab_simulator_register_ptx(const char* text) {
    return load_module(text);
}

void cudalab_simulator_replace_ptx(const char* text) {
    replacement_ptx = text;
}

void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}
void __cudaUnregisterFatBinary(void** /*handle*/) {}
char __cudaInitModule(void** /*handle*/) {
    return 1;
}

void __cudaRegisterFunction(void** handle, const char* stub, char* /*device_function*/,
                            const char* name, int /*thread_limit*/, uint3* /*thread*/,
                            uint3* /*block*/, dim3* /*block_size*/, dim3* /*grid_size*/,
                            int* /*warp_size*/) {
    Simulator& simulator = Simulator::instance();
    simulator.modules.add_kernel(stub, module_of(handle), name, simulator.device().card);
}

void __cudaRegisterVar(void** handle, char* stand_in, char* /*device_address*/, const char* name,
                       int /*is_extern*/, std::size_t /*size*/, int /*is_constant*/,
                       int /*is_global*/) {
    Region* region = variable_in(handle, name);
    if (region == nullptr) return;
    Simulator::instance().modules.add_symbol(stand_in, *region);
    Simulator::instance().device().hardware.memory.add_stand_in(reinterpret_cast<Address>(stand_in),
                                                                *region);
}

void __cudaRegisterManagedVar(void** handle, void** host_pointer, char* /*device_address*/,
                              const char* name, int /*is_extern*/, std::size_t /*size*/,
                              int /*is_constant*/, int /*is_global*/) {
    Region* region = variable_in(handle, name);
    if (region == nullptr) return;
    map_for_host(*region, Region::Residence::managed);
    Simulator::instance().device().pages.add(*region, true);
    *host_pointer = reinterpret_cast<void*>(region->base);
    Simulator::instance().modules.add_symbol(*host_pointer, *region);
}

}  // extern "C"
