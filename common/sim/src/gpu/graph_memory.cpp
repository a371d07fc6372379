/// @file
/// Ties a graph's memory to the table of blocks.
#include "gpu/graph_memory.hpp"

#include "memory/written.hpp"

namespace streams::sim {

GraphMemory::GraphMemory(const Block& block)
    : id(block.id), bytes{block.address, block.bytes}, device(block.device) {}

GraphMemory::~GraphMemory() {
  Block* const block = memory().find(bytes.begin);  // A reset of the device takes it away sooner.
  if (block != nullptr && block->id == id) memory().release(*block);
}

void Condition::set(unsigned value) const {
  *static_cast<unsigned*>(memory->pointer()) = value;
  mark_written({memory->bytes.begin, sizeof value});
}

}  // namespace streams::sim
