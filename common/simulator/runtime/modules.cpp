// The hidden calls through which a program that nvcc compiled hands over its device code.
#include <cstring>
#include <utility>

#include "simulator/loading.hpp"
#include "simulator/ptx/parser.hpp"
#include "simulator/runtime/host_pages.hpp"
#include "simulator/runtime/simulator.hpp"

using namespace cudalab::sim;

namespace {

struct LoadedModule {
    std::unique_ptr<Program> program;
    std::string problem;
};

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
    static auto* const modules = new std::deque<LoadedModule>;
    Simulator& simulator = Simulator::instance();
    const std::scoped_lock lock(simulator.mutex);
    LoadedModule& module = modules->emplace_back();
    try {
        module.program =
            std::make_unique<Program>(ptx::parse(text), simulator.hardware.memory, simulator.lines);
        simulator.programs.push_back(module.program.get());
    } catch (const std::exception& error) {
        module.problem = error.what();
    }
    return reinterpret_cast<void**>(&module);
}

const char* replacement_ptx = nullptr;

LoadedModule& module_of(void** handle) {
    return *reinterpret_cast<LoadedModule*>(handle);
}

}  // namespace

extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
    Simulator& simulator = Simulator::instance();
    const std::scoped_lock lock(simulator.mutex);
    simulator.host_lines.add_object(wrapper);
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
    const LoadedModule& module = module_of(handle);
    Program* program = module.program.get();
    Simulator::instance().kernels[stub] = {
        program, program != nullptr ? program->find_kernel(name) : nullptr, plain_name(name),
        module.problem};
}

void __cudaRegisterVar(void** handle, char* stand_in, char* /*device_address*/, const char* name,
                       int /*is_extern*/, std::size_t /*size*/, int /*is_constant*/,
                       int /*is_global*/) {
    const Program* program = module_of(handle).program.get();
    Region* region = program != nullptr ? program->find_variable(name) : nullptr;
    if (region == nullptr) return;
    Simulator::instance().symbols[stand_in] = region;
    Simulator::instance().hardware.memory.add_stand_in(reinterpret_cast<Address>(stand_in),
                                                       *region);
}

void __cudaRegisterManagedVar(void** handle, void** host_pointer, char* /*device_address*/,
                              const char* name, int /*is_extern*/, std::size_t /*size*/,
                              int /*is_constant*/, int /*is_global*/) {
    const Program* program = module_of(handle).program.get();
    Region* region = program != nullptr ? program->find_variable(name) : nullptr;
    if (region == nullptr) return;
    map_for_host(*region, Region::Residence::managed);
    Simulator::instance().pages.add(*region, true);
    *host_pointer = reinterpret_cast<void*>(region->base);
    Simulator::instance().symbols[*host_pointer] = region;
}

}  // extern "C"
