// Copying and filling memory.
#include "simulator/runtime/api/transfer.hpp"

using namespace cudalab::sim;

namespace {

Layout layout_of(const cudaPitchedPtr& memory, const cudaPos& start = {}) {
    const std::size_t slice = memory.pitch * memory.ysize;
    return {static_cast<char*>(memory.ptr) + start.x + start.y * memory.pitch + start.z * slice,
            memory.pitch, slice, start.x, start.y};
}

Box box_of(const cudaExtent& extent) {
    return {extent.width, extent.height, extent.depth};
}

cudaError_t copy_box(const char* name, const cudaMemcpy3DParms* box, OptionalStream stream) {
    if (box == nullptr) {
        return run_call(name, Needs::context, [](Call& call) {
            return call.failure(cudaErrorInvalidValue, "its parameters are null");
        });
    }
    return copy(name, layout_of(box->dstPtr, box->dstPos), layout_of(box->srcPtr, box->srcPos),
                box_of(box->extent), box->kind, stream);
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t size, cudaMemcpyKind kind) {
    return copy(__func__, {to}, {from}, {size}, kind);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return copy(__func__, {to}, {from}, {size}, kind, stream);
}

cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                         std::size_t width, std::size_t height, cudaMemcpyKind kind) {
    return copy(__func__, {to, to_pitch}, {from, from_pitch}, {width, height}, kind);
}

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                              std::size_t from_pitch, std::size_t width, std::size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
    return copy(__func__, {to, to_pitch}, {from, from_pitch}, {width, height}, kind, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* box) {
    return copy_box(__func__, box, {});
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* box, cudaStream_t stream) {
    return copy_box(__func__, box, stream);
}

cudaError_t cudaMemset(void* to, int value, std::size_t size) {
    return fill(__func__, {to}, value, {size});
}

cudaError_t cudaMemsetAsync(void* to, int value, std::size_t size, cudaStream_t stream) {
    return fill(__func__, {to}, value, {size}, stream);
}

cudaError_t cudaMemset2D(void* to, std::size_t pitch, int value, std::size_t width,
                         std::size_t height) {
    return fill(__func__, {to, pitch}, value, {width, height});
}

cudaError_t cudaMemset2DAsync(void* to, std::size_t pitch, int value, std::size_t width,
                              std::size_t height, cudaStream_t stream) {
    return fill(__func__, {to, pitch}, value, {width, height}, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
    return fill(__func__, layout_of(to), value, box_of(extent));
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
    return fill(__func__, layout_of(to), value, box_of(extent), stream);
}
