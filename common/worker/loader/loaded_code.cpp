#include "worker/loader/loaded_code.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <deque>
#include <fstream>
#include <map>
#include <memory>
#include <set>
#include <sstream>

#include "base/installation.hpp"
#include "simulator/loading.hpp"
#include "worker/covered_libraries.hpp"
#include "worker/cuda_libraries.hpp"
#include "worker/device_variables.hpp"
#include "worker/loader/library_guard.hpp"

extern "C" void __cudaRegisterFunction(void**, const char*, char*, const char*, int, void*, void*,
                                       void*, void*, int*);

namespace cudalab::worker {
namespace {

bool is_in_name(unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '$';
}

/// The name that follows the first `start` in a text.
std::optional<std::string> name_after(std::string_view start, std::string_view text) {
    const std::size_t at = text.find(start);
    if (at == std::string_view::npos) return std::nullopt;
    text.remove_prefix(at + start.size());
    return std::string(text.begin(), std::ranges::find_if_not(text, is_in_name));
}

/// A mangled name or type, spelled as the learner would: "add_one(const int*, int)".
std::string readable(const std::string& mangled) {
    const std::unique_ptr<char, decltype(&std::free)> demangled(
        abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), &std::free);
    if (!demangled) return mangled;
    std::string text = demangled.get();
    constexpr std::string_view unnamed = "(anonymous namespace)::";
    for (std::size_t at = 0; (at = text.find(unnamed, at)) != std::string::npos;)
        text.erase(at, unnamed.size());
    constexpr std::string_view late_const = " const*";
    for (std::size_t at = 0; (at = text.find(late_const, at + 1)) != std::string::npos;) {
        std::size_t type = at;
        while (type > 0 && (is_in_name(text[type - 1]) || text[type - 1] == ' ')) --type;
        type = text.find_first_not_of(' ', type);
        if (type < at) text.replace(at, late_const.size(), "*").insert(type, "const ");
    }
    return text;
}

/// By declaration. A kernel's host stub is hidden in its library, so dlsym cannot find it.
std::map<std::string, const void*>& kernels() {
    static std::map<std::string, const void*> registered;
    return registered;
}

template <typename Function>
Function* simulator_function(const char* name) {
    if (void* function = dlsym(RTLD_DEFAULT, name)) return reinterpret_cast<Function*>(function);
    throw Refusal{Reply::Ending::broken, "only the simulator can load PTX"};
}

/// The simulator keeps pointers into what it is given.
const char* kept(std::string text) {
    static auto* const texts = new std::deque<std::string>;
    return texts->emplace_back(std::move(text)).c_str();
}

const char* read_ptx(const std::string& file) {
    std::ostringstream text;
    if (!(text << std::ifstream(file).rdbuf()))
        throw Refusal{Reply::Ending::broken, "cannot read " + file};
    return kept(text.str());
}

/// Registers kernels as the host code that nvcc writes would have.
void load_ptx(const char* text) {
    void** module = simulator_function<decltype(cudalab_simulator_register_ptx)>(
        "cudalab_simulator_register_ptx")(text);
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        const auto entry = line.starts_with('.') ? name_after(".entry ", line) : std::nullopt;
        if (!entry) continue;
        const char* name = kept(*entry);
        __cudaRegisterFunction(module, name, nullptr, name, -1, nullptr, nullptr, nullptr, nullptr,
                               nullptr);
    }
}

Refusal refusal_for_missing(const std::string& symbol, bool is_simulated) {
    if (const auto message = device_variable_message(symbol))
        return {Reply::Ending::unfit, *message};
    const auto library = cuda_library_with_function(symbol);
    if (is_simulated && covered_library(library)) return {Reply::Ending::unsupported, symbol};
    if (library)
        return {Reply::Ending::unsupported,
                fmt::format("{}, to which {} belongs", *library, symbol)};
    const std::string call = symbol.substr(symbol.starts_with("__") ? 2 : 0);
    if (call.starts_with("cuda") && std::isupper(static_cast<unsigned char>(call[4])) != 0)
        return {Reply::Ending::unsupported, symbol};
    return {Reply::Ending::unfit,
            fmt::format("Your file declares `{}`, but never defines it.",
                        symbol.starts_with("_Z") ? readable(symbol) : symbol)};
}

/// Loads the stand-ins, or else the real library. Each lies beside its runtime.
/// @return False if it is not there, or was loaded before.
bool provide(const CoveredLibrary& library, bool is_simulated) {
    static std::set<std::string> tried;
    const std::string file = is_simulated ? Installation::stand_ins_file : library.file;
    Dl_info runtime{};
    if (!tried.insert(file).second || dladdr(dlsym(RTLD_DEFAULT, "cudaMalloc"), &runtime) == 0)
        return false;
    const fs::path beside = fs::path(runtime.dli_fname).replace_filename(file);
    if (dlopen(beside.c_str(), RTLD_NOW | RTLD_GLOBAL) != nullptr) return true;
    if (is_simulated) throw Refusal{Reply::Ending::broken, dlerror()};
    return dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL) != nullptr;
}

void* load_library(const std::string& file) {
    void* library = dlopen(file.c_str(), RTLD_NOW);
    const std::string error = library == nullptr ? dlerror() : "";
    const bool is_simulated = dlsym(RTLD_DEFAULT, sim::control_symbol) != nullptr;
    const auto linked = cuda_library_linked_in(is_simulated ? loaded_libraries() + error : error);
    if (linked && is_simulated) {
        const auto real = covered_library(linked);
        throw Refusal{Reply::Ending::unsupported, real ? linked_for_real(*real) : *linked};
    }
    if (library != nullptr) return library;
    const std::optional<std::string> missing = name_after("undefined symbol: ", error);
    const auto wanted = covered_library(missing ? cuda_library_with_function(*missing) : linked);
    if (wanted && provide(*wanted, is_simulated)) return load_library(file);
    if (linked) throw Refusal{Reply::Ending::unsupported, *linked};
    throw missing ? refusal_for_missing(*missing, is_simulated)
                  : Refusal{Reply::Ending::broken, error};
}

}  // namespace

LoadedCode::LoadedCode(const std::vector<Artifact>& artifacts) {
    for (const auto& [host, ptx] : artifacts) {
        if (ptx && host) {
            simulator_function<decltype(cudalab_simulator_replace_ptx)>(
                "cudalab_simulator_replace_ptx")(read_ptx(*ptx));
        }
        if (host) libraries_.push_back(load_library(*host));
        if (ptx && !host) load_ptx(read_ptx(*ptx));
    }
}

void* LoadedCode::find(const std::string& symbol) const {
    for (void* library : libraries_) {
        if (void* address = dlsym(library, symbol.c_str())) return address;
    }
    return nullptr;
}

const void* LoadedCode::kernel(const std::string& name, const std::string& type) {
    const std::string function_type = readable(type);
    const std::string wanted = name + function_type.substr(function_type.find('('));
    if (const auto found = kernels().find(wanted); found != kernels().end()) return found->second;

    std::string instead = "your file has no kernel of that name";
    for (const auto& [declaration, stub] : kernels()) {
        if (declaration == name) return stub;  // It is extern "C", which hides its parameters.
        if (declaration.starts_with(name + "("))
            instead = fmt::format("yours is `{}`", declaration);
    }
    throw Refusal{Reply::Ending::unfit,
                  fmt::format("The tests launch `__global__ void {}`, but {}.\nKeep the starter's "
                              "name and parameters, and its __global__.",
                              wanted, instead)};
}

LoadedCode::HostFunction* LoadedCode::host_function(const std::string& name,
                                                    const std::string& type) const {
    auto* exported_type = reinterpret_cast<const char* (*)()>(find("labkit_type_" + name));
    if (exported_type == nullptr || exported_type() != type) {
        throw Refusal{
            Reply::Ending::broken,
            fmt::format("the exercise's driver needs LABKIT_EXPORT({}, {})", name, readable(type))};
    }
    return reinterpret_cast<HostFunction*>(find("labkit_call_" + name));
}

LoadedCode::Main* LoadedCode::main_function() const {
    if (void* function = find("main")) return reinterpret_cast<Main*>(function);
    throw Refusal{Reply::Ending::unfit,
                  "The file has no main function, so there is nothing to run."};
}

}  // namespace cudalab::worker

// The worker exports this, so an answer's kernels pass through here on their way to the runtime.
extern "C" void __cudaRegisterFunction(void** module, const char* stub, char* device_function,
                                       const char* name, int thread_limit, void* thread,
                                       void* block, void* block_size, void* grid_size,
                                       int* warp_size) {
    using cudalab::worker::kernels;
    kernels()[std::string_view(name).starts_with("_Z") ? cudalab::worker::readable(name) : name] =
        stub;
    auto* real = reinterpret_cast<decltype(&__cudaRegisterFunction)>(dlsym(RTLD_NEXT, __func__));
    real(module, stub, device_function, name, thread_limit, thread, block, block_size, grid_size,
         warp_size);
}
