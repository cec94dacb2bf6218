add_part(packaging PUBLIC cudalab_grading
    PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)

# The scripts that go into packages are compiled in, as a list of names and texts.
file(GLOB templates CONFIGURE_DEPENDS templates/*)
foreach(script conda headers progress toolkit)
    list(APPEND templates "${PROJECT_SOURCE_DIR}/.setup/${script}.sh")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${templates})
set(entries "{\"cuda-major\", \"${CUDAToolkit_VERSION_MAJOR}\"},\n")
foreach(template IN LISTS templates)
    cmake_path(GET template FILENAME name)
    file(READ "${template}" text)
    string(APPEND entries "{\"${name}\", R\"template(${text})template\"},\n")
endforeach()
file(CONFIGURE OUTPUT package_templates.inc CONTENT "@entries@" @ONLY)
target_include_directories(cudalab_packaging PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
