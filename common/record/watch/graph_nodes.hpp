/// @file
/// Tells which of a graph's nodes the work of its launch is. The driver launches the very nodes
/// that were instantiated only until their graph is changed or destroyed, and clones of them after
/// that.
#pragma once

#include <cuda.h>

#include <vector>

#include "record/journal.hpp"

namespace streams::record::watch {

/// The recorder is describing this node, within the thread's present call.
void note_described(CUgraphNode node);

/// That call has succeeded.
void follow_graph(const CallEntry& call);

/// Puts the described nodes in the place of the launched ones, or 0 where that is not certain.
/// @param keys For each record: a kernel's grid number, or the address that it writes.
void name_nodes(Handle executable, std::vector<ActivityEntry>& records,
                const std::vector<Handle>& keys);

}  // namespace streams::record::watch
