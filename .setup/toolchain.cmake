# Points a plain `cmake --preset default` at the same tools that ./cudalab uses.

# CMake reads this file again for each trial compile, which inherits the answer.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CUDALAB_ENVIRONMENT)
if(NOT DEFINED CUDALAB_ENVIRONMENT)
    execute_process(COMMAND "${CMAKE_CURRENT_LIST_DIR}/environment.sh"
        OUTPUT_VARIABLE prefix OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(CUDALAB_ENVIRONMENT "${prefix}" CACHE PATH "The private environment; empty for none")
endif()

if(CUDALAB_ENVIRONMENT)
    # The libraries there were built for that compiler's C++ runtime.
    set(CMAKE_CXX_COMPILER "${CUDALAB_ENVIRONMENT}/bin/g++")
    set(CMAKE_MAKE_PROGRAM "${CUDALAB_ENVIRONMENT}/bin/ninja" CACHE FILEPATH "Build tool")
    # They may need the newer runtime in the environment, which the linker does not look at.
    set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,--allow-shlib-undefined)
    list(PREPEND CMAKE_PREFIX_PATH "${CUDALAB_ENVIRONMENT}")
endif()
