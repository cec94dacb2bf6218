// A DeviceBuffer should be to device memory what std::unique_ptr is to host memory:
//
//   - It frees its memory when it is destroyed. That never throws, even if cudaFree fails.
//   - It cannot be copied.
//   - It can be moved, into a new buffer or onto an old one. The memory changes owner, and nothing
//     is allocated or copied. Moving a buffer onto itself leaves it as it was.

#include <cudalab/check.hpp>
#include <utility>

template <typename T>
class DeviceBuffer {
public:
    explicit DeviceBuffer(size_t size) : size_(size) {
        CUDA_CHECK(cudaMalloc(&data_, size * sizeof(T)));
    }

    // TODO: add the destructor, forbid copying, and allow moving.

    T* data() const { return data_; }
    size_t size() const { return size_; }

private:
    T* data_ = nullptr;
    size_t size_ = 0;
};
