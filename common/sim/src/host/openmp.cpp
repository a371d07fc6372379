/// @file
/// The entry points that GCC's OpenMP directives call. One that is missing here is a link error
/// that names it.
#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

#include "host/clocks.hpp"
#include "host/openmp_team.hpp"
#include "host/runtime_scope.hpp"
#include "tracing/host_log.hpp"

namespace streams::sim::openmp {
namespace {

template <typename Index>
SharedLoop make_loop(bool upwards, Index start, Index end, Index step, Index chunk, bool guided) {
  SharedLoop loop{static_cast<std::uint64_t>(start), static_cast<std::uint64_t>(end),
                  static_cast<std::uint64_t>(step)};
  if (upwards && start < end) loop.iterations_left = (loop.end - loop.next - 1) / loop.step + 1;
  if (!upwards && start > end)
    loop.iterations_left = (loop.next - loop.end - 1) / (0 - loop.step) + 1;
  loop.chunk = std::max<Index>(chunk, 1);
  loop.guided = guided;
  return loop;
}

void enter_loop(const SharedLoop& loop) {
  const RuntimeScope scope;
  member().team->loops.try_emplace(++member().loops_seen, loop);
}

void leave_loop() {
  const RuntimeScope scope;
  Team& team = *member().team;
  if (++team.loops.at(member().loops_seen).members_done == team.size) {
    team.loops.erase(member().loops_seen);
  }
}

template <typename Index>
bool next_chunk(Index* first, Index* last) {
  const RuntimeScope scope;
  spend(ticks(machine().host.poll_time));
  Team& team = *member().team;
  SharedLoop& loop = team.loops.at(member().loops_seen);
  const std::uint64_t wanted =
      std::max(loop.chunk, loop.guided ? loop.iterations_left / team.size : 0);
  const std::uint64_t taken = std::min(wanted, loop.iterations_left);
  *first = static_cast<Index>(loop.next);
  loop.next += taken * loop.step;
  loop.iterations_left -= taken;
  *last = static_cast<Index>(loop.iterations_left == 0 ? loop.end : loop.next);
  return taken > 0;
}

template <typename Index>
bool start_loop(const SharedLoop& loop, Index* first, Index* last) {
  enter_loop(loop);
  return next_chunk(first, last);
}

SharedLoop sections(unsigned count) { return make_loop<long>(true, 1, count + 1L, 1, 1, false); }

/// A lock is any word that is zero while it is free: `omp_lock_t`, or a critical section's name.
bool take_lock(void* lock, bool wait) {
  const RuntimeScope scope;
  spend(ticks(machine().host.poll_time));
  int& held = *static_cast<int*>(lock);
  while (held != 0) {
    if (!wait) return false;
    scheduler().park(lock, "an OpenMP lock");
  }
  held = 1;
  note_acquire(lock);
  return true;
}

void free_lock(void* lock) {
  const RuntimeScope scope;
  scheduler().catch_up();
  note_release(lock);
  *static_cast<int*>(lock) = 0;
  scheduler().unpark(lock, wake_delay(), 1);
}

int unnamed_critical_section = 0;
int atomic_section = 0;

}  // namespace

using Body = void (*)(void*);
using Wide = unsigned long long;

/// Defines the entry points of one schedule.
#define STREAMS_OPENMP_SCHEDULE(name, guided)                                                   \
  bool GOMP_loop_##name##_start(long start, long end, long step, long chunk, long* first,       \
                                long* last) {                                                   \
    return start_loop(make_loop(step > 0, start, end, step, chunk, guided), first, last);       \
  }                                                                                             \
  bool GOMP_loop_##name##_next(long* first, long* last) { return next_chunk(first, last); }     \
  bool GOMP_loop_ull_##name##_start(bool upwards, Wide start, Wide end, Wide step, Wide chunk,  \
                                    Wide* first, Wide* last) {                                  \
    return start_loop(make_loop(upwards, start, end, step, chunk, guided), first, last);        \
  }                                                                                             \
  bool GOMP_loop_ull_##name##_next(Wide* first, Wide* last) { return next_chunk(first, last); } \
  void GOMP_parallel_loop_##name(Body body, void* data, unsigned threads, long start, long end, \
                                 long step, long chunk, unsigned /*flags*/) {                   \
    run_team(body, data, threads, make_loop(step > 0, start, end, step, chunk, guided));        \
  }

extern "C" {

STREAMS_OPENMP_SCHEDULE(dynamic, false)
STREAMS_OPENMP_SCHEDULE(nonmonotonic_dynamic, false)
STREAMS_OPENMP_SCHEDULE(guided, true)
STREAMS_OPENMP_SCHEDULE(nonmonotonic_guided, true)

void GOMP_parallel(Body body, void* data, unsigned threads, unsigned /*flags*/) {
  run_team(body, data, threads);
}
void GOMP_barrier() { barrier(); }
void GOMP_loop_end_nowait() { leave_loop(); }
void GOMP_loop_end() {
  leave_loop();
  barrier();
}

unsigned GOMP_sections_next() {
  unsigned first = 0;
  unsigned last = 0;
  return next_chunk(&first, &last) ? first : 0;
}
unsigned GOMP_sections_start(unsigned count) {
  enter_loop(sections(count));
  return GOMP_sections_next();
}
void GOMP_parallel_sections(Body body, void* data, unsigned threads, unsigned count,
                            unsigned /*flags*/) {
  run_team(body, data, threads, sections(count));
}
void GOMP_sections_end() { GOMP_loop_end(); }
void GOMP_sections_end_nowait() { leave_loop(); }

bool GOMP_single_start() {
  Member& self = member();
  if (++self.singles_seen <= self.team->singles_claimed) return false;
  ++self.team->singles_claimed;
  return true;
}

void GOMP_critical_start() { take_lock(&unnamed_critical_section, true); }
void GOMP_critical_end() { free_lock(&unnamed_critical_section); }
void GOMP_critical_name_start(void** name) { take_lock(static_cast<void*>(name), true); }
void GOMP_critical_name_end(void** name) { free_lock(static_cast<void*>(name)); }
void GOMP_atomic_start() { take_lock(&atomic_section, true); }
void GOMP_atomic_end() { free_lock(&atomic_section); }

// A task runs at once on the thread that makes it, which OpenMP allows; so none is ever pending.
void GOMP_task(Body body, void* data, void (*copy)(void*, void*), long bytes, long alignment, ...) {
  if (copy == nullptr) return body(data);
  std::vector<std::byte> buffer(bytes + alignment);
  void* arguments = buffer.data();
  std::size_t space = buffer.size();
  std::align(alignment, bytes, arguments, space);
  copy(arguments, data);
  body(arguments);
}
void GOMP_taskwait() {}
void GOMP_taskgroup_start() {}
void GOMP_taskgroup_end() {}

int omp_get_thread_num() { return member().number; }
int omp_get_num_threads() { return member().team->size; }
int omp_get_max_threads() { return default_team_size(); }
void omp_set_num_threads(int threads) { default_team_size() = std::max(threads, 1); }
int omp_get_num_procs() { return machine().host.cores; }
int omp_in_parallel() { return member().in_parallel ? 1 : 0; }
// Teams never shrink by themselves, which OpenMP allows whatever is asked for.
void omp_set_dynamic(int /*wanted*/) {}
int omp_get_dynamic() { return 0; }

void omp_init_lock(void* lock) { *static_cast<int*>(lock) = 0; }
void omp_destroy_lock(void* /*lock*/) {}
void omp_set_lock(void* lock) { take_lock(lock, true); }
void omp_unset_lock(void* lock) { free_lock(lock); }
int omp_test_lock(void* lock) { return take_lock(lock, false) ? 1 : 0; }

double omp_get_wtick() { return std::chrono::duration<double>(Time(1)).count(); }
double omp_get_wtime() {
  return std::chrono::duration<double>(read_clock(CLOCK_MONOTONIC).value_or(Time())).count();
}

}  // extern "C"

}  // namespace streams::sim::openmp
