# find_package(cudalab) gives the error-check library, as cudalab::check.
include(CMakeFindDependencyMacro)
find_dependency(CUDAToolkit 12)
include("${CMAKE_CURRENT_LIST_DIR}/cudalab-targets.cmake")
