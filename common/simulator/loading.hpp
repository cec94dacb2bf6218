/// @file
/// How a process gives the simulator device code that no host code comes with.
#pragma once

/// Takes PTX text, which must outlive the simulator, where `__cudaRegisterFatBinary` takes what
/// nvcc embeds. It returns the same kind of handle.
extern "C" void** cudalab_simulator_register_ptx(const char* text);
