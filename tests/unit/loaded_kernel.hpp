/// @file
/// A kernel in PTX, ready to run on the machine with no CUDA runtime.
#pragma once

#include "simulator/machine/grid.hpp"
#include "simulator/ptx/parser.hpp"

namespace cudalab::testing {

/// The entry is `test`, and its one parameter points to `buffer`.
struct LoadedKernel {
    LoadedKernel(const std::string& text, sim::Shape shape, std::uint64_t bytes,
                 sim::Hardware machine = {})
        : hardware(std::move(machine)),
          program(sim::ptx::parse(text), hardware.memory, lines),
          buffer(hardware.memory.allocate(bytes)),
          grid(hardware, {"test", shape, 0, &program, program.find_kernel("test")}, &argument) {}

    sim::Hardware hardware;
    sim::SourceLines lines;
    sim::Program program;
    sim::Region& buffer;
    void* argument = &buffer.base;
    sim::Grid grid;
};

}  // namespace cudalab::testing
