/// @file
/// Keeps the exact size of each block that the program's own code allocates.
#pragma once

#include "simulator/host_hooks.hpp"

namespace cudalab::worker {

/// Starts to keep the blocks of all code that is loaded from now on.
void track_heap_blocks();
/// The simulator loads its recorder later than that. Its many blocks would be slow to keep, and
/// would use up the room for the program's.
void ignore_blocks_of_recorder();

/// @param caller The return address of the function that allocated.
void note_allocation(void* memory, std::size_t size, void* caller);
void note_release(void* memory);

/// See sim::HostHooks.
/// @{
std::optional<sim::HeapBlock> heap_block_at(std::uintptr_t address);
std::size_t count_blocks_like(const sim::HeapBlock& block);
/// @}

}  // namespace cudalab::worker
