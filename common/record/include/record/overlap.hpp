/// @file
/// Whether an access touches a block.
#pragma once

#include "trace/activity.hpp"

namespace streams::record {

/// Whether one of its runs has a byte from `begin` up to `end`. The runs may lie in different
/// blocks, with others between them.
[[nodiscard]] inline bool overlaps(const trace::Access& access, std::uint64_t begin,
                                   std::uint64_t end) {
  const std::uint64_t first_end = access.address + access.bytes;
  if (begin < first_end) return access.address < end;
  if (access.stride == 0) return false;
  const std::uint64_t run = ((begin - first_end) / access.stride) + 1;
  return run < access.count && access.address + (run * access.stride) < end;
}

}  // namespace streams::record
