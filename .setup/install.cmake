# What `cmake --install` and CPack lay out. It has the build tree's shape, and can be moved.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME workbook)

get_property(lab_programs DIRECTORY labs PROPERTY LAB_PROGRAMS)
install(TARGETS cudalab RUNTIME_DEPENDENCY_SET libraries DESTINATION bin)
install(TARGETS cudalab_confine cudalab_libraries cudalab_recorder cudalab_runner cudalab_simulator cudalab_worker
    cudalab_debug_engine cudalab_wrapper cudalab_wrapper_hook cudalab_idle_probes
    RUNTIME_DEPENDENCY_SET libraries DESTINATION libexec/cudalab)
install(TARGETS ${lab_programs} lab_cases RUNTIME_DEPENDENCY_SET libraries DESTINATION libexec/cudalab/tests)
# Otherwise a new CMake warns of each library whose path has a doubled slash.
if(POLICY CMP0207)
    install(CODE "cmake_policy(SET CMP0207 NEW)")
endif()
# Every library but the C library, which must be the machine's own.
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION libexec/cudalab
    PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread)\\.so")

install(DIRECTORY labs solutions docs .devcontainer common/check common/labkit/driver DESTINATION share/cudalab
    REGEX "/(CMakeLists\\.txt|[^/]*\\.cmake|book)$" EXCLUDE)
install(FILES .setup/conda.sh .setup/headers.sh .setup/progress.sh DESTINATION share/cudalab/setup)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/cudalab)

# The test kit, with which an installed copy builds an instructor's tests.
install(DIRECTORY common/base common/labkit common/simulator common/worker DESTINATION share/cudalab/kit/include
    FILES_MATCHING PATTERN "*.hpp" REGEX "/(checkers|driver|libraries|loader|machine|profiler|ptx|runtime)$" EXCLUDE)
foreach(headers catch2/catch_all.hpp fmt/format.h)
    cmake_path(GET headers PARENT_PATH name)
    find_path(CUDALAB_${name}_HEADERS ${headers} REQUIRED)
    install(DIRECTORY "${CUDALAB_${name}_HEADERS}/${name}" DESTINATION share/cudalab/kit/include)
endforeach()
set(kit_command g++ -std=c++20 -I{prefix}/share/cudalab/kit/include -I{prefix}/share/cudalab/check
    -I{cuda} -Wl,--allow-shlib-undefined,--disable-new-dtags "-Wl,-rpath,$ORIGIN/.."
    -Xlinker -rpath -Xlinker {prefix}/libexec/cudalab)
foreach(library IN LISTS CUDALAB_KIT_LIBRARIES)
    get_target_property(type ${library} TYPE)
    if(type STREQUAL "SHARED_LIBRARY")
        list(APPEND kit_command {prefix}/libexec/cudalab/$<TARGET_SONAME_FILE_NAME:${library}>)
    else()
        install(FILES $<TARGET_FILE:${library}> DESTINATION share/cudalab/kit)
        list(APPEND kit_command {prefix}/share/cudalab/kit/$<TARGET_FILE_NAME:${library}>)
    endif()
endforeach()
# The machine's g++ may bring an older one than the kit was built against.
list(APPEND kit_command {prefix}/libexec/cudalab/libstdc++.so.6)
list(JOIN kit_command "\n" kit_command)
file(GENERATE OUTPUT installed/kit-command CONTENT "${kit_command}\n")
install(FILES "${PROJECT_BINARY_DIR}/installed/kit-command" DESTINATION share/cudalab)

# On this machine, the compilers that set-up installed go on serving. An archive leaves this out.
if(CUDALAB_ENVIRONMENT)
    install(FILES "${CUDALAB_SHARE}/toolchain" DESTINATION share/cudalab COMPONENT this_machine)
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME
    "cudalab-${PROJECT_VERSION}-cuda${CUDAToolkit_VERSION_MAJOR}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_INSTALL_CMAKE_PROJECTS
    "${PROJECT_BINARY_DIR}" cudalab workbook / "${PROJECT_BINARY_DIR}" cudalab check /)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
