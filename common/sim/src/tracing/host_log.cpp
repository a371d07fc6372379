/// @file
/// Gathers host actions, and leaves out those that order nothing new.
#include "tracing/host_log.hpp"

#include <algorithm>
#include <iostream>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "tracing/byte_set.hpp"
#include "tracing/loans.hpp"
#include "tracing/ticks.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

/// What one thread and one lock know of each other.
struct Acquaintance {
  std::uint64_t releases_seen = 0;
  std::uint64_t steps_published = 0;
};

/// A lock or an atomic.
struct SyncObject {
  std::uint64_t id = 0;
  std::uint64_t releases = 0;
  std::map<std::uint64_t, Acquaintance> acquaintances;  ///< By History::id.
  /// Likewise, the latest release of each. They matter only once somebody acquires.
  std::map<std::uint64_t, trace::HostAction> unwritten;
};

/// Of a thread, or of the host function that it runs.
struct History {
  std::uint64_t id = 0;
  std::uint64_t steps = 0;  ///< Grows with everything that a release would publish.
  int cuts_left = Ticks::cuts_in_a_row;
};

/// Accesses that share a tick count as made in this order.
enum class Phase : std::uint8_t { Looks, Plain, Signals };

Phase phase_of(Mode mode) {
  if (mode == Mode::Look || mode == Mode::Exchange) return Phase::Looks;
  return mode == Mode::Update || mode == Mode::Store ? Phase::Signals : Phase::Plain;
}

/// What one place in the code has touched in one way.
struct Group {
  Stack stack{};
  Mode mode = Mode::Read;
  bool is_ordinary = false;
  Time first{};
  ByteSet bytes;
};

/// What one actor has touched within one tick.
struct Gathering {
  Actor actor = nullptr;
  trace::ThreadId thread{};
  RunningHostFunction* function = nullptr;
  trace::Tick tick = 0;
  Phase phase = Phase::Looks;  ///< The latest so far.
  bool uses_flags = false;
  std::vector<Group> groups;
  std::map<std::tuple<Stack, Mode, bool>, std::size_t> places;
};

struct HostLog {
  std::optional<trace::CallId> newest_call;
  Gathering gathering;
  std::unordered_map<trace::ThreadId, History> threads;
  std::map<const void*, SyncObject> objects;
  std::uint64_t next_id = 1;
};

HostLog& host_log() {
  static auto* const log = new HostLog;
  return *log;
}

History& own_history() {
  History& history = host_log().threads[this_thread->id];
  if (history.id == 0) history.id = host_log().next_id++;
  return history;
}

Actor own_actor() {
  return running_host_function != nullptr ? Actor{running_host_function} : Actor{this_thread};
}

bool logs_synchronization() { return tracer() != nullptr && progress().multithreaded; }

trace::HostAction synchronization(trace::HostActionKind kind, const SyncObject& object) {
  write_host_accesses();
  trace::HostAction action{kind, this_thread->id, host_log().newest_call};
  if (running_host_function != nullptr) action.inside = running_host_function->call;
  action.time = this_thread->clock;
  action.object = object.id;
  action.tick = run_order.begin(own_actor());
  run_order.begin(nullptr);
  return action;
}

/// Sees to it that the gathering is the calling thread's, and has the right tick for an access.
Gathering& gathering_for(Phase phase) {
  Gathering& gathering = host_log().gathering;
  const Actor actor = own_actor();
  const bool is_flag = phase != Phase::Plain;
  const bool is_own = !gathering.groups.empty() && gathering.actor == actor &&
                      gathering.tick == run_order.current(actor);
  History& history = own_history();
  const bool is_in_order = is_own && phase >= gathering.phase;
  const bool must_cut = is_own && !is_in_order && history.cuts_left > 0;
  run_order.any_cut_missed = run_order.any_cut_missed || (is_own && !is_in_order && !must_cut);
  if (!is_own || must_cut || (is_flag && !run_order.is_held_by(actor))) {
    write_host_accesses();
    history.cuts_left = is_own ? history.cuts_left - 1 : Ticks::cuts_in_a_row;
    gathering = {actor, this_thread->id, running_host_function,
                 is_flag || must_cut ? run_order.begin(actor) : run_order.current(actor)};
  }
  gathering.phase = std::max(gathering.phase, phase);
  gathering.uses_flags = gathering.uses_flags || is_flag;
  return gathering;
}

/// The standard streams may be used by all threads at once.
bool is_left_out_of(const RunningHostFunction& function, std::uintptr_t address) {
  const auto in = [&](const std::ostream& stream) {
    return address - reinterpret_cast<std::uintptr_t>(&stream) < sizeof stream;
  };
  return address - function.own_stack.begin < function.own_stack.bytes ||
         address - function.gone_frame.begin < function.gone_frame.bytes || in(std::cout) ||
         in(std::cerr) || in(std::clog);
}

SyncObject& object_at(const void* address) {
  SyncObject& object = host_log().objects[address];
  if (object.id == 0) object.id = host_log().next_id++;
  any_objects = true;
  return object;
}

}  // namespace

void note_access(const Run& run, Mode mode, Stack stack, bool is_ordinary) {
  if (tracer() == nullptr) return;
  if (running_host_function != nullptr) {
    if (is_left_out_of(*running_host_function, run.begin)) return;
  } else if (is_ordinary && !is_write(mode) && reads_download(run.hull())) {
    is_ordinary = false;
  } else if (is_ordinary && !may_be_lent(run.hull())) {
    return;
  }
  Gathering& gathering = gathering_for(phase_of(mode));
  const auto [place, is_new] =
      gathering.places.try_emplace({stack, mode, is_ordinary}, gathering.groups.size());
  if (is_new) gathering.groups.push_back({stack, mode, is_ordinary, this_thread->clock});
  gathering.groups[place->second].bytes.add(run);
  if (phase_of(mode) == Phase::Plain) ++own_history().steps;
  run_order.any_look = run_order.any_look || (mode == Mode::Look && !is_ordinary);
}

void write_host_accesses() {
  HostLog& log = host_log();
  if (log.gathering.groups.empty()) return;
  Gathering gathering = std::exchange(log.gathering, {});
  for (Group& group : gathering.groups) {
    if (tracer() == nullptr) break;
    std::vector<Window> runs = group.bytes.take();
    const trace::Tick tick =
        gathering.tick + (gathering.uses_flags ? trace::index(phase_of(group.mode)) : 0);
    if (gathering.function != nullptr) {
      if (group.is_ordinary) std::for_each(runs.begin(), runs.end(), lend);
      const std::vector<trace::Access> described = describe(runs, group.mode, tick);
      std::vector<trace::Access>& all = gathering.function->accesses;
      all.insert(all.end(), described.begin(), described.end());
      continue;
    }
    trace::HostAction action{trace::HostActionKind::Access, gathering.thread, log.newest_call};
    action.time = group.first;
    action.tick = tick;
    if (group.is_ordinary) {
      offer(action, group.stack, group.mode, std::move(runs));
    } else {
      action.site = tracer()->site(group.stack);
      action.accesses = describe(runs, group.mode);
      record(action);
    }
  }
  // What follows must not seem to come before a later phase of this tick.
  if (gathering.uses_flags && run_order.is_held_by(gathering.actor)) run_order.begin(nullptr);
}

void note_call(trace::CallId call) {
  if (tracer() == nullptr) return;
  write_host_accesses();
  host_log().newest_call = call;
  ++own_history().steps;
}

void note_host_function_start() {
  if (tracer() != nullptr) own_history() = {host_log().next_id++, 1};
}

void note_release(const void* address) {
  if (!logs_synchronization()) return;
  const History& history = own_history();
  SyncObject& object = object_at(address);
  Acquaintance& known = object.acquaintances[history.id];
  if (std::exchange(known.steps_published, history.steps) == history.steps) return;
  if (known.releases_seen == object.releases++) known.releases_seen = object.releases;
  object.unwritten[history.id] = synchronization(trace::HostActionKind::Release, object);
}

void note_acquire(const void* address) {
  const auto found = host_log().objects.find(address);
  if (!logs_synchronization() || found == host_log().objects.end()) return;
  History& history = own_history();
  SyncObject& object = found->second;
  Acquaintance& known = object.acquaintances[history.id];
  if (std::exchange(known.releases_seen, object.releases) == object.releases) return;
  // The object needs no release to learn what came from itself.
  if (known.steps_published == history.steps++) known.steps_published = history.steps;
  for (const auto& [id, release] : std::exchange(object.unwritten, {})) record(release);
  record(synchronization(trace::HostActionKind::Acquire, object));
}

void forget_objects_in(Window bytes) {
  auto& objects = host_log().objects;
  objects.erase(objects.lower_bound(reinterpret_cast<const void*>(bytes.begin)),
                objects.lower_bound(reinterpret_cast<const void*>(bytes.begin + bytes.bytes)));
  any_objects = !objects.empty();
}

Window window_to_watch() { return tracer() != nullptr ? ordinary_memory_to_watch() : Window{}; }

}  // namespace streams::sim
