/// @file
/// Matches looks to the writes that they saw, or never saw.
#include "order/flags.hpp"

#include <algorithm>

namespace streams::analyze {

namespace {

/// More bytes in a row than this are data, and no flags.
constexpr std::uint64_t most_flag_bytes = 256;

}  // namespace

bool may_signal(const WorkGraph& graph, const Conflict& conflict) {
  const auto flags_of = [&](const Touch& touch) {
    std::vector<Touch> flags;
    if (touch.synchronizing ||
        !std::binary_search(graph.signalling.begin(), graph.signalling.end(), touch.node))
      return flags;
    graph.nodes[touch.node].for_each_access([&](const trace::Access& access) {
      if (access.synchronizing) flags.emplace_back(access, touch.node);
    });
    return flags;
  };
  const std::vector<Touch> others = flags_of(conflict.later);
  for (const Touch& one : flags_of(conflict.earlier)) {
    for (const Touch& other : others) {
      if ((one.writes() || other.writes()) && first_overlap(one, other)) return true;
    }
  }
  return false;
}

Flags::Flags(const WorkGraph& graph) : graph_(graph) {
  const auto note = [&](const trace::Access& access) {
    if (access.synchronizing && access.mode == trace::AccessMode::Read) {
      looked_at_.join({access.address, access.end()});
    }
  };
  for (const NodeIndex node : graph.signalling) graph.nodes[node].for_each_access(note);
  for (const trace::HostAction& action : graph.trace.host_actions) {
    std::for_each(action.accesses.begin(), action.accesses.end(), note);
  }
  find_polling_copies();
}

/// The host looks at a flag on the device by downloading it again and again, with no launch
/// between.
void Flags::find_polling_copies() {
  std::map<std::uint64_t, NodeIndex> since_launch;  // By address.
  for (NodeIndex node = 0; node < graph_.nodes.size(); ++node) {
    const Node& work = graph_.nodes[node];
    if (work.is(OperationKind::Kernel)) since_launch.clear();
    if (!work.is(OperationKind::Copy) || work.operation->transfer.bytes > most_flag_bytes ||
        direction(work.operation->transfer) != trace::Direction::Download) {
      continue;
    }
    work.for_each_access([&](const trace::Access& source) {
      if (source.mode != trace::AccessMode::Read) return;
      const auto [first, is_new] = since_launch.try_emplace(source.address, node);
      if (is_new || graph_.nodes[first->second].call->site != work.call->site) return;
      polling_copies_.insert({first->second, node});
      looked_at_.join({source.address, source.end()});
    });
  }
}

bool Flags::is_look_at(const Touch& touch, const Touch& write) const {
  return touch.looks() ||
         (write.synchronizing && !touch.writes() && polling_copies_.count(touch.node) > 0);
}

/// Of a stream's wait for a value, a trace has only the look that ended it.
bool Flags::is_value_wait(const Touch& look) const {
  return look.node != no_node && graph_.nodes[look.node].call->kind == CallKind::StreamOther;
}

/// Whether a volatile store goes to an array that is too large to be flags.
bool Flags::is_data(const Touch& look, const Touch& write) const {
  const auto around = looked_at_.first_ending_after(look.begin);
  return write.stores() && around != looked_at_.end() &&
         around->second.end - around->first > most_flag_bytes;
}

Flags::Reader Flags::reader_of(const Touch& touch) const {
  if (touch.node != no_node) return {touch.node, {}};
  return {no_node, graph_.trace.host_actions[touch.host].thread};
}

bool Flags::is_same_place(const Touch& a, const Touch& b) const {
  const std::vector<trace::HostAction>& actions = graph_.trace.host_actions;
  return a.node != no_node || actions[a.host].site == actions[b.host].site;
}

void Flags::publish(const std::vector<Touch>& touches, const Clock& clock) {
  const auto may_be_seen = [&](const Touch& touch) {
    return touch.writes() && looked_at_.overlaps(touch.hull());
  };
  if (any_looks() && std::any_of(touches.begin(), touches.end(), may_be_seen)) {
    published_[{touches.front().epoch.chain, touches.front().epoch.count}] = clock;
  }
}

void Flags::see(const Conflict& conflict, Clock& reader) {
  const Touch& write = conflict.earlier;
  const Touch& look = conflict.later;
  if (!write.writes() || !is_look_at(look, write)) return;
  // An update that follows a memset or the like by luck is a race, whatever it read.
  if (look.manner == trace::Manner::Exchange && !write.synchronizing) return;
  if (write.mode == trace::AccessMode::Free) return;
  const bool is_news = !covers(reader, write.epoch);
  const auto published = published_.find({write.epoch.chain, write.epoch.count});
  if (is_news && published != published_.end()) join(reader, published->second);
  if (const auto early = in_vain_.find({reader_of(look), write.node}); early != in_vain_.end()) {
    early->second.reset();
  } else if (is_news) {
    in_vain_[{reader_of(look), write.node}];
  }

  // A look from another place, after a sync, does not make a wait of one that came too early.
  const auto has_arrived = [&](const Conflict& awaited) {
    return covers(reader, awaited.later.epoch) && first_overlap(awaited.later, look) &&
           (is_news || is_same_place(awaited.earlier, look));
  };
  bool has_waited = false;
  if (const auto own = waiting_.find(reader_of(look)); own != waiting_.end()) {
    std::deque<Conflict>& awaited = own->second;
    const auto rest = std::remove_if(awaited.begin(), awaited.end(), has_arrived);
    has_waited = rest != awaited.end();
    awaited.erase(rest, awaited.end());
  }
  const bool is_plain = !write.synchronizing || is_data(look, write);
  has_waited = has_waited || is_value_wait(look);
  if (is_news && !has_waited && is_plain && write.node != no_node) any_first_look_saw_ = true;
}

bool Flags::is_deliberate(const Conflict& conflict) {
  const auto& [earlier, later] = conflict;
  if (later.synchronizing && is_look_at(earlier, later)) {
    if (!earlier.looks()) return true;
    if (is_data(earlier, later)) return false;
    if (later.node != no_node && earlier.manner != trace::Manner::Exchange &&
        !is_value_wait(earlier)) {
      in_vain_.try_emplace({reader_of(earlier), later.node}, conflict);
    }
    return true;
  }
  if (earlier.synchronizing && is_look_at(later, earlier)) return true;
  return earlier.synchronizing && later.synchronizing && !earlier.stores() && !later.stores();
}

std::optional<Conflict> Flags::look_in_vain() const {
  for (const auto& [pair, conflict] : in_vain_) {
    if (conflict) return conflict;
  }
  return std::nullopt;
}

bool Flags::may_be_waiting(const Conflict& conflict) {
  constexpr std::size_t most_awaited = 16384;
  const Touch& earlier = conflict.earlier;
  const bool may_be_exchange =
      earlier.synchronizing && !earlier.stores() && conflict.later.stores();
  if (!earlier.looks() && !may_be_exchange) return false;
  if (!graph_.trace.origin.ticks) return true;
  std::deque<Conflict>& awaited = waiting_[reader_of(earlier)];
  awaited.push_back(conflict);
  if (awaited.size() > most_awaited) {
    given_up_.push_back(awaited.front());
    awaited.pop_front();
  }
  return true;
}

std::vector<Conflict> Flags::take_unseen() {
  for (const auto& [reader, awaited] : std::exchange(waiting_, {})) {
    given_up_.insert(given_up_.end(), awaited.begin(), awaited.end());
  }
  return std::exchange(given_up_, {});
}

}  // namespace streams::analyze
