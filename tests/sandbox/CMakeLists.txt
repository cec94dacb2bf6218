add_library(trespasser MODULE answer/trespasser.cpp)
target_link_libraries(trespasser PRIVATE cudalab_common Threads::Threads)

add_executable(sandbox_tests cell.cpp guards.cpp)
target_link_libraries(sandbox_tests PRIVATE test_support cudalab_packaging)
add_dependencies(sandbox_tests trespasser)
target_compile_definitions(sandbox_tests PRIVATE TRESPASSER="$<TARGET_FILE:trespasser>")
finish_test_program(sandbox_tests)

foreach(user root ordinary)
    add_test(NAME sandbox/${user} COMMAND sandbox_tests "~[gpu]")
    add_test(NAME sandbox/${user}/gpu COMMAND sandbox_tests "[gpu]")
    set_tests_properties(sandbox/${user} sandbox/${user}/gpu PROPERTIES
        LABELS sandbox ENVIRONMENT CUDALAB_TEST_AS=${user} SKIP_RETURN_CODE 4)
    set_property(TEST sandbox/${user}/gpu APPEND PROPERTY LABELS gpu)
endforeach()
