// Integer instructions, in each type, on edge values and seeded ones.
#include "sweep.cuh"

#define ALL_TYPES(op)           \
    TWO(op ".s16", "h", short); \
    TWO(op ".u16", "h", short); \
    TWO(op ".s32", "r", int);   \
    TWO(op ".u32", "r", int);   \
    TWO(op ".s64", "l", long);  \
    TWO(op ".u64", "l", long)

__global__ void sweep(Hashes* hashes) {
    Sweep s(hashes);
    ALL_TYPES("add");
    ALL_TYPES("sub");
    ALL_TYPES("mul.lo");
    ALL_TYPES("mul.hi");
    ALL_TYPES("min");
    ALL_TYPES("max");
    TWO("add.sat.s32", "r", int);
    TWO("sub.sat.s32", "r", int);
    TWO("mul24.lo.s32", "r", int);
    TWO("mul24.hi.s32", "r", int);
    TWO("mul24.lo.u32", "r", int);
    TWO("mul24.hi.u32", "r", int);
    THREE("mad.lo.s32", "r", int);
    THREE("mad.hi.s32", "r", int);
    THREE("mad.hi.u64", "l", long);
    THREE("mad.hi.sat.s32", "r", int);
    THREE("mad24.lo.u32", "r", int);
    THREE("mad24.hi.s32", "r", int);
    THREE("sad.s32", "r", int);
    THREE("sad.u64", "l", long);
    THREE("dp4a.s32.u32", "r", int);
    THREE("dp4a.u32.s32", "r", int);
    THREE("dp2a.lo.s32.s32", "r", int);
    THREE("dp2a.hi.u32.u32", "r", int);
    ONE("abs.s16", "h", short);
    ONE("abs.s32", "r", int);
    ONE("neg.s64", "l", long);
    CASE("mul.wide.s32 %0, %1, %2;", "l", long, "r", int);
    CASE("mul.wide.u16 %0, %1, %2;", "r", int, "h", short);
    CASE("{.reg .b32 t; add.cc.u32 t, %1, %2; addc.cc.u32 t, t, %3; addc.u32 %0, t, 0;}", "r", int,
         "r", int);
    CASE("{.reg .b64 t; sub.cc.u64 t, %1, %2; subc.cc.u64 t, t, %3; subc.u64 %0, t, 0;}", "l", long,
         "l", long);
    CASE("{.reg .b32 t; mad.lo.cc.u32 t, %1, %2, %3; madc.hi.u32 %0, %1, %2, t;}", "r", int, "r",
         int);
    // Division by zero is unspecified, so the divisor is made odd.
    CASE("{.reg .b32 t; or.b32 t, %2, 1; div.s32 %0, %1, t;}", "r", int, "r", int);
    CASE("{.reg .b32 t; or.b32 t, %2, 1; rem.s32 %0, %1, t;}", "r", int, "r", int);
    CASE("{.reg .b64 t; or.b64 t, %2, 1; div.u64 %0, %1, t;}", "l", long, "l", long);
    CASE("{.reg .b64 t; or.b64 t, %2, 1; rem.s64 %0, %1, t;}", "l", long, "l", long);
}

int main() {
    run_sweep(sweep);
}
