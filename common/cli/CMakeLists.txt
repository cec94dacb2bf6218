# A command registers itself, so nothing refers to its file, and a static library would drop it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cudalab_cli OBJECT ${sources})
target_link_libraries(cudalab_cli PUBLIC cudalab_watch PRIVATE CLI11::CLI11)
target_compile_definitions(cudalab_cli PRIVATE CUDALAB_VERSION="${PROJECT_VERSION}")

add_executable(cudalab teaching/autograde.cpp teaching/grade.cpp teaching/pack.cpp)
target_link_libraries(cudalab PRIVATE cudalab_cli cudalab_packaging)
compile_as_one(cudalab_cli cudalab)

# The same without the instructor's commands, so that a checkout's first start is short.
add_executable(cudalab_learner teaching/unbuilt.cpp)
target_link_libraries(cudalab_learner PRIVATE cudalab_cli)
set_target_properties(cudalab_learner PROPERTIES OUTPUT_NAME cudalab-learner)
set_target_properties(cudalab cudalab_learner PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
