/// @file
/// The kernel that empties the table of what finished launches have marked.
#include "touch_table.hpp"

namespace watch = streams::record::watch;

/// Needs a thread for each of watch::most_slots.
extern "C" __global__ void streams_sweep(watch::TouchTable* table, watch::Harvest* harvest) {
  watch::sweep(*table, *harvest, (blockIdx.x * blockDim.x) + threadIdx.x);
}
