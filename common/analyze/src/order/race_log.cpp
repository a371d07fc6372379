/// @file
/// Collects races and folds their repeats.
#include "order/race_log.hpp"

namespace streams::analyze {

void RaceLog::add(const Race& race) {
  const NodeIndex earlier = race.conflict.earlier.node;
  const NodeIndex later = race.conflict.later.node;
  if (race.verified) at_fault_[earlier] = at_fault_[later != no_node ? later : earlier] = true;
  if (!in_window(race)) return;
  const void* later_side = race.action;
  if (race.call != nullptr) later_side = race.call;
  if (later != no_node) later_side = &graph_.nodes[later];
  if (later == no_node && race.clash == Clash::AfterFree) later_side = &graph_.nodes[earlier];
  if (later != no_node && race.clash == Clash::Unordered) {
    const trace::StreamId a = graph_.nodes[earlier].stream();
    const trace::StreamId b = graph_.nodes[later].stream();
    const auto [first, is_new] = by_streams_.try_emplace({std::min(a, b), std::max(a, b)}, race);
    if (!is_new && race.verified && !first->second.verified) first->second = race;
  }
  const auto [entry, is_new] = entries_.try_emplace(key_of(race), Entry{races_.size()});
  if (is_new) races_.push_back(race);
  if (std::exchange(entry->second.last_later, later_side) == later_side) return;
  races_[entry->second.index].repeats.push_back({earlier, later, race.call, race.action});
}

void RaceLog::move_to(Hazards& hazards, const RaceLog& with_seen_edges) {
  for (const auto& [key, entry] : entries_) {
    const auto remains = with_seen_edges.entries_.find(key);
    if (remains == with_seen_edges.entries_.end()) {
      races_[entry.index].hidden = true;
    } else {
      races_[entry.index] = with_seen_edges.races_[remains->second.index];
    }
  }
  hazards.races = std::move(races_);
  hazards.at_fault = with_seen_edges.at_fault_;
  hazards.races_by_streams = with_seen_edges.by_streams_;
}

bool RaceLog::in_window(const Race& race) const {
  if (!window_) return true;
  const trace::Call* later = race.call;
  if (race.conflict.later.node != no_node) later = graph_.nodes[race.conflict.later.node].call;
  if (contains(graph_.trace, *window_, *graph_.nodes[race.conflict.earlier.node].call)) return true;
  if (later != nullptr) return contains(graph_.trace, *window_, *later);
  return graph_.trace[race.action->thread].process == window_->process &&
         window_->time.start <= race.action->time && race.action->time < window_->time.end;
}

RaceLog::Side RaceLog::side_of(NodeIndex node) const {
  const Node& work = graph_.nodes[node];
  return {graph_.source_of(node).site, work.call->name.view(),
          work.operation != nullptr ? work.operation->name.view() : std::string_view()};
}

RaceLog::Key RaceLog::key_of(const Race& race) const {
  const Side earlier = side_of(race.conflict.earlier.node);
  Side other{std::nullopt, "", "host"};
  if (race.action != nullptr) std::get<0>(other) = race.action->site;
  if (race.call != nullptr) other = {race.call->site, race.call->name.view(), "host"};
  if (race.conflict.later.node == no_node) return {earlier, other, race.verified, race.clash};
  other = side_of(race.conflict.later.node);
  return {std::min(earlier, other), std::max(earlier, other), race.verified, race.clash};
}

}  // namespace streams::analyze
