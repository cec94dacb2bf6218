add_executable(cudalab_list_errors runtime/list_errors.cpp)
target_link_libraries(cudalab_list_errors PRIVATE CUDA::cudart_static)
add_custom_command(OUTPUT error_texts.inc COMMAND cudalab_list_errors error_texts.inc
    DEPENDS cudalab_list_errors COMMENT "Listing the toolkit's error names")
add_library(cudalab_error_text INTERFACE error_texts.inc)
target_include_directories(cudalab_error_text INTERFACE "${CMAKE_CURRENT_BINARY_DIR}")

# The simulator must round as written, and in the mode that is set.
set(usual_options -fPIC -fno-semantic-interposition -ffp-contract=off -frounding-math -fno-math-errno)
# It is optimised in every build.
add_library(cudalab_simulator_options INTERFACE)
target_compile_options(cudalab_simulator_options INTERFACE -O2 -ftree-vectorize ${usual_options})
# For what does not run at each access of a right kernel. -Og compiles as fast as -O0.
add_library(cudalab_simulator_cold_options INTERFACE)
target_compile_options(cudalab_simulator_cold_options INTERFACE -Og ${usual_options})

# Most of a compile is spent on headers and on the optimiser. So all but the runtime is compiled as three files:
# the instructions, the rest of what runs at each access, and all that runs seldom.
file(GLOB_RECURSE seldom CONFIGURE_DEPENDS checkers/*.cpp machine/*.cpp profiler/*.cpp ptx/*.cpp)
set(busy ${seldom})
list(FILTER busy INCLUDE REGEX "/simulator/(machine/|checkers/races/|checkers/(.*_counter|array_watcher|byte_set|finding_log|progress|queued_work|trend)\\.cpp)")
list(FILTER busy EXCLUDE REGEX "/(copy_messages|decoder|format|kernel_code|packing|parameters|printf_arguments|race_reporter|reference_detector|result_uses|set_registers|source_lines|value_flow)\\.cpp$")
list(REMOVE_ITEM seldom ${busy})
set(instructions ${busy})
list(FILTER instructions INCLUDE REGEX "/machine/instructions/")
list(REMOVE_ITEM busy ${instructions})
add_part(instructions SOURCES ${instructions} PUBLIC cudalab_machine PRIVATE cudalab_simulator_options)
add_part(machine SOURCES ${busy} PUBLIC cudalab_checkers cudalab_instructions Threads::Threads
    PRIVATE cudalab_simulator_options)
add_part(checkers SOURCES ${seldom} PUBLIC cudalab_machine
    PRIVATE cudalab_simulator_cold_options CUDA::toolkit)

option(CUDALAB_SANITIZE "Build the simulator and its loaders with AddressSanitizer and UBSan" OFF)
if(CUDALAB_SANITIZE)
    add_library(cudalab_sanitizers INTERFACE)
    # Checks compile faster as calls. With them, g++ gives that warning wrongly, in its own headers.
    target_compile_options(cudalab_sanitizers INTERFACE
        -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
        --param=asan-instrumentation-with-call-threshold=0 -fno-plt -Wno-maybe-uninitialized)
    target_link_options(cudalab_sanitizers INTERFACE -fsanitize=address,undefined)
    target_link_libraries(cudalab_simulator_options INTERFACE cudalab_sanitizers)
    target_compile_options(cudalab_simulator_options INTERFACE -O1)
    target_link_libraries(cudalab_checkers PRIVATE cudalab_sanitizers)
endif()

# The runtime has no hot loop. Its functions must take any number for an enum, so as to refuse it.
add_library(cudalab_runtime_options INTERFACE)
target_link_libraries(cudalab_runtime_options INTERFACE cudalab_simulator_cold_options)
target_compile_options(cudalab_runtime_options INTERFACE -fno-sanitize=enum)
# The name of each function of the toolkit's runtime, for missing_calls.cpp.
execute_process(COMMAND "${CMAKE_NM}" --extern-only --defined-only "${CUDA_cudart_static_LIBRARY}"
    OUTPUT_VARIABLE symbols ERROR_QUIET COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " T (__)?cuda[A-Z][A-Za-z0-9_]*" functions "${symbols}")
list(REMOVE_DUPLICATES functions)
list(TRANSFORM functions REPLACE " T (.+)" "CUDALAB_RUNTIME_FUNCTION(\\1)")
list(JOIN functions "\n" functions)
file(CONFIGURE OUTPUT runtime_functions.inc CONTENT "${functions}\n")
set_source_files_properties(runtime/api/missing_calls.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS runtime/*.cpp)
list(FILTER sources EXCLUDE REGEX "list_errors\\.cpp$")
add_library(cudalab_simulator SHARED ${sources})
compile_as_one(cudalab_simulator)
target_link_libraries(cudalab_simulator PRIVATE
    cudalab_checkers $<TARGET_NAME_IF_EXISTS:cudalab_sanitizers> cudalab_runtime_options
    cudalab_error_text cudalab::check cpptrace::cpptrace rt)
target_link_options(cudalab_simulator PRIVATE
    "-Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" -Wl,--no-undefined,-Bsymbolic-functions)
set_target_properties(cudalab_simulator PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CUDALAB_LIBEXEC}")

add_subdirectory(libraries)
add_subdirectory(variables)
add_subdirectory(recorder)
