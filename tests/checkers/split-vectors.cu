// Vectors that a -G build moves member by member, and an optimised build in one aligned access.
#include <cassert>

struct Plain {
    float a, b, c, d;
};

struct __align__(8) Pair {
    int a, b;
};

__device__ float4 whole(const float* p) {
    return *reinterpret_cast<const float4*>(p);  // error misaligned-access: read 16 bytes
}

__device__ float4 whole_or_zeros(const float* p, bool is_inside) {
    if (!is_inside) return make_float4(0, 0, 0, 0);
    return *reinterpret_cast<const float4*>(p);  // error misaligned-access: read 16 bytes
}

__device__ Pair pair_after_one(const int* p) {
    return *reinterpret_cast<const Pair*>(p + 1);  // error misaligned-access: read 8 bytes
}

__device__ float digits(float4 v) {
    return 1000 * v.x + 100 * v.y + 10 * v.z + v.w;
}

__device__ Plain plain(const float* p) {
    return *reinterpret_cast<const Plain*>(p);
}

__device__ float4 gathered(const float* p) {
    return {p[0], p[1], p[2], p[3]};
}

__device__ float2 gathered_pair(const float* p) {
    const float x = p[0], y = p[1];
    return float2{x, y};
}

__device__ void scatter(float* p, const float4 v) {
    const float x = v.x, y = v.y, z = v.z, w = v.w;
    p[0] = x, p[1] = y, p[2] = z, p[3] = w;
}

__global__ void legal(float* data, const __grid_constant__ float2 two) {
    *reinterpret_cast<float4*>(data) = make_float4(1, 2, 3, 4);
    *reinterpret_cast<float4*>(data + 4) = whole(data);
    for (int i = 0; i < 2; ++i) assert(digits(whole_or_zeros(data + 4, i == 1)) == 1234 * i);

    float* odd = data + 1;
    assert(digits(gathered(odd)) == 2341);
    assert(digits(make_float4(odd[0], odd[1], odd[2], odd[3])) == 2341);
    assert(digits(float4{odd[3], odd[2], odd[1], odd[0]}) == 1432);
    assert(gathered_pair(odd).y == 3);
    *reinterpret_cast<Plain*>(odd + 8) = plain(odd);
    scatter(odd + 8, whole(data));
    const auto [a, b] = make_float2(5, 6);
    odd[0] = a, odd[1] = b;
    const float x = two.x, y = two.y;
    odd[0] = x, odd[1] = y;
}

__global__ void fault(float* data) {
    float* odd = data + 1;
    float4 fours[2];
    switch (threadIdx.x) {
        case 0: whole(odd); break;
        case 1: whole_or_zeros(odd, true); break;
        case 2: pair_after_one(reinterpret_cast<int*>(data)); break;
        case 3:
            digits(*reinterpret_cast<float4*>(odd));  // error misaligned-access: read 16 bytes
            break;
        case 4:
            // error misaligned-access: read 16 bytes
            fours[threadIdx.x % 2] = odd ? *reinterpret_cast<float4*>(odd) : gathered(odd);
            break;
        case 5:
            // error misaligned-access: wrote 16 bytes
            *reinterpret_cast<float4*>(odd + 8) = make_float4(1, 2, 3, 4);
            break;
        default:
            // error misaligned-access: wrote 16 bytes
            *reinterpret_cast<double2*>(data + 18) = make_double2(1, 2);
    }
}

int main() {
    float* data;
    cudaMalloc(&data, 32 * sizeof(float));
    legal<<<1, 1>>>(data, {7, 8});
    fault<<<1, 7>>>(data);
}
