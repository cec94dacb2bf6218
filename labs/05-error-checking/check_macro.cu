// The tests use your macro in code of their own, like this:
//
//     CHECK(cudaMalloc(&data, bytes));
//
// If the call fails, print one line on stderr and end the program with exit(EXIT_FAILURE).
// The line must have the file and line of the CHECK, and the error's name or description:
//
//     program.cu:12: cudaErrorMemoryAllocation

#include <cstdio>
#include <cstdlib>

// TODO: make the call, and check it.
#define CHECK(call) call
