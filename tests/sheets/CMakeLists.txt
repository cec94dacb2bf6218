add_executable(sheets_tests copying.cpp downloads.cpp gradebooks.cpp outputs.cpp)
target_link_libraries(sheets_tests PRIVATE test_support cudalab_packaging libzip::zip)
finish_test_program(sheets_tests)
catch_discover_tests(sheets_tests TEST_PREFIX sheets/ PROPERTIES LABELS sheets)
