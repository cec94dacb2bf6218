#include <cudalab/check.hpp>
#include <utility>

template <typename T>
class DeviceBuffer {
public:
    explicit DeviceBuffer(size_t size) : size_(size) {
        CUDA_CHECK(cudaMalloc(&data_, size * sizeof(T)));
    }

    // After a kernel faults, cudaFree fails too. A throw from here would end the program.
    ~DeviceBuffer() { CUDA_CHECK_NOTHROW(cudaFree(data_)); }

    // A copy would hold the same pointer, and both destructors would free it.
    DeviceBuffer(const DeviceBuffer&) = delete;
    DeviceBuffer& operator=(const DeviceBuffer&) = delete;

    // The other buffer is left with nullptr, which cudaFree ignores.
    DeviceBuffer(DeviceBuffer&& other) noexcept
        : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}

    DeviceBuffer& operator=(DeviceBuffer&& other) noexcept {
        if (this != &other) {
            // This is the last moment at which anyone knows the old address.
            CUDA_CHECK_NOTHROW(cudaFree(data_));
            data_ = std::exchange(other.data_, nullptr);
            size_ = std::exchange(other.size_, 0);
        }
        return *this;
    }

    T* data() const { return data_; }
    size_t size() const { return size_; }

private:
    T* data_ = nullptr;
    size_t size_ = 0;
};
