# Makes some files' text available to a target as a string literal: #include "NAME.inc".
function(embed_text target name)
    set(inputs ${ARGN})
    list(TRANSFORM inputs PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.inc")
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake")
    add_custom_command(OUTPUT "${output}" DEPENDS ${inputs} "${script}" VERBATIM
        COMMAND "${CMAKE_COMMAND}" "-DINPUTS=${inputs}" "-DOUTPUT=${output}" -P "${script}"
        COMMENT "Embedding ${name}")
    target_sources(${target} PRIVATE "${output}")
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(cudalab_report STATIC ${sources})
target_link_libraries(cudalab_report PUBLIC cudalab_workbook PRIVATE nlohmann_json::nlohmann_json)
embed_text(cudalab_report base.css page/base.css)
