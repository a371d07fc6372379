/// @file
/// Drives the model with one thread's calls.
#include "host.hpp"

#include <algorithm>

#include "playground/source.hpp"

namespace streams::playground {
namespace {

using model::ticks;

/// Each allocation starts at a multiple of this.
constexpr std::uint64_t address_step = std::uint64_t{1} << 32U;

/// What the simulator counts in a wave of the kernel `work`, which source.cpp shows.
model::GridWork counts_of(const model::Wave& wave, bool touches_data, bool is_cached) {
  constexpr std::uint64_t warps_per_block = samples / model::warp_threads;
  constexpr std::uint64_t operations_per_warp = 16;
  model::GridWork work;
  work.warps = warps_per_block * wave.blocks;
  work.operations = operations_per_warp * work.warps;
  work.slowest_operations = operations_per_warp * wave.blocks;
  work.most_operations = operations_per_warp;
  work.barriers = wave.blocks;
  work.begins_grid = wave.first_block == 0;
  work.ends_grid = wave.first_block + wave.blocks == wave.kernel->job.amount;
  if (touches_data && work.begins_grid) {
    work.traffic.requests = 2 * warps_per_block;
    work.traffic.waits = work.traffic.far_waits = warps_per_block;
    work.traffic.sectors_loaded = work.traffic.store_packets = samples;
    work.operations += operations_per_warp * warps_per_block / 2;
    work.most_operations += operations_per_warp / 2;
    work.distinct_bytes = 2 * model::sector_bytes * samples;
    work.cached_share = is_cached ? 1 : 0;
  }
  return work;
}

}  // namespace

Host::Host(const profile::Profile& card, std::uint32_t connections)
    : card_(card), ordering_(card.link.staging.bytes), machine_(card, connections, agenda_, *this) {
  trace_.origin = {true, card.name, true, true};
  trace_.processes.push_back({{}, 0, {}, connections, profile::to_stored(card)});
  trace_.devices.emplace_back().copy_engines = card.device.copy_engines;
}

trace::StreamId Host::add_stream(trace::StreamKind kind, int priority) {
  const auto id = static_cast<trace::StreamId>(lanes_.size());
  ordering_.add(trace_.streams.emplace_back(trace::Stream{id, {}, {}, kind, priority}));
  lanes_.emplace_back();
  return id;
}

trace::EventId Host::add_event() {
  const auto id = static_cast<trace::EventId>(trace_.events.size());
  return trace_.events.emplace_back(trace::Event{id, false}).id;
}

trace::SiteId Host::site(std::uint32_t line) {
  const auto [entry, is_new] = sites_.try_emplace(line, static_cast<trace::SiteId>(sites_.size()));
  if (is_new) trace_.sites.push_back({entry->second, source_name, line});
  return entry->second;
}

trace::Allocation Host::allocate(std::uint64_t bytes, trace::MemoryKind kind, trace::SiteId site) {
  const std::size_t count = trace_.allocations.size();
  const trace::Allocation memory{
      static_cast<trace::AllocationId>(count), {}, address_step * (count + 1), bytes, kind};
  ordering_.add(trace_.allocations.emplace_back(memory));
  trace::Call made{{}, trace::CallKind::Allocate};
  made.name = kind == trace::MemoryKind::Device ? "cudaMalloc" : "cudaMallocHost";
  made.allocation = memory.id;
  made.site = site;
  call(made, card_.call.allocate);
  if (kind == trace::MemoryKind::Device) allocators_[memory.address] = trace_.calls.back().id;
  return memory;
}

trace::Effect Host::enter(trace::Call& call) {
  call.id = static_cast<trace::CallId>(trace_.calls.size());
  call.time.start = now();
  return ordering_.apply(call);
}

void Host::leave(trace::Call& call) {
  call.time.end = now();
  trace_.calls.push_back(std::move(call));
}

void Host::spend(profile::Duration time) {
  const Time until = now() + ticks(time);
  while (agenda_.next() <= until) agenda_.run_next();
  agenda_.skip_to(until);
}

void Host::wait_for(const model::Work& work) {
  if (work.finished) return;
  while (!work.finished) agenda_.run_next();
  spend(card_.latency.wake_spinning);
}

void Host::wait_for_earlier_work(const trace::Effect& effect, const trace::Call& call) {
  for (const trace::Edge& edge : effect.return_after) {
    if (edge.from != call.id) wait_for(tasks_.at(edge.from));
  }
}

void Host::call(trace::Call call, profile::Duration before, profile::Duration after) {
  const trace::Effect effect = enter(call);
  spend(before);
  wait_for_earlier_work(effect, call);
  spend(after);
  leave(call);
}

void Host::enqueue(trace::Call call, profile::Duration cost, const Task& task) {
  const trace::Effect effect = enter(call);
  Lane& lane = lanes_[index(*call.stream)];
  Task& work = tasks_[call.id] = task;
  work.order = index(call.id);
  work.job.priority = trace_[*call.stream].priority;
  work.operation.call = call.id;
  machine_.issue(work, &lane.stream);
  for (const trace::Edge& edge : effect.start_after)
    model::Machine::follow(work, tasks_.at(edge.from));
  spend(work.job.is_marker() ? cost : lane.warmth.use(card_, now(), cost));
  wait_for_earlier_work(effect, call);
  const bool is_pageable_upload = call.transfer.from == trace::MemoryKind::Pageable;
  const bool is_staged = is_pageable_upload && call.transfer.bytes <= card_.link.staging.bytes;
  if (is_staged)
    spend(
        staging_.stage(card_.link, task.operation.accesses.begin()->address, call.transfer.bytes));
  machine_.release(work);
  const auto is_own = [&](const trace::Edge& edge) { return edge.from == call.id; };
  if (std::any_of(effect.return_after.begin(), effect.return_after.end(), is_own) ||
      (is_pageable_upload && !is_staged)) {
    wait_for(work);
  }
  if (const model::Work* const ahead = machine_.room_after(work)) {
    const Time start = now();
    wait_for(*ahead);
    trace_.overheads.push_back({trace::OverheadKind::QueueFull, {start, now()}});
  }
  leave(call);
}

void Host::touch(const trace::Access& access, trace::SiteId site) {
  trace::HostAction& action = trace_.host_actions.emplace_back();
  action.after = trace_.calls.back().id;
  action.time = now();
  action.site = site;
  action.accesses = {access};
  spend(card_.host.access_time * access.count);
}

void Host::run_wave(model::Wave& wave) {
  const Task& kernel = static_cast<Task&>(*wave.kernel);
  const trace::SharedList<trace::Access>& data = kernel.operation.accesses;
  const bool is_cached = !data.empty() && !cached_.emplace(data[0].address, data[0].stride).second;
  const model::WaveCost cost = model::wave_cost(card_, counts_of(wave, !data.empty(), is_cached),
                                                kernel.length, wave.blocks);
  if (kernel.job.amount > 1) {
    trace_.waves.push_back({kernel.operation.call,
                            {},
                            1,
                            wave.blocks,
                            cost.wait,
                            cost.floor,
                            static_cast<std::uint64_t>(cost.work.count())});
  }
  if (wave.first_block == 0) follow_data(kernel);
  machine_.has_run(wave, cost);
}

void Host::run_function(model::Work& work) {
  machine_.has_returned(work, now() + static_cast<Task&>(work).length);
}

void Host::on_end(model::Work& work) {
  const Task& task = static_cast<Task&>(work);
  if (task.job.is_marker()) return;
  trace::Operation& operation = trace_.operations.emplace_back(task.operation);
  operation.time = {task.start, now()};
  operation.channel = task.channel;
  if (task.job.kind == model::Kind::Copy || task.job.kind == model::Kind::Fill) {
    operation.engine = model::copy_engine_of(card_, task.job.route.engine);
    follow_data(task);
  }
}

/// Notes which device memory a task writes, and the first that it reads though nothing has.
void Host::follow_data(const Task& task) {
  for (const trace::Access& access : task.operation.accesses) {
    const std::uint64_t base = access.address - (access.address % address_step);
    const auto allocator = allocators_.find(base);
    for (std::uint32_t k = 0; allocator != allocators_.end() && k < access.count; ++k) {
      const std::uint64_t begin = access.address + (k * access.stride);
      const std::uint64_t end = begin + access.bytes;
      auto range = written_.upper_bound(begin);
      if (range != written_.begin() && std::prev(range)->second >= begin) --range;
      const bool starts_within = range != written_.end() && range->first <= begin;
      if (access.mode == trace::AccessMode::Write) {
        if (!starts_within) range = written_.emplace_hint(range, begin, end);
        range->second = std::max(range->second, end);
        for (auto next = std::next(range); next != written_.end() && next->first <= range->second;
             next = written_.erase(next)) {
          range->second = std::max(range->second, next->second);
        }
      } else if (!starts_within || range->second < end) {
        const std::uint64_t first = starts_within ? range->second : begin;
        const std::uint64_t size = trace_.allocations[(base / address_step) - 1].bytes;
        trace_.faults.push_back(
            {trace::FaultKind::UnwrittenRead,
             "at offset " + std::to_string(first - base) + " of " + std::to_string(size) + " bytes",
             task.operation.call,
             {},
             task.site,
             allocator->second,
             {},
             {},
             first});
        break;
      }
    }
  }
}

trace::Trace Host::finish() {
  std::stable_sort(trace_.waves.begin(), trace_.waves.end(),
                   [](const trace::Waves& a, const trace::Waves& b) { return *a.call < *b.call; });
  normalize(trace_);
  return std::move(trace_);
}

}  // namespace streams::playground
