add_part(course PUBLIC cudalab_toolchain
    PRIVATE cudalab::check cudalab_error_text nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
embed_text(cudalab_course extension.js vscode/extension.js)
embed_text(cudalab_course package.json vscode/package.json)
