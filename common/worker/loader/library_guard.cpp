#include "worker/loader/library_guard.hpp"

#include <dlfcn.h>
#include <link.h>

#include "worker/cuda_libraries.hpp"

namespace cudalab::worker {
namespace {

void (*on_cuda_library)(const std::string& name) = nullptr;

[[gnu::noinline]] void inspect(const char* file) {
    if (on_cuda_library == nullptr || file == nullptr || !cuda_library_linked_in(file)) return;
    // A library that is already loaded may be the one that asks for the driver.
    if (const auto name = cuda_library_linked_in(loaded_libraries() + file)) on_cuda_library(*name);
}

}  // namespace

void guard_dlopen(void (*on_library)(const std::string& name)) {
    on_cuda_library = on_library;
}

std::string loaded_libraries() {
    std::string paths;
    dl_iterate_phdr(
        [](dl_phdr_info* object, std::size_t /*size*/, void* text) {
            static_cast<std::string*>(text)->append(object->dlpi_name).append("\n");
            return 0;
        },
        &paths);
    return paths;
}

}  // namespace cudalab::worker

// The real one searches its caller's run path, so this must end in a tail call.
extern "C" void* dlopen(const char* file, int mode) noexcept {
    static auto* const real = reinterpret_cast<decltype(&dlopen)>(dlsym(RTLD_NEXT, "dlopen"));
    cudalab::worker::inspect(file);
    return real(file, mode);
}
