/// @file
/// Shadow memory.
#include "order/shadow.hpp"

#include <algorithm>
#include <unordered_map>

namespace streams::analyze {

void Shadow::find(const Touch& touch, std::vector<Conflict>& conflicts) const {
  auto at = segments_.upper_bound(touch.begin);
  if (at != segments_.begin() && std::prev(at)->second.end > touch.begin) --at;
  const auto add_conflict = [&](const Touch& earlier) {
    const bool repeats = !conflicts.empty() && conflicts.back().earlier.node == earlier.node &&
                         conflicts.back().earlier.mode == earlier.mode &&
                         conflicts.back().earlier.exact == earlier.exact &&
                         conflicts.back().earlier.synchronizing == earlier.synchronizing &&
                         conflicts.back().later.begin == touch.begin;
    if (earlier.node != no_node && !repeats) conflicts.push_back({earlier, touch});
  };
  for (; at != segments_.end() && at->first < touch.end; ++at) {
    const Segment& segment = at->second;
    add_conflict(segment.writer);
    const std::vector<Touch>& updaters = segment.updaters.touches;
    if (touch.writes()) {
      for (const Touch& reader : segment.readers.touches) add_conflict(reader);
    }
    if (!touch.writes() || !touch.synchronizing) {
      for (const Touch& updater : updaters) add_conflict(updater);
    } else if (!updaters.empty()) {
      add_conflict(updaters.back());
    }
  }
}

void Shadow::record(const Touch& touch) {
  auto at = split_at(touch.begin);
  if (touch.writes() && !touch.synchronizing) {
    if (at == segments_.end() || at->first != touch.begin || at->second.end != touch.end) {
      forget(touch.begin, touch.end);
      at = segments_.try_emplace(touch.begin).first;
    }
    Segment& segment = at->second;
    segment.end = touch.end;
    segment.writer = touch;
    segment.readers.touches.clear();
    segment.updaters.touches.clear();
    return;
  }
  for (std::uint64_t address = touch.begin; address < touch.end; address = (at++)->second.end) {
    if (at == segments_.end() || at->first > address) {
      const std::uint64_t end = at == segments_.end() ? touch.end : std::min(touch.end, at->first);
      at = segments_.try_emplace(at, address);
      at->second.end = end;
    }
    if (at->second.end > touch.end) split_at(touch.end);
    add(touch.writes() ? at->second.updaters : at->second.readers, touch);
  }
}

void Shadow::forget(std::uint64_t begin, std::uint64_t end) {
  split_at(end);
  const auto first = split_at(begin);
  segments_.erase(first, segments_.lower_bound(end));
}

/// Returns the first segment that starts at or after `address`.
Shadow::Segments::iterator Shadow::split_at(std::uint64_t address) {
  const auto next = segments_.lower_bound(address);
  if (next == segments_.begin()) return next;
  Segment& before = std::prev(next)->second;
  if (before.end <= address) return next;
  const auto rest = segments_.emplace_hint(next, address, before);
  before.end = address;
  return rest;
}

/// Now and then, drops the touches that a later one of the same stream stands for.
void Shadow::add(Sharers& sharers, const Touch& touch) const {
  std::vector<Touch>& touches = sharers.touches;
  touches.push_back(touch);
  if (touches.size() < sharers.thin_at) return;
  std::unordered_map<std::size_t, const trace::Call*> latest;
  const auto is_outdated = [&](const Touch& each) {
    const Node& node = graph_.nodes[each.node];
    const std::size_t key = (index(node.stream()) * 2) + (each.synchronizing ? 1 : 0);
    return latest.try_emplace(key, node.call).first->second != node.call;
  };
  touches.erase(touches.begin(),
                std::remove_if(touches.rbegin(), touches.rend(), is_outdated).base());
  sharers.thin_at = (2 * touches.size()) + 16;
}

}  // namespace streams::analyze
