/// @file
/// Figures of a window of a trace. Waits are judged by CUDA's ordering rules, not by the clock.
#include "grade/measures.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "grade/protocol.hpp"
#include "trace/ordering.hpp"

namespace streams::grade {
namespace {

using Operations = std::vector<const trace::Operation*>;

Operations operations_in(const trace::Trace& trace, const trace::Window& window) {
  Operations operations;
  for (const trace::Operation& operation : trace.operations) {
    if (contains(trace, window, operation)) operations.push_back(&operation);
  }
  return operations;
}

/// What each call of the window's process waits for, by the call's index.
std::vector<trace::Effect> replay(const trace::Trace& trace, const trace::Window& window) {
  trace::Ordering ordering;
  for (const trace::Stream& stream : trace.streams) {
    if (stream.process == window.process) ordering.add(stream);
  }
  for (const trace::Allocation& allocation : trace.allocations) ordering.add(allocation);
  std::vector<trace::Effect> effects(trace.calls.size());
  for (const trace::Call& call : trace.calls) {
    if (trace[call.thread].process != window.process) continue;
    effects[trace::index(call.id)] = ordering.apply(call);
  }
  return effects;
}

/// The milliseconds during which at least one of the chosen operations ran.
template <typename Chosen>
double busy_ms(const Operations& by_start, Chosen chosen) {
  trace::Time total{};
  trace::Time counted_until{};
  for (const trace::Operation* operation : by_start) {
    if (!chosen(*operation) || operation->time.end <= counted_until) continue;
    total += operation->time.end - std::max(operation->time.start, counted_until);
    counted_until = operation->time.end;
  }
  return std::chrono::duration<double, std::milli>(total).count();
}

double share(double part, double whole) { return whole > 0 ? part / whole : 0; }

/// The share of `a`'s busy time during which `b` is busy too.
template <typename A, typename B>
double overlap_share(const Operations& operations, A a, B b) {
  const double either = busy_ms(operations, [&](const auto& it) { return a(it) || b(it); });
  const double of_a = busy_ms(operations, a);
  return share(std::max(0.0, of_a + busy_ms(operations, b) - either), of_a);
}

bool is_kernel(const trace::Operation& it) { return it.kind == trace::OperationKind::Kernel; }

bool is_upload(const trace::Operation& it) {
  return it.kind == trace::OperationKind::Copy &&
         direction(it.transfer) == trace::Direction::Upload;
}

bool is_download(const trace::Operation& it) {
  return it.kind == trace::OperationKind::Copy &&
         direction(it.transfer) == trace::Direction::Download;
}

bool crosses_link(const trace::Operation& it) { return is_upload(it) || is_download(it); }

void measure_kernels(const trace::Trace& trace, const Operations& operations, Measures& measures) {
  double kernel_ms = 0;
  std::set<trace::ThreadId> threads;
  std::set<int> priorities;
  for (const trace::Operation* operation : operations) {
    if (!is_kernel(*operation)) continue;
    kernel_ms += std::chrono::duration<double, std::milli>(operation->time.duration()).count();
    if (operation->call) threads.insert(trace[*operation->call].thread);
    priorities.insert(trace[*operation->stream].priority);
  }
  measures["kernel_ms"] = kernel_ms;
  measures["concurrent_kernels"] = share(kernel_ms, busy_ms(operations, is_kernel));
  measures["launching_threads"] = static_cast<double>(threads.size());
  measures["priority_levels"] = static_cast<double>(priorities.size());
}

double pinned_share(const Operations& operations) {
  double all = 0;
  double pinned = 0;
  for (const trace::Operation* operation : operations) {
    if (!crosses_link(*operation)) continue;
    const auto bytes = static_cast<double>(operation->transfer.bytes);
    all += bytes;
    pinned += is_pageable(operation->transfer) ? 0 : bytes;
  }
  return share(pinned, all);
}

/// The launches of the kernel that is launched most: the student's, not the driver's preamble.
std::set<trace::CallId> main_launches(const Operations& operations) {
  std::map<std::string, std::set<trace::CallId>> launches;
  for (const trace::Operation* operation : operations) {
    if (is_kernel(*operation) && operation->call) {
      launches[operation->name.str()].insert(*operation->call);
    }
  }
  std::set<trace::CallId> most;
  for (const auto& [kernel, calls] : launches) {
    if (calls.size() > most.size()) most = calls;
  }
  return most;
}

double waits_between(const std::set<trace::CallId>& launches,
                     const std::vector<trace::Effect>& effects) {
  if (launches.empty()) return 0;
  const auto holds_host = [](const trace::Effect& effect) {
    return std::any_of(
        effect.return_after.begin(), effect.return_after.end(),
        [](const trace::Edge& it) { return it.reason != trace::Reason::ModuleLoad; });
  };
  const auto at = [&](trace::CallId id) { return effects.begin() + trace::index(id); };
  return static_cast<double>(
      std::count_if(at(*launches.begin()), at(*launches.rbegin()), holds_host));
}

void measure_calls(const trace::Trace& trace, const trace::Window& window, Measures& measures) {
  double& syncs = measures["device_syncs"];
  double& allocations = measures["device_allocations"];
  // Allocations of the earlier calls count too: a static buffer outlives them.
  const std::vector<trace::Window> graded = graded_windows(trace);
  for (const trace::Call& call : trace.calls) {
    const bool inside = contains(trace, window, call);
    if (inside && call.kind == trace::CallKind::DeviceSync) ++syncs;
    const bool allocates =
        call.kind == trace::CallKind::Allocate || call.kind == trace::CallKind::AllocateAsync;
    if (!allocates || !call.allocation) continue;
    const auto holds_call = [&](const trace::Window& it) { return contains(trace, it, call); };
    if (trace[*call.allocation].kind != trace::MemoryKind::Pinned &&
        (inside || std::any_of(graded.begin(), graded.end(), holds_call))) {
      ++allocations;
    }
  }
}

}  // namespace

std::vector<trace::Window> graded_windows(const trace::Trace& trace) {
  std::vector<trace::Window> windows;
  for (const trace::Range& range : trace.ranges) {
    if (range.name == ::grade::protocol::range) windows.push_back(window_of(trace, range));
  }
  return windows;
}

Measures measure(const trace::Trace& trace, const trace::Window& window) {
  const Operations operations = operations_in(trace, window);
  const double window_ms =
      std::chrono::duration<double, std::milli>(window.time.duration()).count();
  Measures measures{
      {"time_ms", window_ms},
      {"kernel_share", share(busy_ms(operations, is_kernel), window_ms)},
      {"download_share", share(busy_ms(operations, is_download), window_ms)},
      {"duplex_share", overlap_share(operations, is_upload, is_download)},
      {"hidden_kernel_share", overlap_share(operations, is_kernel, crosses_link)},
      {"pinned_share", pinned_share(operations)},
      {"waits_between_launches", waits_between(main_launches(operations), replay(trace, window))},
      {"connections", trace[window.process].connections}};
  measure_kernels(trace, operations, measures);
  measure_calls(trace, window, measures);
  return measures;
}

std::vector<const trace::Operation*> unfinished_work(const trace::Trace& trace,
                                                     const trace::Window& window) {
  const std::vector<trace::Effect> effects = replay(trace, window);
  std::vector<trace::Edge> to_follow;
  for (const trace::Call& call : trace.calls) {
    if (call.time.end > window.time.end || !contains(trace, window, call)) continue;
    const std::vector<trace::Edge>& waits = effects[trace::index(call.id)].return_after;
    to_follow.insert(to_follow.end(), waits.begin(), waits.end());
  }
  std::vector<bool> finished(trace.calls.size());
  while (!to_follow.empty()) {
    const trace::Edge edge = to_follow.back();
    to_follow.pop_back();
    const std::size_t call = trace::index(edge.from);
    if (edge.strength != trace::Strength::Guaranteed || finished[call]) continue;
    finished[call] = true;
    const std::vector<trace::Edge>& before = effects[call].start_after;
    to_follow.insert(to_follow.end(), before.begin(), before.end());
  }

  Operations unfinished;
  for (const trace::Operation* operation : operations_in(trace, window)) {
    if (operation->call && !finished[trace::index(*operation->call)]) {
      unfinished.push_back(operation);
    }
  }
  return unfinished;
}

}  // namespace streams::grade
