# Configures only on a machine that can build the workbook with what it already has.
cmake_minimum_required(VERSION 3.25)
project(probe CXX)
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
    message(FATAL_ERROR "The compiler is too old for the workbook's C++20.")
endif()
include(../dependencies.cmake)
