// Applies a filter to an image. `in` and `out` have `height` rows of `width` floats, and both sizes
// are from 1 to 30,000. `filter` has 2 * radius + 1 rows of as many weights, and radius is from 0
// to 7. All three arrays are on the GPU, and do not overlap.
//
// The pixel of out at (x, y) is the sum, for every dx and dy from -radius to radius, of
//
//     the weight in column radius + dx and row radius + dy of filter
//         × the pixel of in at (x + dx, y + dy)
//
// Where that place is outside the image, use the nearest pixel that is inside it.
// Give no thread more than 16 pixels of out.

#include <cudalab/check.hpp>

void convolve(const float* in, float* out, int width, int height, const float* filter, int radius) {
    // TODO: write a kernel above this function, and launch it here.
}
