// Half-precision instructions, single and paired, on edge values and seeded ones.
#include "sweep.cuh"

__global__ void sweep(Hashes* hashes) {
    Sweep s(hashes);
    TWO("add.rn.f16", "h", short);
    TWO("sub.rn.ftz.f16", "h", short);
    TWO("mul.rn.sat.f16", "h", short);
    THREE("fma.rn.f16", "h", short);
    TWO("add.rn.f16x2", "r", int);
    TWO("mul.rn.f16x2", "r", int);
    THREE("fma.rn.sat.f16x2", "r", int);
    ONE("neg.f16", "h", short);
    ONE("abs.f16x2", "r", int);
    TWO("set.lt.f16x2.f16x2", "r", int);
    TWO("set.geu.u32.f16x2", "r", int);
    TWO("set.ne.f16.f16", "h", short);
    CASE(
        "{.reg .pred p, q; .reg .b32 t; setp.gt.f16x2 p|q, %1, %2; selp.b32 t, 2, 4, p; selp.b32 "
        "%0, t, 9, q;}",
        "r", int, "r", int);
}

int main() {
    run_sweep(sweep);
}
