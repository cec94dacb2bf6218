//: break 33 if threadIdx.x == 3
//: run
//: print letter
//: print byte
//: print small
//: print wraps
//: print big
//: print third
//: print precise
//: print is_odd
//: print wraps + 10
//: print small / 2
//: print small % 5
//: print big >> 30
//: print (int)(third * 100)
//: print precise * small
//: print small < wraps
//: print is_odd ? letter + 1 : 0
//: print ~byte & 0x1f

__device__ double sink[4];

__global__ void mix() {
    int t = threadIdx.x;
    char letter = 'a' + t;
    unsigned char byte = 250 + t;
    short small = -7 * t;
    unsigned wraps = 0u - t;
    long long big = (1LL << 40) * t;
    float third = 1.0f / t;
    double precise = 0.1 * t;
    bool is_odd = t % 2;
    sink[t] = precise + third + letter + byte + small + wraps + big + is_odd;  // here
}

int main() {
    mix<<<1, 4>>>();
    cudaDeviceSynchronize();
}
