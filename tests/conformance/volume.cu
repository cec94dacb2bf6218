// A three-dimensional launch over cudaMalloc3D memory, with a box of it copied back.
#include <cstdio>
__global__ void number(cudaPitchedPtr volume) {
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    char* row = static_cast<char*>(volume.ptr) + (z * volume.ysize + threadIdx.y) * volume.pitch;
    reinterpret_cast<int*>(row)[threadIdx.x] += z * 100 + threadIdx.y * 10 + threadIdx.x;
}
int main() {
    cudaPitchedPtr volume;
    const cudaExtent extent = make_cudaExtent(5 * sizeof(int), 4, 6);
    cudaMalloc3D(&volume, extent);
    cudaMemset3D(volume, 0, extent);
    number<<<dim3(1, 1, 2), dim3(5, 4, 3)>>>(volume);
    int box[2][2][3];
    cudaMemcpy3DParms copy{};
    copy.srcPtr = volume;
    copy.srcPos = make_cudaPos(2 * sizeof(int), 1, 3);
    copy.dstPtr = make_cudaPitchedPtr(box, 3 * sizeof(int), 3, 2);
    copy.extent = make_cudaExtent(3 * sizeof(int), 2, 2);
    copy.kind = cudaMemcpyDeviceToHost;
    printf("%s\n", cudaGetErrorName(cudaMemcpy3D(&copy)));
    for (auto& slice : box)
        for (auto& row : slice) printf("%d %d %d\n", row[0], row[1], row[2]);
    cudaFree(volume.ptr);
}
