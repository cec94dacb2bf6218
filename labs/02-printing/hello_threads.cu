// Each thread should print one line, like this:
//
//     Hello from thread 2 of block 1
//
// The lines may come out in any order.

#include <cstdio>

__global__ void hello() {
    // TODO: print this thread's line.
}
