# What `view` draws. The first start leaves it out, and the simulator loads it when a picture is wanted.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cudalab_recorder MODULE ${sources})
compile_as_one(cudalab_recorder)
target_link_libraries(cudalab_recorder PRIVATE cudalab_variables cudalab_simulator cudalab_simulator_cold_options
    cudalab_variables_options $<TARGET_NAME_IF_EXISTS:cudalab_sanitizers> fmt::fmt nlohmann_json::nlohmann_json)
target_link_options(cudalab_recorder PRIVATE
    "-Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" -Wl,--no-undefined)
set_target_properties(cudalab_recorder PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CUDALAB_LIBEXEC}")
