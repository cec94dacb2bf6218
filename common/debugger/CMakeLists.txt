# The engine is loaded in place of the simulator, which it brings with it. The first start leaves it out.
file(GLOB sources CONFIGURE_DEPENDS engine/*.cpp)
add_library(cudalab_debug_engine MODULE ${sources})
compile_as_one(cudalab_debug_engine)
target_link_libraries(cudalab_debug_engine PRIVATE
    cudalab_variables cudalab_simulator cudalab_simulator_cold_options cudalab_variables_options cudalab::check)
target_link_options(cudalab_debug_engine PRIVATE
    "-Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/engine/exports.map" -Wl,--no-undefined)
set_target_properties(cudalab_debug_engine PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CUDALAB_LIBEXEC}")

add_part(debugger SOURCES *.cpp PUBLIC cudalab_programs PRIVATE nlohmann_json::nlohmann_json "${CUDALAB_EDITLINE}")
target_include_directories(cudalab_debugger SYSTEM PRIVATE "${CUDALAB_EDITLINE_HEADERS}")
