add_executable(cudalab_list_errors runtime/list_errors.cpp)
target_link_libraries(cudalab_list_errors PRIVATE CUDA::cudart_static)
add_custom_command(OUTPUT error_texts.inc COMMAND cudalab_list_errors error_texts.inc
    DEPENDS cudalab_list_errors COMMENT "Listing the toolkit's error names")
add_library(cudalab_error_text INTERFACE error_texts.inc)
target_include_directories(cudalab_error_text INTERFACE "${CMAKE_CURRENT_BINARY_DIR}")

# Objects, so that the unit tests can reach what the library hides.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ptx/*.cpp machine/*.cpp checkers/*.cpp recorder/*.cpp)
list(FILTER sources EXCLUDE REGEX "recorder/(json|recorder)\\.cpp$")
add_library(cudalab_simulator_core OBJECT ${sources})
target_link_libraries(cudalab_simulator_core PUBLIC cudalab_common fmt::fmt)

file(GLOB sources CONFIGURE_DEPENDS runtime/*.cpp)
list(FILTER sources EXCLUDE REGEX "list_errors\\.cpp$")
add_library(cudalab_simulator SHARED ${sources} recorder/json.cpp recorder/recorder.cpp)
target_link_libraries(cudalab_simulator PRIVATE
    cudalab_simulator_core cudalab_error_text cudalab::check cpptrace::cpptrace
    nlohmann_json::nlohmann_json)
target_link_options(cudalab_simulator PRIVATE
    "-Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" -Wl,--no-undefined)
set_target_properties(cudalab_simulator PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CUDALAB_LIBEXEC}")

# The simulator is optimised in every build. It must round as written, and in the mode that is set.
set_target_properties(cudalab_simulator_core PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(cudalab_simulator_core PRIVATE
    -O2 -ftree-vectorize -fno-semantic-interposition -ffp-contract=off -frounding-math -fno-math-errno)
target_precompile_headers(cudalab_simulator_core PRIVATE
    <algorithm> <cmath> <deque> <functional> <map> <memory> <optional> <span> <unordered_map> <fmt/format.h>)
target_precompile_headers(cudalab_simulator PRIVATE <simulator/runtime/call.hpp> <fmt/format.h>)
