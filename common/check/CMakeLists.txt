# Header-only, so that an answer that uses it still compiles with bare nvcc.
# This folder is also a project of its own, which needs only the CUDA Toolkit.
cmake_minimum_required(VERSION 3.25)
include(version.cmake)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    project(cudalab VERSION ${CUDALAB_VERSION} LANGUAGES CXX)
endif()
if(NOT TARGET CUDA::toolkit)
    find_package(CUDAToolkit 12 REQUIRED)
endif()

add_library(cudalab_check INTERFACE)
add_library(cudalab::check ALIAS cudalab_check)
set_target_properties(cudalab_check PROPERTIES EXPORT_NAME check)
target_include_directories(cudalab_check INTERFACE
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>" $<INSTALL_INTERFACE:include>)
target_compile_features(cudalab_check INTERFACE cxx_std_17 cuda_std_17)
target_link_libraries(cudalab_check INTERFACE CUDA::toolkit)

# A project that fetches the library does not install it.
if(CMAKE_PROJECT_NAME STREQUAL "cudalab")
    include(CMakePackageConfigHelpers)
    write_basic_package_version_file(cudalab-config-version.cmake
        VERSION ${CUDALAB_VERSION} COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME check)
    install(DIRECTORY cudalab DESTINATION include)
    install(TARGETS cudalab_check EXPORT cudalab-targets)
    install(EXPORT cudalab-targets NAMESPACE cudalab:: DESTINATION share/cmake/cudalab)
    install(FILES cudalab-config.cmake "${CMAKE_CURRENT_BINARY_DIR}/cudalab-config-version.cmake"
        DESTINATION share/cmake/cudalab)
endif()
