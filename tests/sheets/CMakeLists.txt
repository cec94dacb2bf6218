add_executable(sheets_tests copying.cpp downloads.cpp gradebooks.cpp outputs.cpp)
target_link_libraries(sheets_tests PRIVATE test_support cudalab_grading libzip::zip)
if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(sheets_tests REUSE_FROM test_support)
endif()
# The test programs find the build from one level below its top.
set_target_properties(sheets_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
catch_discover_tests(sheets_tests TEST_PREFIX sheets/ PROPERTIES LABELS sheets)
