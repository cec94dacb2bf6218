include(Catch)

add_library(test_support STATIC support/marks.cpp support/programs.cpp support/support.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC
    cudalab_authoring cudalab_programs Catch2::Catch2WithMain nlohmann_json::nlohmann_json)
target_precompile_headers(test_support PRIVATE <support/programs.hpp>)
compile_as_one(test_support)

# What every test program needs. It finds the build from one level below its top.
function(finish_test_program target)
    # These two start none of the workbook's programs.
    if(NOT target MATCHES "^(unit|sheets)_tests$")
        add_dependencies(${target} workbook_programs)
    endif()
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    compile_as_one(${target})
    if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
        target_precompile_headers(${target} REUSE_FROM test_support)
    endif()
endfunction()

# One Catch2 program from the sources in a folder. Further arguments are libraries that it needs.
function(add_test_program folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE test_support ${ARGN})
    finish_test_program(${folder}_tests)
endfunction()

# A ctest entry for each file that matches a pattern, on each of the devices that follow. The
# program finds its cases by itself, and has a section for each, under the folder's name as a tag.
function(add_test_for_each program folder base pattern labels)
    cmake_path(ABSOLUTE_PATH base)
    file(GLOB cases CONFIGURE_DEPENDS RELATIVE "${base}" "${base}/${pattern}")
    foreach(case IN LISTS cases)
        cmake_path(REMOVE_EXTENSION case)
        foreach(device IN LISTS ARGN)
            set(test "${folder}/${case}/${device}")
            add_test(NAME "${test}"
                COMMAND ${program} "[${folder}][${device}]" --section "${case}" --warn NoAssertions)
            set_tests_properties("${test}" PROPERTIES LABELS "${labels};${device}" SKIP_RETURN_CODE 4)
        endforeach()
    endforeach()
endfunction()

# These suites are data with a few lines of code each, so they share a program.
foreach(folder answers check checkers conformance coursework diagnosis lessons mistakes traffic)
    list(APPEND patterns ${folder}/*.cpp)
endforeach()
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
add_executable(data_tests ${sources})
target_link_libraries(data_tests PRIVATE test_support)
finish_test_program(data_tests)

add_test_for_each(data_tests answers answers */*.toml "answers;slow" cpu gpu)
add_test(NAME answers/coverage COMMAND data_tests "[coverage]")

add_test_for_each(data_tests check check *.cu check cpu gpu)
add_test_for_each(data_tests conformance conformance *.cu "conformance;slow" cpu gpu)
add_test_for_each(data_tests coursework coursework */case.json "coursework;slow" cpu gpu)
add_test_for_each(data_tests mistakes mistakes */bug.cu "mistakes;slow" cpu)

add_test_for_each(data_tests checkers checkers *.cu checkers cpu)
add_test(NAME checkers/reference-mode COMMAND data_tests "[reference]")
add_test(NAME checkers/cores COMMAND data_tests "[cores]")

add_test_for_each(data_tests diagnosis diagnosis *.cu checkers cpu gpu)
add_test(NAME diagnosis/registers COMMAND data_tests "[registers]")

add_test_for_each(data_tests traffic traffic *.cu traffic cpu)

add_test_program(profile)
add_test_for_each(profile_tests profile profile recorded/*.cu "profile;slow" cpu)
catch_discover_tests(profile_tests TEST_SPEC "~[cpu]~[gpu]" TEST_PREFIX profile/ PROPERTIES LABELS profile)
add_test(NAME profile/gpu COMMAND profile_tests "[gpu]")
set_tests_properties(profile/gpu PROPERTIES LABELS "profile;gpu" SKIP_RETURN_CODE 4)

add_test_for_each(data_tests lessons ../labs [0-9]* lessons cpu gpu)
add_test(NAME lessons/links COMMAND data_tests "[links]")
add_test(NAME lessons/picture COMMAND data_tests "[picture]")
add_test(NAME lessons/book COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/lessons/book.sh")
set_tests_properties(lessons/book PROPERTIES LABELS lessons SKIP_RETURN_CODE 4)

add_test_program(cli reproc++)
catch_discover_tests(cli_tests TEST_PREFIX cli/ PROPERTIES LABELS cli)
# A test has the workbook compile it. This target is only for the linter.
add_library(program_lab OBJECT EXCLUDE_FROM_ALL cli/program_lab/course/tests/obey.cpp)
target_link_libraries(program_lab PRIVATE cudalab_labkit)

add_test_program(watch cudalab_watch)
catch_discover_tests(watch_tests TEST_PREFIX watch/ PROPERTIES LABELS watch SKIP_RETURN_CODE 4)

add_test_program(unit cudalab_checkers CUDA::toolkit tomlplusplus::tomlplusplus)
# The kit's library has a main function of its own.
target_sources(unit_tests PRIVATE ../common/labkit/matchers/tolerance.cpp)
# Its textbook detector takes most of a minute without the optimiser.
set_source_files_properties(unit/races.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
catch_discover_tests(unit_tests TEST_PREFIX unit/ PROPERTIES LABELS unit)
# The tests of the simulator's threads alone, which is all that ThreadSanitizer needs to build.
add_executable(speculation_tests EXCLUDE_FROM_ALL unit/speculation.cpp)
target_include_directories(speculation_tests PRIVATE .)
target_link_libraries(speculation_tests PRIVATE cudalab_checkers Catch2::Catch2WithMain)

add_folders_of("${CMAKE_CURRENT_SOURCE_DIR}")
