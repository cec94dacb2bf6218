add_part(grading PUBLIC cudalab_report cudalab_sandbox
    PRIVATE LibArchive::LibArchive libzip::zip nlohmann_json::nlohmann_json OpenSSL::Crypto
    tomlplusplus::tomlplusplus utf8proc::utf8proc)
target_compile_definitions(cudalab_grading PRIVATE CUDALAB_VERSION="${PROJECT_VERSION}")
