// Bit instructions, on edge values and seeded ones.
#include "sweep.cuh"

__global__ void sweep(Hashes* hashes) {
    Sweep s(hashes);
    TWO("shl.b32", "r", int);
    TWO("shr.u32", "r", int);
    TWO("shr.s32", "r", int);
    ONE("cnot.b32", "r", int);
    ONE("brev.b32", "r", int);
    ONE("brev.b64", "l", long);
    ONE("clz.b32", "r", int);
    ONE("popc.b32", "r", int);
    ONE("bfind.u32", "r", int);
    ONE("bfind.s32", "r", int);
    ONE("bfind.shiftamt.s32", "r", int);
    CASE("bfind.s64 %0, %1;", "r", int, "l", long);
    CASE("clz.b64 %0, %1;", "r", int, "l", long);
    THREE("bfe.u32", "r", int);
    THREE("bfe.s32", "r", int);
    CASE("bfi.b32 %0, %1, %2, %3, 9;", "r", int, "r", int);
    CASE("bfi.b32 %0, %1, %2, 27, %3;", "r", int, "r", int);
    CASE("{.reg .b32 t; cvt.u32.u64 t, %2; and.b32 t, t, 127; shr.s64 %0, %1, t;}", "l", long, "l",
         long);
    CASE("{.reg .b32 t; cvt.u32.u64 t, %2; and.b32 t, t, 63; bfe.s64 %0, %1, t, 20;}", "l", long,
         "l", long);
    THREE("shf.l.wrap.b32", "r", int);
    THREE("shf.r.wrap.b32", "r", int);
    THREE("shf.l.clamp.b32", "r", int);
    THREE("shf.r.clamp.b32", "r", int);
    THREE("prmt.b32", "r", int);
    THREE("prmt.b32.f4e", "r", int);
    THREE("prmt.b32.b4e", "r", int);
    THREE("prmt.b32.rc8", "r", int);
    THREE("prmt.b32.ecl", "r", int);
    THREE("prmt.b32.ecr", "r", int);
    THREE("prmt.b32.rc16", "r", int);
    CASE("lop3.b32 %0, %1, %2, %3, 0xb8;", "r", int, "r", int);
    TWO("bmsk.clamp.b32", "r", int);
    TWO("bmsk.wrap.b32", "r", int);
    TWO("szext.clamp.s32", "r", int);
    TWO("szext.wrap.u32", "r", int);
    CASE("{.reg .b32 t; and.b32 t, %2, 31; fns.b32 %0, %1, t, 3;}", "r", int, "r", int);
    CASE("{.reg .b32 t; and.b32 t, %2, 31; fns.b32 %0, %1, t, -2;}", "r", int, "r", int);
    THREE("slct.b32.s32", "r", int);
    TWO("set.lo.u32.u32", "r", int);
    TWO("set.le.f32.s32", "r", int);
}

int main() {
    run_sweep(sweep);
}
