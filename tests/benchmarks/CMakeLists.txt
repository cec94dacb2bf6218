add_executable(simulator_benchmark EXCLUDE_FROM_ALL simulator.cpp)
target_link_libraries(simulator_benchmark PRIVATE cudalab_workbook)
add_dependencies(simulator_benchmark workbook_programs)
# It finds the build from one level below its top.
set_target_properties(simulator_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
