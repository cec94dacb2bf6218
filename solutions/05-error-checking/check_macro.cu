#include <cstdio>
#include <cstdlib>

// The work is in a function, where the error is an ordinary parameter: however often it is
// used here, the call that produced it ran once.
inline void check_cuda(cudaError_t error, const char* file, int line) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "%s:%d: %s (%s)\n", file, line, cudaGetErrorName(error),
            cudaGetErrorString(error));
    exit(EXIT_FAILURE);
}

// The macro does the one thing that a function cannot: it notes where it was used. It expands
// to a single call, so it is safe in an if/else, and NDEBUG has no effect on it.
#define CHECK(call) check_cuda((call), __FILE__, __LINE__)
