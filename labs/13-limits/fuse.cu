// A sound editor puts a voice over music in three passes, each of them a kernel:
//
//   1. loud[i]    = voice[i] * gain
//   2. clipped[i] = loud[i], but no more than limit, and no less than -limit
//   3. out[i]     = clipped[i] + music[i]
//
// Compute the same `out` with the least traffic: read voice and music once, write out once, and
// move nothing else through global memory.
//
// The three arrays are on the GPU, each from a cudaMalloc of its own, and have n floats. n is from
// 1 to a billion. gain can be any number, and limit is above 0. Give no thread more than 64
// elements.

#include <cudalab/check.hpp>

void mix(const float* voice, const float* music, float* out, int n, float gain, float limit) {
    // TODO: write a kernel above this function, and launch it here.
}
