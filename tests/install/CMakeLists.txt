add_executable(install_tests copies.cpp library.cpp)
target_link_libraries(install_tests PRIVATE test_support)
target_compile_definitions(install_tests PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}"
    CPACK_PROGRAM="${CMAKE_CPACK_COMMAND}" BUILD_PROGRAM="${CMAKE_MAKE_PROGRAM}" GENERATOR="${CMAKE_GENERATOR}")
finish_test_program(install_tests)
catch_discover_tests(install_tests TEST_PREFIX install/ PROPERTIES LABELS install SKIP_RETURN_CODE 4)
