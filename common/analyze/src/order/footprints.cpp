/// @file
/// Turns accesses into touches.
#include "order/footprints.hpp"

#include <algorithm>
#include <array>

namespace streams::analyze {

Footprints::Footprints(const WorkGraph& graph) : graph_(graph) {
  if (is_watched(graph.trace)) return;
  for (NodeIndex node = 0; node < graph.nodes.size() && !graph.trace.origin.simulated; ++node) {
    const std::uint32_t hash = graph.nodes[node].call->argument_hash;
    graph.nodes[node].for_each_access([&](const trace::Access& access) {
      if (access.certainty == trace::Certainty::Exact || Touch(access, node).is_of_tensor()) return;
      const Arguments first{hash, false, access.address + access.bytes};
      Arguments& arguments =
          pointers_.try_emplace(pointer_of(node, access.address), first).first->second;
      arguments.vary = arguments.vary || arguments.hash != hash;
    });
  }
}

void Footprints::of(NodeIndex node, std::vector<Touch>& touches) const {
  touches.clear();
  const trace::Call& call = *graph_.nodes[node].call;
  if (call.kind == CallKind::Prefetch) return;
  graph_.nodes[node].for_each_access([&](const trace::Access& each) { add(each, node, touches); });
  const auto freed = graph_.nodes[node].frees();
  if (const auto id = freed ? freed : graph_.nodes[node].allocates()) {
    const trace::Allocation& block = graph_.trace[*id];
    const auto mode = freed ? trace::AccessMode::Free : trace::AccessMode::Write;
    if (block.bytes > 0)
      touches.emplace_back(trace::Access{block.address, block.bytes, mode}, node);
  }
}

void Footprints::of(NodeIndex node, Span<const trace::Access*> accesses,
                    std::vector<Touch>& touches) const {
  touches.clear();
  for (const trace::Access* access : accesses) add(*access, node, touches);
}

void Footprints::of(const trace::HostAction& action, std::vector<Touch>& touches) const {
  touches.clear();
  for (const trace::Access& access : action.accesses) {
    touches.emplace_back(access, no_node).host = &action - graph_.trace.host_actions.data();
  }
}

bool Footprints::is_base_of_chunks(const Touch& touch) const {
  if (touch.exact || touch.node == no_node) return false;
  const auto found = pointers_.find(pointer_of(touch.node, touch.begin));
  return found != pointers_.end() && found->second.vary;
}

Footprints::Pointer Footprints::pointer_of(NodeIndex node, std::uint64_t address) const {
  const trace::Operation* operation = graph_.nodes[node].operation;
  return {operation != nullptr ? operation->name.view() : std::string_view(), address};
}

std::uint64_t Footprints::reach_of(const Pointer& pointer, std::uint64_t end) const {
  const auto& [kernel, address] = pointer;
  auto at = pointers_.upper_bound(pointer);
  if (at != pointers_.end() && at->first.first == kernel && at->first.second < end) {
    return at->first.second;
  }
  // The last of an even series in one allocation is taken to be as long as the others.
  std::array<std::uint64_t, 3> series{};
  for (std::uint64_t& each : series) {
    if (at == pointers_.begin()) return end;
    --at;
    if (at->first.first != kernel || at->second.allocation_end != end) return end;
    each = at->first.second;
  }
  const std::uint64_t step = series[0] - series[1];
  return step == series[1] - series[2] ? std::min(end, address + step) : end;
}

void Footprints::add(const trace::Access& access, NodeIndex node,
                     std::vector<Touch>& touches) const {
  Touch& touch = touches.emplace_back(access, node);
  const trace::Call& call = *graph_.nodes[node].call;
  const trace::MemoryKind side = touch.writes() ? call.transfer.to : call.transfer.from;
  touch.is_pageable_side = call.kind == CallKind::Copy && side == trace::MemoryKind::Pageable;
  if (!touch.exact && !touch.is_of_tensor() && touch.count == 1 && !pointers_.empty()) {
    touch.bytes = reach_of(pointer_of(node, touch.begin), touch.hull().end) - touch.begin;
  }
}

}  // namespace streams::analyze
