file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/grading/(confine|pack)/")
add_library(cudalab_grading STATIC ${sources})
target_link_libraries(cudalab_grading
    PUBLIC cudalab_report
    PRIVATE libzip::zip nlohmann_json::nlohmann_json OpenSSL::Crypto
        tomlplusplus::tomlplusplus utf8proc::utf8proc)
target_compile_definitions(cudalab_grading PRIVATE CUDALAB_VERSION="${PROJECT_VERSION}")
target_precompile_headers(cudalab_grading PRIVATE <chrono> <filesystem> <functional> <map> <set> <fmt/format.h>)

add_folders_of("${CMAKE_CURRENT_SOURCE_DIR}")
