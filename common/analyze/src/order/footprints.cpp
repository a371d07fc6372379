/// @file
/// Turns accesses into ranges of bytes.
#include "order/footprints.hpp"

#include <algorithm>

namespace streams::analyze {

Footprints::Footprints(const WorkGraph& graph) : graph_(graph) {
  for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
    const std::uint32_t hash = graph.nodes[node].call->argument_hash;
    graph.nodes[node].for_each_access([&](const trace::Access& access) {
      if (access.certainty == trace::Certainty::Exact) return;
      Arguments& arguments =
          pointers_.try_emplace(pointer_of(node, access.address), Arguments{hash}).first->second;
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

void Footprints::add(const trace::Access& access, NodeIndex node, std::vector<Touch>& touches) {
  const bool exact = access.certainty == trace::Certainty::Exact;
  Touch touch{access.address, access.address + access.bytes, node,
              access.mode,    access.synchronizing,          exact};
  if (!exact && node != no_node) {
    const Pointer pointer = pointer_of(node, access.address);
    const auto next = pointers_.upper_bound(pointer);
    if (next != pointers_.end() && next->first.first == pointer.first) {
      touch.end = std::min(touch.end, next->first.second);
    }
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
