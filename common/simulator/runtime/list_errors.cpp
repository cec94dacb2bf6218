// Run at build time. Writes the toolkit's own error names and texts as C++ initialisers, so that
// the simulator's are the same as the real runtime's.
#include <cuda_runtime_api.h>

#include <fstream>
#include <iomanip>
#include <string_view>

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    std::ofstream out(argv[1]);
    for (int code = 0; code <= cudaErrorUnknown; ++code) {
        const auto error = static_cast<cudaError_t>(code);
        if (!std::string_view(cudaGetErrorName(error)).starts_with("cuda")) continue;
        out << "{" << code << ", " << std::quoted(cudaGetErrorName(error)) << ", "
            << std::quoted(cudaGetErrorString(error)) << "},\n";
    }
    return out.flush() ? 0 : 1;
}
