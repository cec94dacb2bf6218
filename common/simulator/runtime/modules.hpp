/// @file
/// The device code that the process has registered, with its kernels and variables.
#pragma once

#include <deque>
#include <optional>

#include "simulator/card.hpp"
#include "simulator/machine/program.hpp"

namespace cudalab::sim {

/// The device code of one source file, or of several that were linked.
struct LoadedModule {
    std::unique_ptr<Program> program;  ///< Null if it could not be loaded.
    std::string problem;
};

struct Kernel {
    Program* program = nullptr;
    const ptx::Function* function = nullptr;  ///< Null if its module could not be loaded.
    std::string name;
    std::string load_problem;
    std::uint64_t most_threads = 0;
    std::uint64_t shared_limit = 0;
    std::optional<std::uint64_t> known_shared_bytes;
    const void* stub = nullptr;
    bool was_asked_for_occupancy = false;

    std::uint64_t static_shared_bytes() {
        if (!known_shared_bytes) known_shared_bytes = program->static_shared_bytes(*function);
        return *known_shared_bytes;
    }
};

/// The host names a kernel by the address of its stub, and a variable by that of its stand-in.
class Modules {
public:
    /// @param texts PTX. Several are linked.
    LoadedModule& load(const std::vector<std::string_view>& texts, GlobalMemory& memory,
                       SourceLines& lines);
    void add_kernel(const void* stub, const LoadedModule& module, const char* name,
                    const Card& card);
    void add_symbol(const void* symbol, const Region& variable) { symbols_[symbol] = &variable; }

    /// Null if there is none.
    /// @{
    Kernel* find_kernel(const void* stub);
    const Region* find_symbol(const void* symbol) const;
    /// @}

    const std::deque<LoadedModule>& all() const { return modules_; }

    /// Gives the variables their initial values again.
    void reset();

private:
    std::deque<LoadedModule> modules_;
    std::map<const void*, Kernel> kernels_;
    std::map<const void*, const Region*> symbols_;
};

}  // namespace cudalab::sim
