file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cudalab_watch STATIC ${sources})
target_link_libraries(cudalab_watch PUBLIC cudalab_report PRIVATE utf8proc::utf8proc)
target_precompile_headers(cudalab_watch PRIVATE <filesystem> <future> <map> <fmt/format.h>)
