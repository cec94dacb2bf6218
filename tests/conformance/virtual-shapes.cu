// Virtual methods on objects made with new in one kernel and deleted in another.
#include <cstdio>
struct Shape {
    __device__ virtual ~Shape() {}
    __device__ virtual int area() const = 0;
};
struct Square : Shape {
    int side;
    __device__ explicit Square(int s) : side(s) {}
    __device__ int area() const override { return side * side; }
};
struct Strip : Shape {
    int* lengths;
    __device__ explicit Strip(int n) : lengths(new int[2]{n, 3}) {}
    __device__ ~Strip() override { delete[] lengths; }
    __device__ int area() const override { return lengths[0] * lengths[1]; }
};
__device__ Shape* shapes[40];
__managed__ int total;
__global__ void make() {
    int i = threadIdx.x;
    shapes[i] = i % 3 ? static_cast<Shape*>(new Square(i)) : new Strip(i);
}
__global__ void use() {
    atomicAdd(&total, shapes[threadIdx.x]->area());
    delete shapes[threadIdx.x];
}
int main() {
    total = 5;
    make<<<1, 40>>>();
    use<<<1, 40>>>();
    cudaDeviceSynchronize();
    printf("%d\n", total);
}
