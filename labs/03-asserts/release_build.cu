// The tests build this file twice: as usual, and as a release build with NDEBUG defined.
// Both must parse valid text, with or without spare threads. Only the usual build should
// stop at a character that is not a digit.

#include <cassert>

// Stores the digit's value, and returns whether c really was a digit.
__device__ bool parse_digit(char c, int* value) {
    *value = c - '0';
    return c >= '0' && c <= '9';
}

__global__ void parse_digits(const char* text, int* digits, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // TODO: these two asserts do jobs that an assert must not be given.
    assert(i < n);
    assert(parse_digit(text[i], &digits[i]));
}
