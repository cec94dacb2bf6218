add_executable(pictures_tests browser.cpp command.cpp maps.cpp pages.cpp values.cpp)
target_link_libraries(pictures_tests PRIVATE test_support)
finish_test_program(pictures_tests)
catch_discover_tests(pictures_tests TEST_PREFIX pictures/ PROPERTIES LABELS pictures SKIP_RETURN_CODE 4)
