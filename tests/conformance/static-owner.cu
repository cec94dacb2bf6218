// A global object allocates before main begins, and frees after it has ended.
#include <cstdio>
__global__ void set(int* value) {
    *value = 42;
}
struct Owner {
    int* value = nullptr;
    Owner() { cudaMalloc(&value, 4); }
    ~Owner() { cudaFree(value); }
} owner;
int main() {
    int value = 0;
    void* arguments[] = {&owner.value};
    cudaLaunchKernel(reinterpret_cast<void*>(set), 1, 1, arguments, 0, nullptr);
    cudaMemcpy(&value, owner.value, 4, cudaMemcpyDeviceToHost);
    printf("%d\n", value);
}
