#include "labkit/worker/runtime.hpp"

#include <dlfcn.h>

namespace labkit::worker {

Runtime::Runtime(const std::string& library)
    : library_(dlopen(library.c_str(), RTLD_NOW | RTLD_GLOBAL)) {
    if (library_ == nullptr) throw std::runtime_error(dlerror());
}

cudalab::sim::Control* Runtime::control() const {
    void* function = dlsym(library_, cudalab::sim::control_symbol);
    return function == nullptr ? nullptr
                               : reinterpret_cast<cudalab::sim::Control* (*)()>(function)();
}

void* Runtime::address_of(const char* name) const {
    void* address = dlsym(library_, name);
    if (address == nullptr) throw std::runtime_error(dlerror());
    return address;
}

}  // namespace labkit::worker
