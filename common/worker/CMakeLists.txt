# What the workbook, the tests and the worker say to each other, and how.
add_part(protocol SOURCES *.cpp PUBLIC cudalab_base)
# A test may print 100,000 lines.
target_compile_options(cudalab_protocol PRIVATE -Og)

# The two programs that load a learner's code: one serves tests, and one runs a whole program.
add_library(cudalab_loader OBJECT
    loader/file_transfers.cpp loader/heap_blocks.cpp loader/library_guard.cpp loader/loaded_code.cpp
    loader/runtime.cpp loader/test_socket.cpp)
if(CUDALAB_SANITIZE)
    target_sources(cudalab_loader PRIVATE loader/sanitized_heap.cpp)
    target_link_libraries(cudalab_loader PUBLIC cudalab_sanitizers)
else()
    target_sources(cudalab_loader PRIVATE loader/heap.cpp)
endif()
# These are on the path of every allocation, but for the last, which needs a tail call.
set_source_files_properties(loader/heap.cpp loader/heap_blocks.cpp
    loader/library_guard.cpp PROPERTIES COMPILE_OPTIONS -O2)
target_link_libraries(cudalab_loader PUBLIC cudalab_protocol cudalab::check ${CMAKE_DL_LIBS})
add_executable(cudalab_worker loader/arguments.cpp loader/main.cpp loader/probe.cpp)
target_link_options(cudalab_worker PRIVATE -Wl,--export-dynamic-symbol=__cudaRegisterFunction)
add_executable(cudalab_runner
    loader/clock_readings.cpp loader/host_accesses.cpp loader/host_atomics.cpp
    loader/launch_times.cpp loader/printed_values.cpp loader/runner.cpp loader/withheld_files.cpp)
target_link_options(cudalab_runner PRIVATE
    "-Wl,--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/loader/host_accesses.list")
# With any sanitizer, g++ has declarations of its own for the functions that these define.
set_source_files_properties(loader/host_accesses.cpp loader/host_atomics.cpp PROPERTIES
    COMPILE_OPTIONS "-O2;-fno-sanitize=all")
compile_as_one(cudalab_loader cudalab_worker)
foreach(program worker runner)
    target_link_libraries(cudalab_${program} PRIVATE cudalab_loader)
    target_link_options(cudalab_${program} PRIVATE
        -Wl,--export-dynamic-symbol=cudalab_leave_heap,--export-dynamic-symbol=dlopen
        -Wl,--export-dynamic-symbol=cudalab_count_optional_memory)
    set_target_properties(cudalab_${program} PROPERTIES
        OUTPUT_NAME cudalab-${program} RUNTIME_OUTPUT_DIRECTORY "${CUDALAB_LIBEXEC}")
endforeach()

# Never built. It tells the linter how to read a file that only a sanitized build has.
add_library(sanitized_heap OBJECT EXCLUDE_FROM_ALL loader/sanitized_heap.cpp)
target_link_libraries(sanitized_heap PRIVATE cudalab_common)
