// Thrust basics: device_vector, sequence, transform, reduce, count_if, sort, inclusive_scan and
// element access.
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <iostream>

struct Scramble {
    int factor;
    __host__ __device__ int operator()(int x) const { return x * factor % 10007 - 5000; }
};
struct IsEven {
    __host__ __device__ bool operator()(int x) const { return x % 2 == 0; }
};

static void show(const char* name, const thrust::device_vector<int>& d) {
    thrust::host_vector<int> h = d;
    unsigned hash = 0;
    for (int v : h) hash = hash * 31 + v;
    std::cout << name << ": " << h.front() << ' ' << h[h.size() / 2] << ' ' << h.back() << " hash "
              << hash << '\n';
}
int main() {
    thrust::device_vector<int> x(8000), y(8000);
    thrust::sequence(x.begin(), x.end(), 3);
    thrust::transform(x.begin(), x.end(), y.begin(), Scramble{617});
    y[5] = 77777;
    show("transformed", y);
    std::cout << "sum " << thrust::reduce(y.begin(), y.end(), 0LL) << '\n';
    std::cout << "even " << thrust::count_if(y.begin(), y.end(), IsEven()) << '\n';
    thrust::sort(y.begin(), y.end());
    show("sorted", y);
    thrust::inclusive_scan(y.begin(), y.end(), x.begin());
    show("scanned", x);
    int tenth = x[10];
    std::cout << "x[10] " << tenth << std::endl;
    return 0;
}
