# Two lessons quote NVIDIA's tools. These keep the quotations and their programs true.
add_test(NAME captures/nsight-compute COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/quotations.sh"
    README.md programs/h200.txt WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/labs/13-limits")

set(lab "${PROJECT_SOURCE_DIR}/labs/08-bug-hunt")

add_test(NAME captures/quotations COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/quotations.sh"
    "${lab}/README.md" "${lab}/programs/h100.txt")

foreach(program gaps mono ranks offsets heat)
    add_test(NAME captures/${program}/compiles
        COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -ccbin "${CMAKE_CXX_COMPILER}" -ptx -o /dev/null
            -I . -I ../../common/check programs/${program}.cu
        WORKING_DIRECTORY "${lab}")
endforeach()

# The lesson's table says that the simulator sees these.
function(add_finding_test program expected)
    add_test(NAME captures/${program}/cpu COMMAND cudalab run "${lab}/programs/${program}.cu" --device cpu)
    set_tests_properties(captures/${program}/cpu PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()
add_finding_test(split "waited at the barrier on line 10")
add_finding_test(unseen "wrote first\\[32\\].*used second\\[31\\]")
