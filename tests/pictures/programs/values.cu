// Warps add up by shuffles, a branch splits the lanes, and variables have several types.
enum class Side { left, right };

struct Pair {
    short low;
    float high;
    Side side;
};

__device__ double halved(double x) {
    double half = x / 2;
    return half;
}

__device__ void keep(int (&places)[2], int value) {
    places[threadIdx.x / 32] = value;
}

__global__ void warp_sums(const float* in, float* sums, unsigned* tally) {
    __shared__ int last[2];
    int lane = threadIdx.x % 32;
    float sum = in[threadIdx.x];
    for (int offset = 16; offset > 0; offset /= 2) {
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    }
    Pair pair{static_cast<short>(-lane), sum, Side::right};
    double mirrored = __shfl_xor_sync(0xffffffff, halved(lane), 1);
    if (lane == 0) {
        sums[threadIdx.x / 32] = pair.high + mirrored;
        atomicAdd(tally, 1);
    } else if (lane == 31) {
        keep(last, pair.low);
    }
}

// The halves of a warp shuffle apart. Then some lanes ask others that take no part.
__global__ void halves(float* out) {
    int v = threadIdx.x * 10, steps[4] = {2};
    v = __shfl_down_sync(threadIdx.x < 16 ? 0x0000ffff : 0xffff0000, v, steps[0], 16);
    if (threadIdx.x < 20) {
        out[threadIdx.x] = __shfl_down_sync(0x000fffff, v, 8);
    }
}

// Of its two loops, the compiler writes the first.
__global__ void counts(float* out) {
    float sums[64] = {};
    for (int i = 1; i < 4; ++i) sums[i] = sums[i - 1] + i;
    *out = sums[3];
}

struct Point {
    float x, y, z;
};

// It reads one member of each struct, and one variable hides another.
__global__ void heights(const Point* points, float* out) {
    int level = 100;
    const float* height = &points[threadIdx.x].y;
    for (int level = 1; level < 2; ++level) {
        out[threadIdx.x] = *height + level;
    }
    out[threadIdx.x] += level;
}

int main() {
    float *in, *sums;
    unsigned* tally;
    cudaMallocManaged(&in, 64 * sizeof(float));
    cudaMalloc(&sums, 2 * sizeof(float));
    cudaMalloc(&tally, sizeof(unsigned));
    cudaMemset(tally, 0xf0, sizeof(unsigned));
    for (int i = 0; i < 64; ++i) in[i] = i + 0.25f;
    warp_sums<<<1, 64>>>(in, sums, tally);
    counts<<<1, 1>>>(in);
    heights<<<1, 2>>>(reinterpret_cast<Point*>(in), sums);
    halves<<<1, 32>>>(in);
    cudaDeviceSynchronize();
    cudaFree(in);
    cudaFree(sums);
    cudaFree(tally);
}
