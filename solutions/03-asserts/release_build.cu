#include <cassert>

__device__ bool parse_digit(char c, int* value) {
    *value = c - '0';
    return c >= '0' && c <= '9';
}

__global__ void parse_digits(const char* text, int* digits, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // Spare threads are normal, so they get a real test, which is there in every build.
    if (i >= n) return;

    // The work happens outside the assert, so NDEBUG removes only the check. The attribute
    // tells the compiler that we know the variable goes unread in that build.
    [[maybe_unused]] bool was_digit = parse_digit(text[i], &digits[i]);
    assert(was_digit);
}
