/// @file
/// Figures of a window of a trace. Waits are judged by CUDA's ordering rules, not by the clock.
#include "grade/measures.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "analyze/explain.hpp"
#include "grade/protocol.hpp"
#include "profile/profile.hpp"
#include "support/error.hpp"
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
  trace::Ordering ordering(profile::from_stored(trace[window.process].profile).link.staging.bytes);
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
  double plain_launches = 0;
  std::set<trace::ThreadId> threads;
  std::set<int> priorities;
  for (const trace::Operation* operation : operations) {
    if (!is_kernel(*operation)) continue;
    kernel_ms += std::chrono::duration<double, std::milli>(operation->time.duration()).count();
    if (operation->call) {
      threads.insert(trace[*operation->call].thread);
      plain_launches += trace[*operation->call].kind == trace::CallKind::Launch ? 1 : 0;
    }
    priorities.insert(trace[*operation->stream].priority);
  }
  measures["kernel_ms"] = kernel_ms;
  measures["plain_launches"] = plain_launches;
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

/// A thread that waits after its own last launch holds up no other thread's.
double waits_between(const trace::Trace& trace, const std::set<trace::CallId>& launches,
                     const std::vector<trace::Effect>& effects) {
  std::map<trace::ThreadId, std::pair<trace::CallId, trace::CallId>> spans;
  for (const trace::CallId launch : launches)
    spans.try_emplace(trace[launch].thread, launch, launch).first->second.second = launch;
  return static_cast<double>(
      std::count_if(trace.calls.begin(), trace.calls.end(), [&](const trace::Call& call) {
        const auto span = spans.find(call.thread);
        if (span == spans.end() || call.id < span->second.first || call.id >= span->second.second)
          return false;
        const std::vector<trace::Edge>& waits = effects[trace::index(call.id)].return_after;
        return std::any_of(waits.begin(), waits.end(), [](const trace::Edge& it) {
          return it.reason != trace::Reason::ModuleLoad;
        });
      }));
}

double count_calls(const trace::Trace& trace, const trace::Window& window, trace::CallKind kind) {
  return static_cast<double>(std::count_if(
      trace.calls.begin(), trace.calls.end(),
      [&](const trace::Call& call) { return call.kind == kind && contains(trace, window, call); }));
}

double count_instantiations(const trace::Trace& trace, const trace::Window& window) {
  return static_cast<double>(
      std::count_if(trace.calls.begin(), trace.calls.end(), [&](const trace::Call& call) {
        return call.name.str().find("GraphInstantiate") != std::string::npos &&
               contains(trace, window, call);
      }));
}

/// A `__device__` variable has no allocation, and shows only by what is written into it.
bool writes_a_device_variable(const trace::Trace& trace, const trace::Operation& operation) {
  const bool to_host = operation.kind == trace::OperationKind::Copy &&
                       operation.transfer.to == trace::MemoryKind::Pageable;
  if (to_host || operation.kind == trace::OperationKind::HostFunction) return false;
  return std::any_of(operation.accesses.begin(), operation.accesses.end(),
                     [&](const trace::Access& access) {
                       return access.mode != trace::AccessMode::Read &&
                              allocation_at(trace, access.address) == nullptr;
                     });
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
  Measures measures{{"time_ms", window_ms},
                    {"kernel_share", share(busy_ms(operations, is_kernel), window_ms)},
                    {"download_share", share(busy_ms(operations, is_download), window_ms)},
                    {"duplex_share", overlap_share(operations, is_upload, is_download)},
                    {"hidden_kernel_share", overlap_share(operations, is_kernel, crosses_link)},
                    {"pinned_share", pinned_share(operations)},
                    {"waits_between_launches",
                     waits_between(trace, main_launches(operations), replay(trace, window))},
                    {"connections", trace[window.process].connections},
                    {"operations", static_cast<double>(operations.size())},
                    {"device_syncs", count_calls(trace, window, trace::CallKind::DeviceSync)},
                    {"syncs", count_calls(trace, window, trace::CallKind::DeviceSync) +
                                  count_calls(trace, window, trace::CallKind::StreamSync) +
                                  count_calls(trace, window, trace::CallKind::EventSync)},
                    {"instantiations", count_instantiations(trace, window)},
                    {"event_records", count_calls(trace, window, trace::CallKind::EventRecord)}};
  measure_kernels(trace, operations, measures);
  return measures;
}

const trace::Allocation* allocation_at(const trace::Trace& trace, std::uint64_t address) {
  const auto found = std::find_if(trace.allocations.begin(), trace.allocations.end(),
                                  [&](const trace::Allocation& it) {
                                    return address >= it.address && address - it.address < it.bytes;
                                  });
  return found == trace.allocations.end() ? nullptr : &*found;
}

std::size_t device_allocations(const trace::Trace& trace) {
  std::size_t count = 0;
  for (const trace::Allocation& allocation : trace.allocations)
    count += allocation.kind != trace::MemoryKind::Pinned ? 1 : 0;
  for (const trace::Window& window : graded_windows(trace)) {
    for (const trace::Operation* operation : operations_in(trace, window)) {
      if (writes_a_device_variable(trace, *operation)) return count + 1;
    }
  }
  return count;
}

std::vector<Operations> unfinished_work(const trace::Trace& trace) {
  std::vector<trace::CallId> next_calls;
  for (const trace::Range& range : trace.ranges) {
    if (range.name != ::grade::protocol::range) continue;
    const auto next =
        std::find_if(trace.calls.begin(), trace.calls.end(), [&](const trace::Call& call) {
          return call.thread == range.thread && call.time.start >= range.time.end;
        });
    if (next == trace.calls.end()) throw support::Error("its trace ends with the graded call");
    next_calls.push_back(next->id);
  }
  // A host function that wakes the caller has done its part, though it has yet to return.
  std::set<trace::CallId> wakers;
  for (const trace::HostAction& action : trace.host_actions) {
    if (action.kind == trace::HostActionKind::Release && action.inside)
      wakers.insert(*action.inside);
  }
  const std::vector<trace::Window> windows = graded_windows(trace);
  std::vector<Operations> unfinished;
  for (const auto& in_flight : analyze::in_flight_at(trace, next_calls)) {
    const trace::Window& window = windows[unfinished.size()];
    Operations& own = unfinished.emplace_back();
    for (const std::size_t index : in_flight) {
      const trace::Operation& operation = trace.operations[index];
      if (contains(trace, window, operation) && wakers.count(*operation.call) == 0)
        own.push_back(&operation);
    }
  }
  return unfinished;
}

}  // namespace streams::grade
