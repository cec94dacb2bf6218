add_part(grading PUBLIC cudalab_report cudalab_sandbox
    PRIVATE libzip::zip nlohmann_json::nlohmann_json OpenSSL::Crypto tomlplusplus::tomlplusplus utf8proc::utf8proc)
target_compile_definitions(cudalab_grading PRIVATE CUDALAB_VERSION="${PROJECT_VERSION}")

find_package(LibArchive 3.6)
if(LibArchive_FOUND)
    target_link_libraries(cudalab_grading PRIVATE LibArchive::LibArchive)
    target_compile_definitions(cudalab_grading PUBLIC CUDALAB_READS_TAR)
endif()
