#include "device_buffer.cu"

#include <labkit_driver.cuh>
#include <type_traits>

namespace driver {

// Not ints, so that a class which takes every T to have four bytes is noticed.
using Buffer = DeviceBuffer<double>;

void fill(Buffer& buffer, const double* values, int n) {
    CUDA_CHECK(cudaMemcpy(buffer.data(), values, n * sizeof(double), cudaMemcpyHostToDevice));
}

// Returns the size that the buffer claims to have.
int read(Buffer& buffer, double* values, int n) {
    CUDA_CHECK(cudaMemcpy(values, buffer.data(), n * sizeof(double), cudaMemcpyDeviceToHost));
    return buffer.size();
}

// These two are templates so that they compile for a class that cannot be moved yet.
template <typename Owner>
int move_into_new(const double* input, double* output, int n) {
    if constexpr (std::is_move_constructible_v<Owner>) {
        Owner source(n);
        fill(source, input, n);
        Owner target(std::move(source));
        return read(target, output, n);
    }
    return -1;
}

template <typename Owner>
int move_onto_old(const double* input, double* output, int n, int old_size, bool onto_itself) {
    if constexpr (std::is_move_assignable_v<Owner>) {
        Owner target(old_size);
        {
            Owner source(n);
            Owner& moved = onto_itself ? target : source;
            fill(moved, input, n);
            target = std::move(moved);
        }
        return read(target, output, n);
    }
    return -1;
}

}  // namespace driver

int use_a_buffer(const double* input, double* output, int n) {
    driver::Buffer buffer(n);
    driver::fill(buffer, input, n);
    return driver::read(buffer, output, n);
}
LABKIT_EXPORT(use_a_buffer, int(const double*, double*, int));

int move_into_a_new_buffer(const double* input, double* output, int n) {
    return driver::move_into_new<driver::Buffer>(input, output, n);
}
LABKIT_EXPORT(move_into_a_new_buffer, int(const double*, double*, int));

int move_onto_an_old_buffer(const double* input, double* output, int n) {
    return driver::move_onto_old<driver::Buffer>(input, output, n, n + 7, false);
}
LABKIT_EXPORT(move_onto_an_old_buffer, int(const double*, double*, int));

int move_onto_a_buffer_of_the_same_size(const double* input, double* output, int n) {
    return driver::move_onto_old<driver::Buffer>(input, output, n, n, false);
}
LABKIT_EXPORT(move_onto_a_buffer_of_the_same_size, int(const double*, double*, int));

int move_onto_a_smaller_buffer(const double* input, double* output, int n) {
    return driver::move_onto_old<driver::Buffer>(input, output, n, 1, false);
}
LABKIT_EXPORT(move_onto_a_smaller_buffer, int(const double*, double*, int));

int move_a_buffer_onto_itself(const double* input, double* output, int n) {
    return driver::move_onto_old<driver::Buffer>(input, output, n, n, true);
}
LABKIT_EXPORT(move_a_buffer_onto_itself, int(const double*, double*, int));

bool has_copy_constructor() {
    return std::is_constructible_v<driver::Buffer, driver::Buffer&>;
}
LABKIT_EXPORT(has_copy_constructor, bool());

bool has_copy_assignment() {
    return std::is_assignable_v<driver::Buffer&, driver::Buffer&>;
}
LABKIT_EXPORT(has_copy_assignment, bool());
