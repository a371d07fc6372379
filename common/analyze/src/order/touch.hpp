/// @file
/// One access as the race check sees it.
#pragma once

#include <optional>

#include "order/interval_map.hpp"
#include "order/work_graph.hpp"

namespace streams::analyze {

/// One step of the work or of a host thread: its place in a chain of HappensBefore.
struct Epoch {
  std::uint32_t chain = 0;
  std::uint32_t count = 0;
};

/// Some bytes, and what one node or the host does to them: `count` runs with gaps between them,
/// or a single one.
struct Touch {
  std::uint64_t begin = 0;
  std::uint64_t bytes = 0;  ///< Of one run; 0 if there is no touch.
  std::uint64_t stride = 0;
  std::uint32_t count = 1;
  NodeIndex node = no_node;  ///< no_node for the host.
  std::uint32_t host = 0;    ///< Then its index among the host actions, or the calls if `in_call`.
  Epoch epoch;
  trace::AccessMode mode = trace::AccessMode::Read;
  trace::Manner manner = trace::Manner::Usual;
  bool synchronizing : 1;
  bool exact : 1;
  bool in_call : 1;
  bool is_heir : 1;           ///< It stands for earlier touches of its stream too.
  bool is_pageable_side : 1;  ///< It is that of a copy, outside a graph, on pageable memory.

  Touch()
      : synchronizing(false),
        exact(true),
        in_call(false),
        is_heir(false),
        is_pageable_side(false) {}
  Touch(const trace::Access& access, NodeIndex by);

  [[nodiscard]] bool writes() const { return mode != trace::AccessMode::Read; }
  /// A volatile or atomic read.
  [[nodiscard]] bool looks() const { return synchronizing && !writes(); }
  [[nodiscard]] bool stores() const { return manner == trace::Manner::Store; }
  [[nodiscard]] bool is_of_tensor() const {
    return manner == trace::Manner::Tensor || manner == trace::Manner::NewTensor;
  }
  [[nodiscard]] Stretch hull() const { return {begin, run(count - 1).end}; }
  [[nodiscard]] Stretch run(std::uint64_t number) const {
    return {begin + (number * stride), begin + (number * stride) + bytes};
  }

  /// The number of the first run that ends after `address`; `count` or more if there is none.
  [[nodiscard]] std::uint64_t first_run_ending_after(std::uint64_t address) const {
    if (address < begin + bytes) return 0;
    return count == 1 ? 1 : ((address - begin - bytes) / stride) + 1;
  }
};

/// Two touches of the same bytes, of which at least one writes.
struct Conflict {
  Touch earlier;
  Touch later;
};

/// The first unbroken stretch of bytes that both touch.
[[nodiscard]] std::optional<Stretch> first_overlap(const Touch& a, const Touch& b);

}  // namespace streams::analyze
