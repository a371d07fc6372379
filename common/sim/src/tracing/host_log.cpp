/// @file
/// Gathers host actions, and leaves out those that order nothing new.
#include "tracing/host_log.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

/// What one thread and one lock know of each other.
struct Acquaintance {
  std::uint64_t releases_seen = 0;
  std::uint64_t steps_published = 0;
};

struct ThreadHistory {
  std::uint64_t steps = 0;  ///< Grows with everything that a release would publish.
  std::unordered_map<const void*, Acquaintance> objects;
};

struct GatheredAccesses {
  std::size_t order = 0;  ///< Code addresses change from run to run; this does not.
  Time first{};
  AccessSet accesses;
};

struct HostLog {
  std::optional<trace::CallId> newest_call;
  trace::ThreadId gathering_thread{};
  std::map<const void*, GatheredAccesses> gathered;
  std::unordered_map<trace::ThreadId, ThreadHistory> threads;
  std::unordered_map<const void*, std::uint64_t> releases;
  Window registered;
};

HostLog& host_log() {
  static auto* const log = new HostLog;
  return *log;
}

ThreadHistory& own_history() { return host_log().threads[this_thread->id]; }

bool logs_synchronization() { return tracer() != nullptr && scheduler().multithreaded(); }

void write_synchronization(trace::HostActionKind kind, const void* object) {
  write_host_accesses();
  trace::HostAction action{kind, this_thread->id, host_log().newest_call};
  if (running_host_function != nullptr) action.inside = running_host_function->call;
  action.time = this_thread->clock;
  action.object = reinterpret_cast<std::uintptr_t>(object);
  record(action);
}

}  // namespace

void note_access(const trace::Access& access, const void* caller) {
  if (tracer() == nullptr) return;
  if (RunningHostFunction* const function = running_host_function) {
    if (access.address - function->own_stack.begin >= function->own_stack.bytes) {
      function->accesses.add(access);
    }
    return;
  }
  HostLog& log = host_log();
  if (log.gathering_thread != this_thread->id) write_host_accesses();
  log.gathering_thread = this_thread->id;
  const GatheredAccesses empty{log.gathered.size(), this_thread->clock};
  log.gathered.try_emplace(caller, empty).first->second.accesses.add(access);
  if (!access.synchronizing) ++own_history().steps;
}

void write_host_accesses() {
  HostLog& log = host_log();
  if (log.gathered.empty()) return;
  std::vector<decltype(log.gathered)::iterator> in_order(log.gathered.size());
  for (auto entry = log.gathered.begin(); entry != log.gathered.end(); ++entry) {
    in_order[entry->second.order] = entry;
  }
  for (const auto& entry : in_order) {
    if (tracer() == nullptr) break;
    trace::HostAction action{trace::HostActionKind::Access, log.gathering_thread, log.newest_call};
    action.time = entry->second.first;
    action.site = tracer()->site(entry->first);
    action.accesses = entry->second.accesses.take();
    record(action);
  }
  log.gathered.clear();
}

void note_call(trace::CallId call) {
  if (tracer() == nullptr) return;
  write_host_accesses();
  host_log().newest_call = call;
  ++own_history().steps;
}

void note_host_function_start() {
  if (tracer() != nullptr) own_history() = {1, {}};
}

void note_release(const void* object) {
  if (!logs_synchronization()) return;
  ThreadHistory& history = own_history();
  Acquaintance& known = history.objects[object];
  if (std::exchange(known.steps_published, history.steps) == history.steps) return;
  std::uint64_t& releases = host_log().releases[object];
  if (known.releases_seen == releases++) known.releases_seen = releases;
  write_synchronization(trace::HostActionKind::Release, object);
}

void note_acquire(const void* object) {
  if (!logs_synchronization()) return;
  ThreadHistory& history = own_history();
  Acquaintance& known = history.objects[object];
  const std::uint64_t releases = host_log().releases[object];
  if (std::exchange(known.releases_seen, releases) == releases) return;
  // The object needs no release to learn what came from itself.
  if (known.steps_published == history.steps++) known.steps_published = history.steps;
  write_synchronization(trace::HostActionKind::Acquire, object);
}

void note_atomic_access() {
  static constexpr char all_atomics = 0;
  note_acquire(&all_atomics);
  note_release(&all_atomics);
}

void watch(Window window) {
  Window& all = host_log().registered;
  if (all.bytes == 0) all = window;
  const std::uintptr_t end = std::max(all.begin + all.bytes, window.begin + window.bytes);
  all.begin = std::min(all.begin, window.begin);
  all.bytes = end - all.begin;
}

Window window_to_watch() {
  if (tracer() == nullptr) return {};
  return running_host_function != nullptr ? Window{0, UINTPTR_MAX} : host_log().registered;
}

}  // namespace streams::sim
