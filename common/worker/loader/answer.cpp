#include "worker/loader/answer.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <deque>
#include <fstream>
#include <map>
#include <memory>
#include <regex>
#include <sstream>

#include "simulator/loading.hpp"
#include "worker/cuda_libraries.hpp"
#include "worker/loader/library_guard.hpp"

extern "C" void __cudaRegisterFunction(void**, const char*, char*, const char*, int, void*, void*,
                                       void*, void*, int*);

namespace labkit::worker {
namespace {

/// A mangled name or type, spelled as the learner would: "add_one(const int*, int)".
std::string readable(const std::string& mangled) {
    const std::unique_ptr<char, decltype(&std::free)> demangled(
        abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), &std::free);
    if (!demangled) return mangled;
    const std::string text =
        std::regex_replace(demangled.get(), std::regex(R"(\(anonymous namespace\)::)"), "");
    return std::regex_replace(text, std::regex(R"((\w[\w ]*) const\*)"), "const $1*");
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

/// Registers kernels as the host code that nvcc writes would have.
void load_ptx(const std::string& text) {
    // The simulator keeps pointers into it.
    static std::deque<std::string> names;
    void** module = simulator_function<decltype(cudalab_simulator_register_ptx)>(
        "cudalab_simulator_register_ptx")(text.c_str());

    const std::regex entry(R"(^(?:\.\w+ )?\.entry ([\w$]+))");
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        std::smatch match;
        if (line.find(".entry ") == std::string::npos || !std::regex_search(line, match, entry))
            continue;
        const char* name = names.emplace_back(match[1]).c_str();
        __cudaRegisterFunction(module, name, nullptr, name, -1, nullptr, nullptr, nullptr, nullptr,
                               nullptr);
    }
}

}  // namespace

Answer::Answer(const std::string& library) : library_(RTLD_DEFAULT) {
    // The simulator keeps pointers into it.
    static std::string content;
    content = (std::ostringstream() << std::ifstream(library, std::ios::binary).rdbuf()).str();
    // nvcc opens PTX with a comment.
    if (content.starts_with('/')) {
        load_ptx(content);
        return;
    }
    if (const std::string_view ptx = cudalab::sim::other_ptx_in(content); !ptx.empty()) {
        simulator_function<decltype(cudalab_simulator_replace_ptx)>(
            "cudalab_simulator_replace_ptx")(ptx.data());
    }
    library_ = dlopen(library.c_str(), RTLD_NOW);
    const std::string error = library_ == nullptr ? dlerror() : "";
    const bool is_simulated = dlsym(RTLD_DEFAULT, cudalab::sim::control_symbol) != nullptr;
    if (const auto name = cuda_library_linked_in(is_simulated ? loaded_libraries() + error : error))
        throw Refusal{Reply::Ending::unsupported, *name};
    if (library_ != nullptr) return;
    std::smatch missing;
    if (!std::regex_search(error, missing, std::regex(R"(undefined symbol: (\w+))"))) {
        throw Refusal{Reply::Ending::broken, error};
    }
    if (const auto name = cuda_library_with_function(missing.str(1))) {
        throw Refusal{Reply::Ending::unsupported,
                      fmt::format("{}, to which {} belongs", *name, missing.str(1))};
    }
    if (std::regex_match(missing.str(1), std::regex("(__)?cuda[A-Z].*")))
        throw Refusal{Reply::Ending::unsupported, missing.str(1)};
    const std::string name =
        missing.str(1).starts_with("_Z") ? readable(missing.str(1)) : missing.str(1);
    throw Refusal{Reply::Ending::unfit,
                  fmt::format("Your file declares `{}`, but never defines it.", name)};
}

const void* Answer::kernel(const std::string& name, const std::string& type) {
    const std::string function_type = readable(type);
    const std::string wanted = name + function_type.substr(function_type.find('('));
    if (const auto found = kernels().find(wanted); found != kernels().end()) return found->second;

    std::string instead = "your file has no kernel of that name";
    for (const auto& [declaration, stub] : kernels()) {
        if (declaration == name) instead = "yours is declared extern \"C\"";
        if (declaration.starts_with(name + "("))
            instead = fmt::format("yours is `{}`", declaration);
    }
    throw Refusal{Reply::Ending::unfit,
                  fmt::format("The tests launch `__global__ void {}`, but {}.\nKeep the starter's "
                              "name and parameters, and its __global__.",
                              wanted, instead)};
}

Answer::HostFunction* Answer::host_function(const std::string& name,
                                            const std::string& type) const {
    auto* exported_type =
        reinterpret_cast<const char* (*)()>(dlsym(library_, ("labkit_type_" + name).c_str()));
    if (exported_type == nullptr || exported_type() != type) {
        throw Refusal{
            Reply::Ending::broken,
            fmt::format("the exercise's driver needs LABKIT_EXPORT({}, {})", name, readable(type))};
    }
    return reinterpret_cast<HostFunction*>(dlsym(library_, ("labkit_call_" + name).c_str()));
}

Answer::Main* Answer::main_function() const {
    if (void* function = dlsym(library_, "main")) return reinterpret_cast<Main*>(function);
    throw Refusal{Reply::Ending::unfit,
                  "The file has no main function, so there is nothing to run."};
}

}  // namespace labkit::worker

// The worker exports this, so an answer's kernels pass through here on their way to the runtime.
extern "C" void __cudaRegisterFunction(void** module, const char* stub, char* device_function,
                                       const char* name, int thread_limit, void* thread,
                                       void* block, void* block_size, void* grid_size,
                                       int* warp_size) {
    using labkit::worker::kernels;
    kernels()[std::string_view(name).starts_with("_Z") ? labkit::worker::readable(name) : name] =
        stub;
    auto* real = reinterpret_cast<decltype(&__cudaRegisterFunction)>(dlsym(RTLD_NEXT, __func__));
    real(module, stub, device_function, name, thread_limit, thread, block, block_size, grid_size,
         warp_size);
}
