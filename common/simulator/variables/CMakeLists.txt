# Reads a running thread's variables by their source names. Only libraries that the first start leaves out link it.
add_library(cudalab_variables_options INTERFACE)
# That check of UBSan's needs type information which the simulator does not export.
target_compile_options(cudalab_variables_options INTERFACE -fno-sanitize=vptr)
add_part(variables PRIVATE cudalab_simulator_cold_options cudalab_variables_options)
# It sees every instruction.
set_source_files_properties(tracker.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O2)
