# What the workbook, the tests and the worker say to each other, and how.
add_library(cudalab_labkit_messages STATIC
    cuda_libraries.cpp process_usage.cpp serialisation.cpp worker_process.cpp)
target_link_libraries(cudalab_labkit_messages PUBLIC cudalab_common
    PRIVATE nlohmann_json::nlohmann_json reproc++)
target_compile_options(cudalab_labkit_messages PRIVATE -O1)

file(GLOB sources CONFIGURE_DEPENDS judge/*.cpp matchers/*.cpp)
add_library(cudalab_labkit STATIC calls.cpp inputs.cpp show.cpp warp_splits.cpp ${sources})
target_link_libraries(cudalab_labkit
    PUBLIC cudalab_labkit_messages Catch2::Catch2 CUDA::toolkit
    PRIVATE cudalab::check cudalab_error_text fmt::fmt)
target_precompile_headers(cudalab_labkit PRIVATE
    <chrono> <functional> <map> <memory> <random> <fmt/format.h> <catch2/catch_test_macros.hpp>)

# It compares up to 100,000 lines at a time.
set_source_files_properties(matchers/printing.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)

# How the workbook builds an instructor's tests at run time: the words of a command, one to a line.
set(kit_headers $<REMOVE_DUPLICATES:$<TARGET_PROPERTY:cudalab_labkit,INTERFACE_INCLUDE_DIRECTORIES>>)
set(kit_command "${CMAKE_CXX_COMPILER}" -std=c++20 "-I$<JOIN:${kit_headers},\n-I>"
    -Wl,--allow-shlib-undefined,--disable-new-dtags "-Wl,-rpath,$ORIGIN/..")
foreach(library IN LISTS CUDALAB_KIT_LIBRARIES)
    list(APPEND kit_command $<TARGET_LINKER_FILE:${library}>
        -Xlinker -rpath -Xlinker $<TARGET_LINKER_FILE_DIR:${library}>)
endforeach()
list(JOIN kit_command "\n" kit_command)
file(GENERATE OUTPUT "${CUDALAB_SHARE}/kit-command" CONTENT "${kit_command}\n")

# The two programs that load a learner's code: one serves tests, and one runs a whole program.
add_library(cudalab_loader OBJECT
    worker/answer.cpp worker/heap.cpp worker/library_guard.cpp worker/runtime.cpp)
# One is on the path of every allocation, and the other needs a tail call.
set_source_files_properties(worker/heap.cpp worker/library_guard.cpp PROPERTIES COMPILE_OPTIONS -O2)
target_link_libraries(cudalab_loader PUBLIC cudalab_labkit_messages cudalab::check fmt::fmt ${CMAKE_DL_LIBS})
add_executable(cudalab_worker worker/arguments.cpp worker/main.cpp worker/probe.cpp)
target_link_options(cudalab_worker PRIVATE -Wl,--export-dynamic-symbol=__cudaRegisterFunction)
add_executable(cudalab_runner worker/runner.cpp)
foreach(program worker runner)
    target_link_libraries(cudalab_${program} PRIVATE cudalab_loader)
    target_link_options(cudalab_${program} PRIVATE
        -Wl,--export-dynamic-symbol=cudalab_leave_heap,--export-dynamic-symbol=dlopen)
    set_target_properties(cudalab_${program} PROPERTIES
        OUTPUT_NAME cudalab-${program} RUNTIME_OUTPUT_DIRECTORY "${CUDALAB_LIBEXEC}")
endforeach()
