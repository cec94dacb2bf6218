# Each is built only when it is asked for, and finds the build from one level below its top.
function(add_benchmark name)
    add_executable(${name}_benchmark EXCLUDE_FROM_ALL ${name}.cpp)
    target_link_libraries(${name}_benchmark PRIVATE ${ARGN})
    add_dependencies(${name}_benchmark workbook_programs)
    set_target_properties(${name}_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
endfunction()

add_benchmark(grading generated_class reproc++)
add_benchmark(simulator cudalab_programs)
add_benchmark(sizes cudalab_programs)
add_benchmark(stepping cudalab_debugger)
add_benchmark(verdict cudalab_programs)
