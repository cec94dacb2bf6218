# The one test program for every exercise whose tests are a cases file. It lies with the labs' own.
add_executable(lab_cases comparison.cpp running_cases.cpp)
target_link_libraries(lab_cases PRIVATE cudalab_course cudalab_labkit_programs)
compile_as_one(lab_cases)
set_target_properties(lab_cases PROPERTIES OUTPUT_NAME cases RUNTIME_OUTPUT_DIRECTORY "${CUDALAB_LIBEXEC}/tests")
