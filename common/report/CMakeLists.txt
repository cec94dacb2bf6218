add_library(cudalab_report STATIC excerpts.cpp json.cpp program_report.cpp terminal.cpp text.cpp)
target_link_libraries(cudalab_report PUBLIC cudalab_workbook PRIVATE nlohmann_json::nlohmann_json)
