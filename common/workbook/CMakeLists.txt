file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cudalab_workbook STATIC ${sources})
target_link_libraries(cudalab_workbook
    PUBLIC cudalab_labkit_messages fmt::fmt Threads::Threads
    PRIVATE cudalab::check cudalab_error_text nlohmann_json::nlohmann_json reproc++ tomlplusplus::tomlplusplus)
target_precompile_headers(cudalab_workbook PRIVATE <filesystem> <future> <map> <regex> <fmt/format.h>)
set_property(SOURCE toolchain.cpp PROPERTY COMPILE_DEFINITIONS CUDALAB_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR})
