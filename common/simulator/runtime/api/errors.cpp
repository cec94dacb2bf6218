// The runtime's error functions.
#include "simulator/error_text.hpp"
#include "simulator/runtime/api/call.hpp"

using namespace cudalab::sim;

const char* cudaGetErrorName(cudaError_t error) {
    return text_of(error).name;
}

const char* cudaGetErrorString(cudaError_t error) {
    return text_of(error).description;
}

// Even a sticky error is cleared here. It comes back with the next call that needs the device.
cudaError_t cudaGetLastError() {
    return run_call(__func__, Needs::nothing,
                    [](Call&) { return std::exchange(last_error(), cudaSuccess); });
}

cudaError_t cudaPeekAtLastError() {
    return run_call(__func__, Needs::nothing, [](Call&) { return last_error(); });
}
