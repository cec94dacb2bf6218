# The libraries that the workbook needs. The set-up probe reads this too.
find_package(Catch2 3.5 REQUIRED)
find_package(CLI11 2.3 REQUIRED)
find_package(cpptrace 1.0 REQUIRED)
find_package(fmt 10 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(libzip 1.10 REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(reproc++ 14.2 REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(utf8proc REQUIRED)
find_package(Threads REQUIRED)

# The user's own nvcc comes first, because it matches their driver.
set(cuda_home "$ENV{CUDA_HOME}")
if(NOT cuda_home)
    set(cuda_home /usr/local/cuda)
endif()
find_program(CUDALAB_NVCC nvcc REQUIRED NO_CMAKE_PATH NO_CMAKE_SYSTEM_PATH
    PATHS "${cuda_home}/bin" "${CUDALAB_ENVIRONMENT}/bin")
set(CUDAToolkit_NVCC_EXECUTABLE "${CUDALAB_NVCC}")
find_package(CUDAToolkit 12 REQUIRED)
