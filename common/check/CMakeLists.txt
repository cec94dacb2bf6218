# Header-only, so that an answer that uses it still compiles with bare nvcc.
add_library(cudalab_check INTERFACE)
add_library(cudalab::check ALIAS cudalab_check)
target_include_directories(cudalab_check INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_features(cudalab_check INTERFACE cxx_std_17)
target_link_libraries(cudalab_check INTERFACE CUDA::toolkit)
