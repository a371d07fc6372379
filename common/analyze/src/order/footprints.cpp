/// @file
/// Turns accesses into ranges of bytes.
#include "order/footprints.hpp"

#include <algorithm>
#include <array>

namespace streams::analyze {

Footprints::Footprints(const WorkGraph& graph) : graph_(graph) {
  for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
    const std::uint32_t hash = graph.nodes[node].call->argument_hash;
    graph.nodes[node].for_each_access([&](const trace::Access& access) {
      if (access.certainty == trace::Certainty::Exact) return;
      const Arguments first{hash, false, access.address + access.bytes};
      Arguments& arguments =
          pointers_.try_emplace(pointer_of(node, access.address), first).first->second;
      arguments.vary = arguments.vary || arguments.hash != hash;
    });
  }
}

void Footprints::of(NodeIndex node, std::vector<Touch>& touches) {
  touches.clear();
  const trace::Call& call = *graph_.nodes[node].call;
  if (call.kind == CallKind::Prefetch) return;
  graph_.nodes[node].for_each_access([&](const trace::Access& each) { add(each, node, touches); });
  const bool frees = call.kind == CallKind::FreeAsync;
  if (call.allocation && (frees || call.kind == CallKind::AllocateAsync)) {
    const trace::Allocation& block = graph_.trace[*call.allocation];
    const auto mode = frees ? trace::AccessMode::Free : trace::AccessMode::Write;
    if (block.bytes > 0) add({block.address, block.bytes, mode}, node, touches);
  }
}

void Footprints::of(const trace::HostAction& action, std::vector<Touch>& touches) {
  touches.clear();
  for (const trace::Access& access : action.accesses) add(access, no_node, touches);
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

void Footprints::add(const trace::Access& access, NodeIndex node, std::vector<Touch>& touches) {
  const bool exact = access.certainty == trace::Certainty::Exact;
  Touch touch{access.address, access.address + access.bytes, node,
              access.mode,    access.synchronizing,          exact};
  if (!exact && node != no_node) {
    touch.end = reach_of(pointer_of(node, access.address), touch.end);
  }
  if (access.count == 1 || access.stride <= access.bytes) {
    touch.end += (access.count - 1) * access.stride;
    touches.push_back(touch);
  } else if (access.count > runs_left_) {
    left_some_out_ = true;
  } else {
    runs_left_ -= access.count;
    for (std::uint32_t run = 0; run < access.count; ++run) {
      touches.push_back(touch);
      touch.begin += access.stride;
      touch.end += access.stride;
    }
  }
}

}  // namespace streams::analyze
