/// @file
/// Lets an exercise's driver hand host functions to its tests.
///
/// @code
/// #include "round_trip.cu"
///
/// #include <labkit_driver.cuh>
///
/// LABKIT_EXPORT(square_on_gpu, void(const int*, int*, int));
/// @endcode
#pragma once

#include <typeinfo>
#include <utility>

/// Makes a function callable as a labkit::Function of the same name and type.
/// If the answer has no such function, the compile error lands here, and is explained as that.
#define LABKIT_EXPORT(exported, ...)                                         \
    extern "C" const char* labkit_type_##exported() {                        \
        return typeid(__VA_ARGS__).name();                                   \
    }                                                                        \
    extern "C" void labkit_call_##exported(void** arguments, void* result) { \
        ::labkit::driver::Pointer<__VA_ARGS__> labkit_function = ::exported; \
        ::labkit::driver::call(labkit_function, arguments, result);          \
    }                                                                        \
    static_assert(true, "takes the semicolon")

/// @cond
namespace labkit::driver {

template <typename Type>
using Pointer = Type*;

template <typename Result, typename... Parameters, std::size_t... Index>
void call(Result (*function)(Parameters...), void** arguments, void* result,
          std::index_sequence<Index...>) {
    if constexpr (std::is_void_v<Result>) {
        function(*static_cast<Parameters*>(arguments[Index])...);
    } else {
        *static_cast<Result*>(result) = function(*static_cast<Parameters*>(arguments[Index])...);
    }
}

template <typename Result, typename... Parameters>
void call(Result (*function)(Parameters...), void** arguments, void* result) {
    call(function, arguments, result, std::index_sequence_for<Parameters...>());
}

}  // namespace labkit::driver
/// @endcond
