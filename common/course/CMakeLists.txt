add_part(course PUBLIC cudalab_toolchain
    PRIVATE cudalab::check cudalab_error_text nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
