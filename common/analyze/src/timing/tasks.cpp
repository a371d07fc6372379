/// @file
/// Describes a trace's operations to the model.
#include <algorithm>
#include <cmath>
#include <map>

#include "timing/work_list.hpp"

namespace streams::analyze {
namespace {

using trace::Direction;
using trace::MemoryKind;

/// A kernel of which only the duration is known is an even load, and more waves would add nothing.
constexpr double most_even_waves = 16;
constexpr double most_known_waves = 4096;

void describe_kernel(const Analysis& analysis, Span<trace::Waves> known, Task& task) {
  const Hardware& hardware = analysis.hardware;
  const trace::Operation& kernel = *analysis.graph.nodes[task.node].operation;
  const double room = hardware.room_for(kernel);
  model::Job& job = task.job;
  job.kind = model::Kind::Kernel;
  const trace::Partition partition = partition_of(analysis.trace, kernel);
  const double part = hardware.part_of(partition);
  job.partition = {partition.number, partition.multiprocessors};
  job.amount = std::max<std::uint64_t>(1, kernel.shape.grid.volume());
  job.blocks_per_multiprocessor =
      static_cast<int>(std::clamp(room / hardware.profile.device.multiprocessors, 1.0, 1024.0));
  if (!known.empty() && hardware.waves(kernel) <= most_known_waves) {
    std::uint64_t end = 0;
    for (const trace::Waves& each : known) {
      end += each.count * each.blocks;
      const model::Picoseconds work(each.work_ps);
      task.blocks.push_back({end,
                             std::max<std::uint64_t>(1, each.blocks),
                             {each.wait,
                              each.floor,
                              work,
                              each.pinned_read,
                              each.pinned_written,
                              each.faulted,
                              {each.sync, each.trigger}}});
    }
    return;
  }
  Time alone =
      hardware.is_modelled ? kernel.time.duration() : to_time(analysis.usage_of(task.node).work);
  // Where its sync is not known, only the part after its primary counts.
  if (const NodeIndex primary = analysis.graph.primary_of(task.node); primary != no_node) {
    alone = std::clamp(kernel.time.end - analysis.observed.nodes[primary].end, Time(), alone);
  }
  model::WaveCost cost;
  if (hardware.waves(kernel) <= part) {
    cost.wait = alone - model::ticks(hardware.profile.kernel.overhead);
  } else {
    cost.work = std::chrono::round<model::Picoseconds>(alone * part);
    job.amount = std::clamp<std::uint64_t>(most_even_waves * room * part, 1, job.amount);
  }
  task.blocks.push_back({job.amount, job.amount, cost});
}

/// The route over the link, or one on the device whose speed is still to be found.
model::Route route_of(const Hardware& hardware, const trace::Operation& operation, int device) {
  const profile::Profile& profile = hardware.profile;
  const trace::Transfer& transfer = operation.transfer;
  Direction way = direction(transfer);
  if (operation.kind == OperationKind::Prefetch) {
    return model::prefetch_route(profile, device, way == Direction::Download);
  }
  if (hardware.is_modelled && operation.engine) {  // Only that tells where managed bytes were.
    if (*operation.engine == copy_engine_of(profile, model::Engine::Local)) return {device};
    const bool up = *operation.engine == copy_engine_of(profile, model::Engine::Upload) &&
                    transfer.from != MemoryKind::Device && way != Direction::Download;
    way = up ? Direction::Upload : Direction::Download;
  }
  const model::Place host{std::nullopt, is_pageable(transfer)};
  if (way == Direction::Upload) {
    return model::copy_route(profile, {device}, host, transfer.bytes, device, false);
  }
  if (way != Direction::Download) return {device};
  const model::Place to = transfer.to == MemoryKind::Device ? model::Place{device + 1} : host;
  return model::copy_route(profile, to, {device}, transfer.bytes, device, false);
}

/// Unless the model made it, a transfer gets the speed and amount that give its observed time.
void describe_transfer(const Analysis& analysis, Task& task) {
  const Hardware& hardware = analysis.hardware;
  const trace::Operation& operation = *analysis.graph.nodes[task.node].operation;
  model::Job& job = task.job;
  job.kind = operation.kind == OperationKind::Copy ? model::Kind::Copy : model::Kind::Fill;
  job.route = route_of(hardware, operation, job.device);
  job.amount = operation.transfer.bytes;
  job.continues_batch = analysis.graph.nodes[task.node].call->continues_batch;
  const profile::Transfers& link = hardware.profile.link;
  const Time overhead =
      model::ticks(job.continues_batch ? link.batch_overhead : link.copy_overhead);
  const bool is_local = job.route.link == model::Engine::None;
  // A prefetch of pages that were in place already has its call's size in the trace.
  if (operation.time.duration() == overhead) job.amount = 0;
  if (hardware.is_modelled && !is_local) return;
  const Nanos held = hardware.is_modelled
                         ? nanos(operation.time.duration())
                         : analysis.usage_of(task.node).work + nanos(analysis.observed.engine_gap);
  const Nanos moving = std::max(hardware.is_modelled ? 0.0 : 1.0, held - nanos(overhead));
  const profile::Bandwidth most =
      job.route.link == model::Engine::Upload ? link.upload : link.download;
  const double speed = is_local ? 1e9
                                : std::min(most.bytes_per_second,
                                           1e9 * (static_cast<double>(job.amount) + 1) / moving);
  job.route.limit = {speed};
  job.amount = static_cast<std::uint64_t>(std::llround(moving * (speed / 1e9)));
}

void describe_value(const Analysis& analysis, Task& task) {
  auto [start, end] = analysis.graph.nodes[task.node].operation->time;
  const auto writer = analysis.observed.value_writers.find(task.node);
  if (writer != analysis.observed.value_writers.end())
    start = std::max(start, analysis.graph.nodes[writer->second].operation->time.end);
  task.job.kind = model::Kind::ValueWait;
  task.length = end - start;
}

bool takes_timestamp(const trace::Trace& trace, const Node& marker) {
  trace::Optional<trace::EventId> event;
  if (marker.call->kind == CallKind::EventRecord) event = marker.call->event;
  if (marker.graph_node != nullptr) event = marker.graph_node->records;
  return event && trace[*event].timing;
}

}  // namespace

void read_tasks(WorkList& list) {
  const Analysis& analysis = *list.analysis;
  const WorkGraph& graph = analysis.graph;
  std::map<NodeIndex, Span<trace::Waves>> waves;
  for (const trace::Waves& each : analysis.trace.waves) {
    if (each.call < list.steps.front().call.id || each.call > list.steps.back().call.id) continue;
    waves.try_emplace(graph.node_of(*each.call, each.node), Span<trace::Waves>{&each})
        .first->second.last = &each + 1;
  }
  for (Step& step : list.steps) {
    const NodeIndex first = graph.first_node(step.call.id);
    for (NodeIndex node = first; node != graph.end_node(step.call.id); ++node) {
      const Node& work = graph.nodes[node];
      Task& task = step.tasks.emplace_back(Task{node});
      task.job.device = static_cast<int>(graph.stream_of(node).device);
      task.job.priority = graph.priority_of(node);
      task.job.in_graph = work.graph_node != nullptr;
      for (const Prerequisite& link : graph.start_after[node]) {
        if (link.from < first) continue;
        task.after.push_back(link.from - first);
        task.programmatic = link.programmatic;
      }
      if (work.operation == nullptr) {
        if (takes_timestamp(analysis.trace, work)) task.job.kind = model::Kind::Timestamp;
      } else if (work.is(OperationKind::Kernel)) {
        const auto known = waves.find(node);
        describe_kernel(analysis, known != waves.end() ? known->second : Span<trace::Waves>{},
                        task);
      } else if (work.is(OperationKind::HostFunction)) {
        task.job.kind = model::Kind::HostFunction;
        task.length = work.operation->time.duration();
      } else if (work.call->kind == CallKind::StreamOther) {
        describe_value(analysis, task);
      } else {
        describe_transfer(analysis, task);
      }
    }
  }
}

}  // namespace streams::analyze
