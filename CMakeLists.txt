cmake_minimum_required(VERSION 3.25)

# A project that fetches this one gets the error-check library, and nothing else.
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    add_subdirectory(common/check)
    return()
endif()

include(common/check/version.cmake)
project(cudalab VERSION ${CUDALAB_VERSION} DESCRIPTION "A CUDA C++ workbook with runnable labs" LANGUAGES CXX)

set(CUDALAB_ANSWERS "" CACHE PATH
    "A learner's answers for ctest to grade, in place of the starters and solutions")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
include(.setup/dependencies.cmake)

# The build tree is laid out like an installation, and the program finds everything from bin/.
set(CUDALAB_LIBEXEC "${PROJECT_BINARY_DIR}/libexec/cudalab")
set(CUDALAB_SHARE "${PROJECT_BINARY_DIR}/share/cudalab")
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH toolchain)
# A file names each folder that lies elsewhere. A link would be followed by whatever zips the checkout.
function(name_in_share name folder)
    file(REMOVE "${CUDALAB_SHARE}/${name}")
    file(WRITE "${CUDALAB_SHARE}/${name}" "${folder}\n")
endfunction()
name_in_share(checkout "${PROJECT_SOURCE_DIR}")
name_in_share(labs "${PROJECT_SOURCE_DIR}/labs")
name_in_share(solutions "${PROJECT_SOURCE_DIR}/solutions")
name_in_share(check "${PROJECT_SOURCE_DIR}/common/check")
name_in_share(driver "${PROJECT_SOURCE_DIR}/common/labkit/driver")
name_in_share(setup "${PROJECT_SOURCE_DIR}/.setup")
name_in_share(toolchain "${toolchain}")

# An installed or packed copy has the programs' libraries in libexec/cudalab.
set(CMAKE_INSTALL_RPATH "$ORIGIN" "$ORIGIN/.." "$ORIGIN/../libexec/cudalab")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# Otherwise CMake pads the list with an empty entry, which the loader takes for the current folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
add_link_options(LINKER:--disable-new-dtags,--as-needed)

# What a program of exercise tests is linked with.
set(CUDALAB_KIT_LIBRARIES
    cudalab_labkit_programs cudalab_labkit cudalab_profile cudalab_protocol cudalab_base Catch2::Catch2 fmt::fmt reproc++)

add_library(cudalab_common INTERFACE)
target_include_directories(cudalab_common INTERFACE common)
target_compile_options(cudalab_common INTERFACE
    -Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
# Warnings are errors for the g++ of environment.yml, and for the linter. Another compiler's false alarm
# must not stop a learner's first start.
if(CUDALAB_LINTING OR (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^13\\."))
    target_compile_options(cudalab_common INTERFACE -Werror)
endif()

# g++ spends a fifth of its time on collecting garbage, unless it may first use much memory.
cmake_host_system_information(RESULT machine QUERY TOTAL_PHYSICAL_MEMORY NUMBER_OF_LOGICAL_CORES)
list(JOIN machine " / " megabytes_for_each_core)
math(EXPR megabytes_for_each_core "${megabytes_for_each_core}")
set(heap_kilobytes 500000)
if(megabytes_for_each_core GREATER 3000)
    set(heap_kilobytes 2000000)
endif()
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=${heap_kilobytes}>)

# Most of a compile is spent on headers, so a target's sources are compiled as one file.
option(CUDALAB_UNITY "Compile each part as one file" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
function(compile_as_one)
    foreach(target IN LISTS ARGN)
        set_target_properties(${target} PROPERTIES UNITY_BUILD ${CUDALAB_UNITY})
        # g++ takes a source for a header once it is included.
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    endforeach()
endfunction()

# The library cudalab_NAME, from the sources that match SOURCES, or else from all below this folder.
function(add_part name)
    cmake_parse_arguments(PARSE_ARGV 1 part "" "" "SOURCES;PUBLIC;PRIVATE")
    if(part_SOURCES)
        file(GLOB sources CONFIGURE_DEPENDS ${part_SOURCES})
    else()
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    endif()
    add_library(cudalab_${name} STATIC ${sources})
    target_link_libraries(cudalab_${name} PUBLIC cudalab_common fmt::fmt ${part_PUBLIC} PRIVATE ${part_PRIVATE})
    compile_as_one(cudalab_${name})
endfunction()

# Makes some files' text available to a target as a string literal: #include "NAME.inc".
function(embed_text target name)
    set(inputs ${ARGN})
    list(TRANSFORM inputs PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.inc")
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/common/base/embed.cmake")
    add_custom_command(OUTPUT "${output}" DEPENDS ${inputs} "${script}" VERBATIM
        COMMAND "${CMAKE_COMMAND}" "-DINPUTS=${inputs}" "-DOUTPUT=${output}" -P "${script}"
        COMMENT "Embedding ${name}")
    add_custom_target(embedded_${name} DEPENDS "${output}")
    add_dependencies(${target} embedded_${name})
    add_dependencies(generated_headers embedded_${name})
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

# The parts with no hot loop share one precompiled copy of the usual headers.
# -Og compiles as fast as -O0, and gives much less to link and to load.
function(reuse_usual_headers)
    target_compile_options(cudalab_base PRIVATE -Og)
    foreach(target IN LISTS ARGN)
        target_compile_options(${target} PRIVATE -Og)
        if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
            target_precompile_headers(${target} REUSE_FROM cudalab_base)
        endif()
    endforeach()
endfunction()

# Adds each folder below this one that has a CMakeLists.txt.
function(add_folders_of parent)
    file(GLOB lists CONFIGURE_DEPENDS "${parent}/*/CMakeLists.txt")
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory("${folder}")
    endforeach()
endfunction()

# All that must exist before the linter can read the sources.
add_custom_target(generated_headers)
add_folders_of(common)
add_dependencies(generated_headers cudalab_error_text)
reuse_usual_headers(cudalab cudalab_authoring cudalab_cli cudalab_course cudalab_debugger cudalab_grading cudalab_learner cudalab_oral cudalab_packaging
    cudalab_profile cudalab_program_commands cudalab_programmer cudalab_programs cudalab_report cudalab_running cudalab_sandbox cudalab_toolchain cudalab_watch cudalab_worker)

# All but the workbook's own tests, and the part of that which the first exercise needs.
add_custom_target(workbook_programs)
add_custom_target(first_start)
add_custom_target(program_tools)
add_dependencies(program_tools cudalab_debug_engine cudalab_programmer cudalab_recorder cudalab_runner)
add_dependencies(workbook_programs
    cudalab cudalab_debug_engine cudalab_labkit_programs cudalab_libraries cudalab_recorder cudalab_runner
    cudalab_simulator cudalab_worker cudalab_wrapper lab_cases)
add_dependencies(first_start cudalab_learner cudalab_simulator cudalab_worker)

enable_testing()
add_subdirectory(labs)
include(.setup/install.cmake)
# A student handout comes without them.
if(EXISTS "${PROJECT_SOURCE_DIR}/tests/CMakeLists.txt")
    add_subdirectory(tests)
endif()
