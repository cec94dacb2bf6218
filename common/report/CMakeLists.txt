file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(cudalab_report STATIC ${sources})
target_link_libraries(cudalab_report PUBLIC cudalab_workbook PRIVATE nlohmann_json::nlohmann_json)
