# CMake marks all that is precompiled as a system header, which would hide findings in our own.
set(CMAKE_PCH_PROLOGUE "")
# Makes clang's own warnings errors too.
set(CUDALAB_LINTING ON)
