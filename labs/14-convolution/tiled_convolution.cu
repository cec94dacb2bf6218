// The same convolution, for a filter of 7 by 7 weights. `in` and `out` have `height` rows of
// `width` floats, and both sizes are from 1 to 30,000. All three arrays are on the GPU, and do not
// overlap. A place outside the image counts as the nearest pixel inside it.
//
// Let each block fetch the pixels that it needs once, into a tile in shared memory. The shapes of
// the tile and the block are yours to choose. Give no thread more than 16 pixels of out.
//
// The budget for each pixel is one sector read from global memory, and a quarter of one written.
// Weights that come from global memory count too.

#include <cudalab/check.hpp>

constexpr int radius = 3;

void convolve_7x7(const float* in, float* out, int width, int height, const float* filter) {
    // TODO: write a kernel above this function, and launch it here.
}
