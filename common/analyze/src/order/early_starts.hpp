/// @file
/// Which kernels may still run while a programmatic launch does its early part.
#pragma once

#include <unordered_map>

#include "order/touch.hpp"

namespace streams::analyze {

/// Clocks take a programmatic launch to come after its primary. Its early touches do not.
class EarlyStarts {
 public:
  explicit EarlyStarts(const WorkGraph& graph);

  /// Whether the later touch is an early one that may come before the other's kernel has ended.
  [[nodiscard]] bool may_overtake(const Conflict& conflict) const;

 private:
  /// A kernel's place in a chain of programmatic launches.
  struct Place {
    NodeIndex head = no_node;    ///< The first of the chain, which started as any kernel does.
    NodeIndex oldest = no_node;  ///< The first that may still run when this one starts.
  };

  std::unordered_map<NodeIndex, Place> places_;
};

}  // namespace streams::analyze
