/// @file
/// What several causes ask of a work list, or do to it.
#include "slowdowns/edits.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace streams::analyze {

NodeIndex operation_at(const WorkGraph& graph, NodeIndex node) {
  constexpr int most_markers = 8;
  for (int i = 0; i < most_markers && graph.nodes[node].operation == nullptr; ++i) {
    const Span<Prerequisite> links = graph.start_after[node];
    if (links.empty()) break;
    const bool ends_graph = graph.nodes[links.begin()->from].call == graph.nodes[node].call;
    node = (ends_graph ? links.end() - 1 : links.begin())->from;
  }
  return node;
}

NodeIndex awaited_by(const Analysis& analysis, const trace::Call& call) {
  const NodeIndex node = analysis.observed.calls[index(call.id)].waited_for;
  return node == no_node ? no_node : operation_at(analysis.graph, node);
}

bool shares_data(const Analysis& analysis, NodeIndex node, NodeIndex earlier) {
  const Span<NodeIndex> all = analysis.hazards.depends_on[node];
  return std::binary_search(all.begin(), all.end(), earlier);
}

bool crosses_link(const WorkList& list, const Step& step) {
  const trace::Direction way = direction(step.call.transfer);
  return step.call.kind == CallKind::Copy && list.operation_of(step) != nullptr &&
         (way == trace::Direction::Upload || way == trace::Direction::Download);
}

/// Work that touches nothing visible is taken to be in its stream on purpose, once the program
/// uses more than one.
bool is_movable(const WorkList& list, const Step& step) {
  const CallKind kind = step.call.kind;
  const trace::Operation* const operation = list.operation_of(step);
  if (!list.analysis->knows_data || operation == nullptr || step.may_race || step.call.peers ||
      (kind != CallKind::Launch && kind != CallKind::Copy && kind != CallKind::Memset)) {
    return false;
  }
  if (!step.call.accesses.empty() || !operation->accesses.empty()) return true;
  const std::vector<trace::Gap>& gaps = list.analysis->trace.gaps;
  return list.stream_count == 1 && kind == CallKind::Launch &&
         std::none_of(gaps.begin(), gaps.end(), [](const trace::Gap& gap) {
           return gap.kind == trace::GapKind::UnknownAccesses;
         });
}

bool blame_stream_order(const WorkList& list, Suspect& suspect) {
  const WorkGraph& graph = list.analysis->graph;
  const Span<Prerequisite> links = graph.start_after[suspect.node];
  if (links.empty() || links.begin()->reason != Reason::StreamOrder) return false;
  const NodeIndex earlier = operation_at(graph, links.begin()->from);
  const trace::Operation* const before = graph.nodes[earlier].operation;
  if (before == nullptr || list.step_of(earlier) == no_step ||
      shares_data(*list.analysis, suspect.node, earlier)) {
    return false;
  }
  suspect.blame(earlier, std::min(before->time.duration(),
                                  graph.nodes[suspect.node].operation->time.duration()));
  return true;
}

Time recording_cost(const WorkList& list, std::size_t graph_nodes) {
  if (list.analysis->trace.origin.simulated) return {};
  return model::ticks(list.profile.call.graph_upload) * static_cast<Time::rep>(graph_nodes);
}

void drop(Step& step) {
  trace::Call nothing{step.call.id};
  nothing.thread = step.call.thread;
  step.call = nothing;
  step.tasks.clear();
  step.needs.clear();
  step.cost = {};
  step.after_earlier = step.after_own = {};
  step.holds_host = false;
}

void set_copy(const WorkList& list, Step& step, const trace::Transfer& transfer) {
  const profile::Profile& profile = list.profile;
  model::Job& job = step.tasks[0].job;
  const bool up = direction(transfer) == trace::Direction::Upload;
  const model::Place host{std::nullopt, is_pageable(transfer)};
  const model::Place device{job.device};
  job.amount = transfer.bytes;
  job.route = model::copy_route(profile, up ? device : host, up ? host : device, transfer.bytes,
                                job.device, false);
  const bool is_staged = up && host.pageable && transfer.bytes <= profile.link.staging.bytes;
  step.call.transfer = transfer;
  step.cost = model::ticks(profile.call.copy);
  step.after_earlier = step.after_own = {model::ticks(profile.latency.wake_spinning)};
  if (is_staged) {
    step.after_earlier.then =
        model::ticks(profile.link.pageable_upload.time_for(static_cast<double>(transfer.bytes)));
  }
  step.waits = true;
  step.holds_host = host.pageable ? !is_staged : step.call.synchronous;
}

trace::StreamId add_stream_like(WorkList& list, const Step& step) {
  trace::Stream stream = list.stream_of(step);
  stream.id =
      static_cast<trace::StreamId>(list.analysis->trace.streams.size() + list.new_streams.size());
  stream.name.clear();
  if (stream.kind != trace::StreamKind::NonBlocking) stream.kind = trace::StreamKind::Blocking;
  return list.new_streams.emplace_back(std::move(stream)).id;
}

void spread(WorkList& list, std::size_t most_streams,
            const std::function<bool(const Step&)>& is_moved) {
  struct Home {
    std::vector<trace::StreamId> streams;
    std::map<StepIndex, std::size_t> tails;  ///< The last step of each, until it is waited for.
    StepIndex gate = no_step;                ///< The last step that stayed and that they follow.
    std::size_t dealt = 0;
  };
  std::map<trace::StreamId, Home> homes;
  std::multimap<StepIndex, StepIndex> inherited;  // From an heir to the tails beside it.
  for (StepIndex i = 0; i < list.steps.size(); ++i) {
    Step& step = list.steps[i];
    for (std::vector<StepIndex>* needs : {&step.needs, &step.host_needs}) {
      for (std::size_t k = needs->size(); k-- > 0;) {
        const auto [first, end] = inherited.equal_range((*needs)[k]);
        std::for_each(first, end, [&](const auto& entry) { needs->push_back(entry.second); });
      }
    }
    const CallKind kind = step.call.kind;
    const bool syncs = (kind == CallKind::StreamSync || kind == CallKind::StreamQuery) &&
                       step.call.outcome == trace::Outcome::Success;
    if (step.tasks.empty() && !syncs) continue;
    Home& home = homes[*step.call.stream];
    if (syncs || !is_moved(step)) {
      if (!syncs && kind != CallKind::EventRecord) home.gate = i;
      if (kind == CallKind::StreamWait) continue;
      for (const auto& [tail, lane] : home.tails) step.needs.push_back(tail);
      if (!syncs) home.tails.clear();
      continue;
    }
    const auto chain = std::find_if(home.tails.rbegin(), home.tails.rend(), [&](const auto& tail) {
      return std::count(step.needs.begin(), step.needs.end(), tail.first) > 0;
    });
    const std::size_t lane =
        chain != home.tails.rend() ? chain->second : home.dealt++ % most_streams;
    if (lane == home.streams.size()) home.streams.push_back(add_stream_like(list, step));
    const auto old = std::find_if(home.tails.begin(), home.tails.end(),
                                  [&](const auto& tail) { return tail.second == lane; });
    if (old != home.tails.end()) home.tails.erase(old);
    if (list.analysis->hazards.heirs.count(step.tasks.back().node) > 0) {
      for (const auto& tail : home.tails) inherited.emplace(i, tail.first);
    }
    home.tails[i] = lane;
    step.call.stream = home.streams[lane];
    if (home.gate != no_step) step.needs.push_back(home.gate);
  }
  std::set<trace::StreamId> used;
  for (const Step& step : list.steps) {
    if (!step.tasks.empty() && step.tasks[0].job.kind != model::Kind::Marker)
      used.insert(*step.call.stream);
  }
  if (list.stream_count <= list.connections) {
    list.connections =
        std::max(list.connections, std::min<std::size_t>(used.size(), model::most_connections));
  }
}

}  // namespace streams::analyze
