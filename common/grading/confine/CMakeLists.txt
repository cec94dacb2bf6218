# The program that nvcc and workers are started through. It needs only the C library at run time,
# so that it starts quickly and works inside an empty mount namespace.
add_executable(cudalab_confine main.cpp restrictions.cpp system_calls.cpp watch.cpp
    ../../labkit/process_usage.cpp)
target_link_libraries(cudalab_confine PRIVATE cudalab_common)
target_link_options(cudalab_confine PRIVATE -static-libstdc++ -static-libgcc -s)
set_target_properties(cudalab_confine PROPERTIES
    OUTPUT_NAME cudalab-confine RUNTIME_OUTPUT_DIRECTORY "${CUDALAB_LIBEXEC}")
add_dependencies(cudalab_grading cudalab_confine)
