# Someone else's project, which uses the error-check library and nothing else of the workbook.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CUDA)

if(REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(cudalab GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
    FetchContent_MakeAvailable(cudalab)
else()
    find_package(cudalab 0.1 REQUIRED)
endif()

add_executable(consumer consumer.cu)
target_link_libraries(consumer PRIVATE cudalab::check)
