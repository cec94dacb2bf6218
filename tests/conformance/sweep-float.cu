// Floating-point instructions, in each rounding mode, on edge values and seeded ones.
#include "sweep.cuh"

#define ROUNDED(kind, op)               \
    kind(op ".rn.f32", "f", float);     \
    kind(op ".rz.f32", "f", float);     \
    kind(op ".rm.ftz.f32", "f", float); \
    kind(op ".rp.f32", "f", float);     \
    kind(op ".rn.f64", "d", double);    \
    kind(op ".rz.f64", "d", double);    \
    kind(op ".rm.f64", "d", double);    \
    kind(op ".rp.f64", "d", double)
#define COMPARE(op) CASE("set." op ".u32.f32 %0, %1, %2;", "r", int, "f", float)
#define CLASSIFY(op) \
    CASE("{.reg .pred p; testp." op ".f32 p, %1; selp.b32 %0, 1, 0, p;}", "r", int, "f", float)

__global__ void sweep(Hashes* hashes) {
    Sweep s(hashes);
    ROUNDED(TWO, "add");
    ROUNDED(TWO, "mul");
    ROUNDED(TWO, "div");
    ROUNDED(THREE, "fma");
    ROUNDED(ONE, "sqrt");
    ROUNDED(ONE, "rcp");
    TWO("sub.rn.sat.f32", "f", float);
    TWO("min.f32", "f", float);
    TWO("max.ftz.f32", "f", float);
    TWO("max.f64", "d", double);
    TWO("copysign.f32", "f", float);
    ONE("abs.ftz.f32", "f", float);
    ONE("neg.f64", "d", double);
    COMPARE("ne");
    COMPARE("neu");
    COMPARE("equ");
    COMPARE("ltu");
    COMPARE("geu");
    COMPARE("le.ftz");
    COMPARE("num");
    CLASSIFY("finite");
    CLASSIFY("normal");
    CLASSIFY("subnormal");
    CLASSIFY("notanumber");
}

int main() {
    run_sweep(sweep);
}
