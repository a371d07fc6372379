/// @file
/// Keeps lists of byte ranges short.
#pragma once

#include <vector>

#include "trace/basics.hpp"

namespace streams::sim {

/// Accesses, with those that touch or overlap joined. Its size follows the number of distinct
/// ranges, however often they are repeated.
class AccessSet {
 public:
  /// Adds one access.
  void add(const trace::Access& access);

  /// Empties the set and returns what was in it.
  [[nodiscard]] std::vector<trace::Access> take();

 private:
  void compact();

  std::vector<trace::Access> accesses_;
  std::size_t compact_size_ = 0;
};

}  // namespace streams::sim
