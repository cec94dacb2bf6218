add_library(trespasser MODULE answer/trespasser.cpp)
target_link_libraries(trespasser PRIVATE cudalab_common Threads::Threads)

add_executable(sandbox_tests cell.cpp guards.cpp)
target_link_libraries(sandbox_tests PRIVATE test_support cudalab_grading)
add_dependencies(sandbox_tests cudalab cudalab_runner cudalab_simulator cudalab_worker lab_01-indexing trespasser)
target_compile_definitions(sandbox_tests PRIVATE TRESPASSER="$<TARGET_FILE:trespasser>")
# The test programs find the build from where they lie.
set_target_properties(sandbox_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

foreach(user root ordinary)
    add_test(NAME sandbox/${user} COMMAND sandbox_tests "~[gpu]")
    add_test(NAME sandbox/${user}/gpu COMMAND sandbox_tests "[gpu]")
    set_tests_properties(sandbox/${user} sandbox/${user}/gpu PROPERTIES
        LABELS sandbox ENVIRONMENT CUDALAB_TEST_AS=${user} SKIP_RETURN_CODE 4)
    set_property(TEST sandbox/${user}/gpu APPEND PROPERTY LABELS gpu)
endforeach()
