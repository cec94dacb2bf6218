// Runs single PTX instructions on 4096 triples of operands, and prints a hash of each one's
// results.
#pragma once

#include <cstdio>
#include <cstring>
#include <type_traits>

// The bits of a bfloat16, as a type that an asm statement takes.
using Bfloat = unsigned short;

struct Hashes {
    int count;
    unsigned long long sums[128];
    char names[128][80];
};

// One instruction, with %0 as its result and %1 to %3 as operands of one type.
#define CASE(text, out, Out, in, In)                                                      \
    do {                                                                                  \
        Out result;                                                                       \
        asm volatile(text                                                                 \
                     : "=" out(result)                                                    \
                     : in(s.operand<In>(0)), in(s.operand<In>(1)), in(s.operand<In>(2))); \
        s.record(text, result);                                                           \
    } while (false)
#define ONE(op, code, Type) CASE(op " %0, %1;", code, Type, code, Type)
#define TWO(op, code, Type) CASE(op " %0, %1, %2;", code, Type, code, Type)
#define THREE(op, code, Type) CASE(op " %0, %1, %2, %3;", code, Type, code, Type)

__device__ inline unsigned long long scramble(unsigned long long bits) {
    bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15 + 1;
    return (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9;
}

class Sweep {
public:
    // Choosing an operand takes far longer than any instruction, so each is chosen once.
    __device__ explicit Sweep(Hashes* hashes) : hashes_(hashes) {
        for (int position = 0; position < 3; ++position) {
            doubles_[position] = choose(64, 52, position);
            floats_[position] = choose(32, 23, position);
            halves_[position] = choose(16, 10, position);
            bfloats_[position] = choose(16, 7, position);
        }
    }

    template <typename T>
    __device__ T operand(int position) const {
        if constexpr (std::is_same_v<T, double>)
            return __longlong_as_double(doubles_[position]);
        else if constexpr (std::is_same_v<T, float>)
            return __uint_as_float(floats_[position]);
        else if constexpr (std::is_same_v<T, Bfloat>)
            return bfloats_[position];
        else
            return (sizeof(T) == 8 ? doubles_ : sizeof(T) == 4 ? floats_ : halves_)[position];
    }

    template <typename T>
    __device__ void record(const char* name, T result) {
        // Which NaN comes out is not specified.
        const unsigned long long bits = result == result ? bits_of(result) + salt_ : 0;
        atomicAdd(&hashes_->sums[next_], scramble(bits));
        for (int i = 0; thread_ == 0 && i < 79 && name[i] != '\0'; ++i)
            hashes_->names[next_][i] = name[i];
        if (++next_, thread_ == 0) hashes_->count = next_;
    }

private:
    template <typename T>
    __device__ static unsigned long long bits_of(T value) {
        if constexpr (std::is_same_v<T, double>)
            return __double_as_longlong(value);
        else if constexpr (std::is_same_v<T, float>)
            return __float_as_uint(value);
        else
            return static_cast<std::make_unsigned_t<T>>(value);
    }

    // Each four bits of the thread's number choose one operand: an edge value, or a seeded one.
    __device__ unsigned long long choose(int bits, int mantissa, int position) const {
        const unsigned long long top = 1ULL << (bits - 1);
        const unsigned long long infinity = (top - 1) >> mantissa << mantissa;
        const unsigned long long seeded = scramble(thread_ * 3 + position);
        const unsigned long long near_one = (infinity >> (mantissa + 1)) - 3 + (seeded >> 60)
                                            << mantissa;
        const unsigned long long choices[16] = {0,
                                                1,
                                                ~0ULL,
                                                top,
                                                top - 1,
                                                infinity,
                                                top | infinity,
                                                32,
                                                seeded % 70,
                                                seeded,
                                                seeded >> 7,
                                                top | seeded % 9999,
                                                near_one,
                                                near_one | 3ULL << (mantissa - 2),
                                                near_one | seeded % (1ULL << mantissa),
                                                top | near_one | seeded % (1ULL << mantissa)};
        return choices[thread_ >> 4 * position & 15];
    }

    Hashes* hashes_;
    int next_ = 0;
    int thread_ = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned long long salt_ = scramble(thread_);
    unsigned long long doubles_[3], floats_[3], halves_[3], bfloats_[3];
};

inline void run_sweep(void (*kernel)(Hashes*)) {
    Hashes* hashes = nullptr;
    cudaMallocManaged(&hashes, sizeof *hashes);
    std::memset(hashes, 0, sizeof *hashes);
    kernel<<<32, 128>>>(hashes);
    cudaDeviceSynchronize();
    for (int i = 0; i < hashes->count; ++i)
        std::printf("%016llx %s\n", hashes->sums[i], hashes->names[i]);
    cudaFree(hashes);
}
