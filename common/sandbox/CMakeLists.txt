add_part(sandbox SOURCES *.cpp PUBLIC cudalab_toolchain)

# The program that nvcc and workers are started through. It needs only the C library at run time,
# so that it starts quickly and works inside an empty mount namespace.
file(GLOB sources CONFIGURE_DEPENDS confine/*.cpp)
add_executable(cudalab_confine ${sources} ../base/process_usage.cpp)
compile_as_one(cudalab_confine)
target_link_libraries(cudalab_confine PRIVATE cudalab_common)
target_link_options(cudalab_confine PRIVATE -static-libstdc++ -static-libgcc -s)
set_target_properties(cudalab_confine PROPERTIES
    OUTPUT_NAME cudalab-confine RUNTIME_OUTPUT_DIRECTORY "${CUDALAB_LIBEXEC}")
add_dependencies(cudalab_sandbox cudalab_confine)
