# A command registers itself, so nothing refers to its file, and a static library would drop it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cudalab_cli OBJECT ${sources})
target_link_libraries(cudalab_cli PUBLIC cudalab_watch PRIVATE CLI11::CLI11)
# Its first comment says why the linter reads it alone.
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION "${CUDALAB_LINTING}")
target_compile_definitions(cudalab_cli PRIVATE CUDALAB_VERSION="${PROJECT_VERSION}")

file(GLOB sources CONFIGURE_DEPENDS programs/*.cpp)
add_library(cudalab_program_commands OBJECT ${sources})
target_link_libraries(cudalab_program_commands PUBLIC cudalab_debugger cudalab_programs)

file(GLOB sources CONFIGURE_DEPENDS teaching/*.cpp)
add_executable(cudalab ${sources})
target_link_libraries(cudalab PRIVATE cudalab_authoring cudalab_cli cudalab_oral cudalab_packaging cudalab_program_commands)
compile_as_one(cudalab_cli cudalab_program_commands cudalab)

# A checkout builds these two on its way to the whole program, so that nobody waits for commands that they do not use.
add_executable(cudalab_learner unbuilt/programs.cpp unbuilt/teaching.cpp)
add_executable(cudalab_programmer unbuilt/teaching.cpp)
target_link_libraries(cudalab_learner PRIVATE cudalab_cli)
target_link_libraries(cudalab_programmer PRIVATE cudalab_cli cudalab_program_commands)
compile_as_one(cudalab_learner)
set_target_properties(cudalab_learner PROPERTIES OUTPUT_NAME cudalab-learner)
set_target_properties(cudalab_programmer PROPERTIES OUTPUT_NAME cudalab-programmer)
set_target_properties(cudalab cudalab_learner cudalab_programmer PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
