/// @file
/// Starts and joins OpenMP teams.
#include "host/openmp_team.hpp"

#include <algorithm>
#include <deque>
#include <functional>
#include <utility>

#include "host/runtime_scope.hpp"
#include "support/text.hpp"
#include "tracing/host_log.hpp"

namespace streams::sim::openmp {
namespace {

constexpr std::uint64_t largest_team = 1024;

/// A thread that serves one number in all the teams that one other thread starts, so that its
/// per-thread stream and current device last from region to region.
struct TeamThread {
  std::function<void()> job;
};

thread_local Member* current_member = nullptr;

void* serve_teams(TeamThread& self) {
  while (true) {
    while (!self.job) scheduler().park(&self, nullptr);
    note_acquire(&self);
    std::exchange(self.job, nullptr)();
  }
}

TeamThread& team_thread(int number) {
  static auto* const all = new std::map<std::pair<trace::ThreadId, int>, TeamThread>;
  const auto [entry, is_new] = all->try_emplace({this_thread->id, number});
  TeamThread& thread = entry->second;
  if (is_new) {
    spend(ticks(machine().host.thread_start));
    scheduler().spawn(Role::Helper, scheduler().now(), [&thread] { return serve_teams(thread); });
  }
  return thread;
}

void run_member(Member place, void (*body)(void*), void* data) {
  Member* const outer = std::exchange(current_member, &place);
  {
    const ProgramScope program;
    body(data);
  }
  current_member = outer;
}

}  // namespace

Member& member() {
  static thread_local Team alone;
  static thread_local Member outside{&alone};
  return current_member != nullptr ? *current_member : outside;
}

int& default_team_size() {
  static thread_local int size = [] {
    const RuntimeScope scope;
    const std::string sizes = environment("OMP_NUM_THREADS").value_or("");
    const std::uint64_t first = support::whole_number(sizes.substr(0, sizes.find(','))).value_or(0);
    return first > 0 ? static_cast<int>(std::min(first, largest_team)) : machine().host.cores;
  }();
  return size;
}

void run_team(void (*body)(void*), void* data, int size, std::optional<SharedLoop> loop) {
  const RuntimeScope scope;
  scheduler().catch_up();
  const bool nested = member().in_parallel;
  Team team;
  team.size = nested ? 1 : size > 0 ? size : default_team_size();
  if (loop) team.loops[1] = *loop;
  Member place{&team, 0, nested || team.size > 1, 0, team.loops.size()};

  int running = team.size - 1;
  for (place.number = 1; place.number < team.size; ++place.number) {
    TeamThread& thread = team_thread(place.number);
    thread.job = [=, &running] {
      run_member(place, body, data);
      scheduler().catch_up();
      note_release(&running);
      if (--running == 0) scheduler().unpark(&running, wake_delay());
    };
    note_release(&thread);
    scheduler().unpark(&thread, wake_delay());
  }
  place.number = 0;
  run_member(place, body, data);
  scheduler().catch_up();
  if (running > 0) scheduler().park(&running, "the end of an OpenMP region");
  note_acquire(&running);
}

void barrier() {
  const RuntimeScope scope;
  scheduler().catch_up();
  Team& team = *member().team;
  note_release(&team);
  if (++team.at_barrier == team.size) {
    team.at_barrier = 0;
    scheduler().unpark(&team, wake_delay());
  } else {
    scheduler().park(&team, "an OpenMP barrier");
  }
  note_acquire(&team);
}

}  // namespace streams::sim::openmp
