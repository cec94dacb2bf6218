function(add_debugger_test name)
    add_test(NAME debugger/${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/with-node.sh" ${ARGN})
    set_tests_properties(debugger/${name} PROPERTIES
        LABELS debugger SKIP_RETURN_CODE 4 TIMEOUT 600 ENVIRONMENT "CUDALAB_PROGRAM=$<TARGET_FILE:cudalab>")
endfunction()

file(GLOB pages CONFIGURE_DEPENDS sessions/*.md)
foreach(page IN LISTS pages)
    cmake_path(GET page STEM name)
    add_debugger_test(sessions/${name} transcripts.mjs "${page}")
endforeach()

file(GLOB pages CONFIGURE_DEPENDS
    "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md" "${PROJECT_SOURCE_DIR}/labs/*/README.md")
add_debugger_test(lessons-and-manual transcripts.mjs ${pages})
add_debugger_test(cuda-gdb recorded.test.mjs)
add_debugger_test(editor editor.test.mjs)
