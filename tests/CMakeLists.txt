include(Catch)

add_library(test_support STATIC support/support.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC cudalab_report Catch2::Catch2WithMain)

# One Catch2 program from the sources in a folder.
function(add_test_program folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE test_support ${ARGN})
    add_dependencies(${folder}_tests workbook_programs)
endfunction()

# One ctest entry for each file that matches a pattern. The program finds its cases by itself.
function(add_test_for_each folder pattern labels)
    file(GLOB cases CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/${folder}" ${folder}/${pattern})
    foreach(case IN LISTS cases)
        cmake_path(REMOVE_EXTENSION case)
        foreach(device IN LISTS ARGN)
            set(test "${folder}/${case}/${device}")
            add_test(NAME "${test}" COMMAND ${folder}_tests "[${device}]" --section "${case}" --warn NoAssertions)
            set_tests_properties("${test}" PROPERTIES LABELS "${labels};${device}" SKIP_RETURN_CODE 4)
        endforeach()
    endforeach()
endfunction()

add_test_program(answers tomlplusplus::tomlplusplus)
add_test_for_each(answers */*.toml "answers;slow" cpu gpu)
add_test(NAME answers/coverage COMMAND answers_tests "[coverage]")
