add_library(generated_class STATIC generated_class.cpp)
target_include_directories(generated_class PUBLIC ..)
target_link_libraries(generated_class PUBLIC cudalab_grading)

add_executable(grading_tests classes.cpp oral.cpp rules.cpp whole_course.cpp)
target_link_libraries(grading_tests PRIVATE test_support generated_class reproc++)
finish_test_program(grading_tests)
catch_discover_tests(grading_tests TEST_SPEC "~[slurm]~[gpu]" TEST_PREFIX grading/ PROPERTIES LABELS grading)

add_test(NAME grading/slurm
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/with-slurm" $<TARGET_FILE:grading_tests> "[slurm]")
set_tests_properties(grading/slurm PROPERTIES LABELS "grading;slow" SKIP_RETURN_CODE 4)
add_test(NAME grading/class/gpu COMMAND grading_tests "[gpu]")
set_tests_properties(grading/class/gpu PROPERTIES LABELS "grading;gpu" SKIP_RETURN_CODE 4)
