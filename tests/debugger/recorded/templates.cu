//: break 20 if threadIdx.x == 5
//: run
//: print low
//: print value
//: print raised
//: print this->high
//: print *this
//: up
//: print range
//: print input

__device__ double clamped[8];

template <typename T>
struct Range {
    T low, high;

    __device__ __forceinline__ T clamp(T value) const {
        T raised = value < low ? low : value;
        return raised > high ? high : raised + (value - value);  // here
    }
};

template <typename T>
__global__ void clamp_all(T high) {
    Range<T> range{1, high};
    T input = threadIdx.x * T(1.5);
    T output = range.clamp(input);
    clamped[threadIdx.x] = output + input;
}

int main() {
    clamp_all<<<1, 8>>>(6.25);
    cudaDeviceSynchronize();
}
