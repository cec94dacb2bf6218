add_part(sandbox SOURCES *.cpp PUBLIC cudalab_toolchain)

# The program that nvcc and workers are started through. It needs few libraries at run time, so that it
# starts quickly.
file(GLOB sources CONFIGURE_DEPENDS confine/*.cpp)
add_executable(cudalab_confine ${sources} ../base/fork.cpp ../base/process_table.cpp)
compile_as_one(cudalab_confine)
target_link_libraries(cudalab_confine PRIVATE cudalab_common "${CUDALAB_SECCOMP}")
target_include_directories(cudalab_confine SYSTEM PRIVATE "${CUDALAB_SECCOMP_HEADERS}")
target_link_options(cudalab_confine PRIVATE -static-libstdc++ -static-libgcc -s)
set_target_properties(cudalab_confine PROPERTIES
    OUTPUT_NAME cudalab-confine RUNTIME_OUTPUT_DIRECTORY "${CUDALAB_LIBEXEC}")
add_dependencies(cudalab_sandbox cudalab_confine)
