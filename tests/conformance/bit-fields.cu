// Bit fields and unions, which are written a part at a time into memory that is not yet set.
#include <cstdio>
struct Flags {
    unsigned kind : 3;
    int offset : 9;
    unsigned visible : 1;
};
union Word {
    float real;
    unsigned char bytes[4];
};
__global__ void pack(Flags* flags) {
    Flags own;
    own.kind = threadIdx.x;
    own.offset = -20 * static_cast<int>(threadIdx.x);
    flags[threadIdx.x].kind = own.kind;
    flags[threadIdx.x].offset = own.offset;
}
__global__ void show(const Flags* flags) {
    Word word;
    word.real = flags[5].offset;
    printf("%u %d %02x\n", flags[7].kind, flags[3].offset, word.bytes[3]);
}
int main() {
    Flags* flags;
    cudaMalloc(&flags, 8 * sizeof(Flags));
    pack<<<1, 8>>>(flags);
    show<<<1, 1>>>(flags);
    cudaFree(flags);
}
