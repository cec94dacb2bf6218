add_part(toolchain PUBLIC cudalab_protocol PRIVATE cudalab::check cudalab_error_text re2::re2)
target_compile_definitions(cudalab_toolchain PRIVATE CUDALAB_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR})
