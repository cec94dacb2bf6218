add_executable(formats_tests formats.cpp)
target_link_libraries(formats_tests PRIVATE test_support cudalab_grading reproc++)
finish_test_program(formats_tests)
catch_discover_tests(formats_tests TEST_PREFIX formats/ PROPERTIES LABELS formats)

# Never built. It tells the linter how to read the tests among the stored files.
file(GLOB_RECURSE stored_tests CONFIGURE_DEPENDS release-*/*.cpp)
add_library(stored_tests OBJECT EXCLUDE_FROM_ALL ${stored_tests})
target_link_libraries(stored_tests PRIVATE cudalab_labkit)
