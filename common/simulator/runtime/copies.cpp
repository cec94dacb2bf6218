// The runtime's functions that copy and fill memory, and those that reach variables by name.
#include <fmt/format.h>

#include "simulator/runtime/transfer.hpp"

using namespace cudalab::sim;

namespace {

using OptionalStream = std::optional<cudaStream_t>;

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

/// Calls `use` with the variable that a host stand-in names.
cudaError_t with_symbol(const char* name, const void* symbol,
                        const std::function<cudaError_t(char* address, std::size_t size)>& use) {
    const auto& symbols = Simulator::instance().symbols;
    if (const auto found = symbols.find(symbol); found != symbols.end()) {
        return use(reinterpret_cast<char*>(found->second->base), found->second->size);
    }
    return run_call(name, Needs::context, [](Call& call) {
        return call.mistake(
            cudaErrorInvalidSymbol, Kind::symbol_misuse,
            {.message =
                 fmt::format("{} was not given a __device__ or __constant__ variable.", call.name),
             .advice = "It takes the variable itself, without & or quotes."});
    });
}

/// Whether a direction leaves a variable on the device, as the `usual` one does.
bool suits_symbol(cudaMemcpyKind kind, cudaMemcpyKind usual) {
    return kind == usual || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault;
}

cudaError_t refuse_direction(const char* name, const char* role) {
    return run_call(name, Needs::context, [&](Call& call) {
        return call.mistake(
            cudaErrorInvalidMemcpyDirection, Kind::copy_direction,
            {.message = fmt::format(
                 "{} was given the wrong direction: its {} is a variable on the device.", name,
                 role),
             .advice = "The call fails, and copies nothing."});
    });
}

cudaError_t to_symbol(const char* name, const void* symbol, const void* from, std::size_t size,
                      std::size_t offset, cudaMemcpyKind kind, OptionalStream stream) {
    return with_symbol(name, symbol, [&](char* to, std::size_t) {
        if (size != 0 && !suits_symbol(kind, cudaMemcpyHostToDevice))
            return refuse_direction(name, "destination");
        return copy(name, {to + offset}, {from}, {size}, kind, stream);
    });
}

cudaError_t from_symbol(const char* name, void* to, const void* symbol, std::size_t size,
                        std::size_t offset, cudaMemcpyKind kind, OptionalStream stream) {
    return with_symbol(name, symbol, [&](char* from, std::size_t) {
        if (size != 0 && !suits_symbol(kind, cudaMemcpyDeviceToHost))
            return refuse_direction(name, "source");
        return copy(name, {to}, {from + offset}, {size}, kind, stream);
    });
}

template <typename T, typename Value>
cudaError_t answer(const char* name, T* destination, Value value) {
    return run_call(name, Needs::context,
                    [&](Call& call) { return call.give(destination, value); });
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

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, std::size_t size,
                               std::size_t offset, cudaMemcpyKind kind) {
    return to_symbol(__func__, symbol, from, size, offset, kind, {});
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, std::size_t size,
                                    std::size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
    return to_symbol(__func__, symbol, from, size, offset, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, std::size_t size, std::size_t offset,
                                 cudaMemcpyKind kind) {
    return from_symbol(__func__, to, symbol, size, offset, kind, {});
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, std::size_t size,
                                      std::size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
    return from_symbol(__func__, to, symbol, size, offset, kind, stream);
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
    const char* name = __func__;
    return with_symbol(
        name, symbol, [&](char* variable, std::size_t) { return answer(name, address, variable); });
}

cudaError_t cudaGetSymbolSize(std::size_t* size, const void* symbol) {
    const char* name = __func__;
    return with_symbol(name, symbol,
                       [&](char*, std::size_t bytes) { return answer(name, size, bytes); });
}
