# What the workbook, the tests and the worker say to each other, and how.
add_library(cudalab_labkit_messages STATIC serialisation.cpp worker_process.cpp)
target_link_libraries(cudalab_labkit_messages PUBLIC cudalab_common
    PRIVATE nlohmann_json::nlohmann_json reproc++)
target_compile_options(cudalab_labkit_messages PRIVATE -O1)

file(GLOB sources CONFIGURE_DEPENDS judge/*.cpp matchers/*.cpp)
add_library(cudalab_labkit OBJECT calls.cpp inputs.cpp show.cpp ${sources})
target_link_libraries(cudalab_labkit
    PUBLIC cudalab_labkit_messages Catch2::Catch2 CUDA::toolkit
    PRIVATE cudalab::check cudalab_error_text fmt::fmt)
target_precompile_headers(cudalab_labkit PRIVATE
    <chrono> <functional> <map> <memory> <random> <fmt/format.h> <catch2/catch_test_macros.hpp>)

file(GLOB sources CONFIGURE_DEPENDS worker/*.cpp)
add_executable(cudalab_worker ${sources})
target_link_libraries(cudalab_worker PRIVATE cudalab_labkit_messages cudalab::check fmt::fmt ${CMAKE_DL_LIBS})
target_link_options(cudalab_worker PRIVATE -Wl,--export-dynamic-symbol=__cudaRegisterFunction)
set_target_properties(cudalab_worker PROPERTIES
    OUTPUT_NAME cudalab-worker RUNTIME_OUTPUT_DIRECTORY "${CUDALAB_LIBEXEC}")
