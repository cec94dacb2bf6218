/// @file
/// How a process gives the simulator device code that was compiled apart from any host code.
#pragma once

/// Takes PTX text, which must outlive the simulator, where `__cudaRegisterFatBinary` takes what
/// nvcc embeds. It returns the same kind of handle.
extern "C" void** cudalab_simulator_register_ptx(const char* text);

/// Makes the library that is loaded next use this PTX, in place of what nvcc embedded in it.
extern "C" void cudalab_simulator_replace_ptx(const char* text);
