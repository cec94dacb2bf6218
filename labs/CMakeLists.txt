# One test program for each lab, and ctest entries for each exercise, all found from the files.

# CMake's own name for this folder may hold only a link to nvcc, through which it finds no headers.
cmake_path(GET CUDALAB_NVCC PARENT_PATH nvcc_folder)

# @param expected What `cudalab check` must print; empty if it must simply succeed.
function(add_exercise_test lab exercise role answers expected)
    foreach(device cpu gpu)
        set(test "${lab}/${exercise}/${role}/${device}")
        add_test(NAME "${test}" COMMAND cudalab check ${exercise} --answers "${answers}" --device ${device})
        set_tests_properties("${test}" PROPERTIES
            LABELS "${lab};${device}" SKIP_REGULAR_EXPRESSION "^cudalab: no usable GPU"
            ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${nvcc_folder}")
        if(expected)
            set_tests_properties("${test}" PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
        endif()
    endforeach()
endfunction()

file(GLOB lab_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */lab.toml)
foreach(lab_file IN LISTS lab_files)
    cmake_path(GET lab_file PARENT_PATH lab)
    file(GLOB tests CONFIGURE_DEPENDS ${lab}/tests/*.cpp)
    add_executable(lab_${lab} ${tests})
    target_link_libraries(lab_${lab} PRIVATE cudalab_labkit)
    # The first start builds the first lab, and nothing that it can do without.
    if(NOT lab STREQUAL "01-indexing")
        target_link_libraries(lab_${lab} PRIVATE cudalab_labkit_programs)
    endif()
    compile_as_one(lab_${lab})
    # They make inputs and expected values for every verdict.
    target_compile_options(lab_${lab} PRIVATE -Og)
    set_target_properties(lab_${lab} PROPERTIES
        OUTPUT_NAME ${lab} RUNTIME_OUTPUT_DIRECTORY "${CUDALAB_LIBEXEC}/tests")
    add_dependencies(workbook_programs lab_${lab})
    set_property(DIRECTORY APPEND PROPERTY LAB_PROGRAMS lab_${lab})
    # The first start needs only one lab, so it would gain nothing from precompiled headers.
    if(NOT first_lab)
        set(first_lab lab_${lab})
        add_dependencies(first_start lab_${lab})
    elseif(second_lab AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
        target_precompile_headers(lab_${lab} REUSE_FROM ${second_lab})
    else()
        target_precompile_headers(lab_${lab} PRIVATE <labkit/labkit.hpp>)
        set(second_lab lab_${lab})
    endif()

    foreach(test_file IN LISTS tests)
        cmake_path(GET test_file STEM exercise)
        if(CUDALAB_ANSWERS)
            add_exercise_test(${lab} ${exercise} answer "${CUDALAB_ANSWERS}" "")
        else()
            # A starter must compile and then fail its tests. Any other failure does not count.
            add_exercise_test(${lab} ${exercise} starter "${CMAKE_CURRENT_SOURCE_DIR}" "[0-9]+ of [0-9]+ tests? fail")
            add_exercise_test(${lab} ${exercise} solution "${PROJECT_SOURCE_DIR}/solutions" "")
        endif()
    endforeach()
endforeach()

# `cudalab new` copies it. This target only tells the linter how to read it. A handout lacks it.
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/template")
    add_library(blank_lab OBJECT EXCLUDE_FROM_ALL template/blank/tests/blank.cpp
        template/blank/tests/blank_program.cpp)
    target_link_libraries(blank_lab PRIVATE cudalab_labkit)
endif()

# A check compiles the host code that a program is given. This target too is only for the linter.
file(GLOB given_sources CONFIGURE_DEPENDS */*/main.cpp template/blank/blank_program/*.cpp)
if(given_sources)
    add_library(given_sources OBJECT EXCLUDE_FROM_ALL ${given_sources})
    target_link_libraries(given_sources PRIVATE cudalab_labkit)
endif()
