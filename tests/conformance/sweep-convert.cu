// Conversions, in each rounding mode, on edge values and seeded ones.
#include "sweep.cuh"

#define CONVERT(op, ...) CASE("cvt." op " %0, %1;", __VA_ARGS__)
#define ROUNDED(types, ...)           \
    CONVERT("rn" types, __VA_ARGS__); \
    CONVERT("rz" types, __VA_ARGS__); \
    CONVERT("rm" types, __VA_ARGS__); \
    CONVERT("rp" types, __VA_ARGS__)

__global__ void sweep(Hashes* hashes) {
    Sweep s(hashes);
    ROUNDED("i.s32.f32", "r", int, "f", float);
    ROUNDED("i.u32.f64", "r", int, "d", double);
    ROUNDED("i.s64.f32", "l", long, "f", float);
    ROUNDED("i.u64.f64", "l", long, "d", double);
    ROUNDED("i.f32.f32", "f", float, "f", float);
    ROUNDED("i.f64.f64", "d", double, "d", double);
    ROUNDED(".f32.s32", "f", float, "r", int);
    ROUNDED(".f32.u64", "f", float, "l", long);
    ROUNDED(".f64.u64", "d", double, "l", long);
    ROUNDED(".f32.f64", "f", float, "d", double);
    ROUNDED(".f16.f32", "h", short, "f", float);
    ROUNDED(".f16.s32", "h", short, "r", int);
    CONVERT("rzi.s16.f32", "h", short, "f", float);
    CONVERT("rni.u8.f32", "r", int, "f", float);
    CONVERT("rmi.ftz.s32.f32", "r", int, "f", float);
    CONVERT("ftz.f64.f32", "d", double, "f", float);
    CONVERT("sat.f32.f32", "f", float, "f", float);
    CONVERT("f32.f16", "f", float, "h", short);
    CONVERT("rzi.s32.f16", "r", int, "h", short);
    CONVERT("sat.s8.s32", "r", int, "r", int);
    CONVERT("sat.u16.s64", "h", short, "l", long);
    CONVERT("sat.s32.u32", "r", int, "r", int);
    CONVERT("u64.s16", "l", long, "h", short);
    CONVERT("s32.s8", "r", int, "r", int);
    CONVERT("s64.u32", "l", long, "r", int);
}

int main() {
    run_sweep(sweep);
}
