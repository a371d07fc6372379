/// @file
/// Turns a trace's accesses into touches.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "order/touch.hpp"

namespace streams::analyze {

/// What each node touches. A kernel recorded on a GPU comes with its pointer arguments only; each
/// is taken to reach as far as the next pointer that the same kernel was ever given, or as far
/// as the others if it is the last of an even series.
class Footprints {
 public:
  explicit Footprints(const WorkGraph& graph);

  /// Replaces `touches` with the node's. A stream-ordered allocation or free writes its block.
  void of(NodeIndex node, std::vector<Touch>& touches) const;

  /// Replaces `touches` with those of some of the node's accesses.
  void of(NodeIndex node, Span<const trace::Access*> accesses, std::vector<Touch>& touches) const;

  /// Replaces `touches` with the host's.
  void of(const trace::HostAction& action, std::vector<Touch>& touches) const;

  /// Whether a touch is a base pointer that its kernel was given with varying other arguments:
  /// the launches probably work on different parts.
  [[nodiscard]] bool is_base_of_chunks(const Touch& touch) const;

 private:
  struct Arguments {
    std::uint32_t hash = 0;
    bool vary = false;
    std::uint64_t allocation_end = 0;
  };

  /// A kernel's name and a pointer that it was given.
  using Pointer = std::pair<std::string_view, std::uint64_t>;

  [[nodiscard]] Pointer pointer_of(NodeIndex node, std::uint64_t address) const;
  [[nodiscard]] std::uint64_t reach_of(const Pointer& pointer, std::uint64_t end) const;
  void add(const trace::Access& access, NodeIndex node, std::vector<Touch>& touches) const;

  const WorkGraph& graph_;
  std::map<Pointer, Arguments> pointers_;
};

}  // namespace streams::analyze
