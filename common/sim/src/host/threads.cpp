/// @file
/// Replaces the C library's threads with scheduled ones, on a host with the profile's cores.
#include <pthread.h>
#include <sched.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <cstring>
#include <map>

#include "host/runtime_scope.hpp"
#include "system.hpp"
#include "tracing/host_log.hpp"

namespace streams::sim {
namespace {

/// The threads that the program has started and not yet joined.
std::map<pthread_t, const Thread*>& joinable_threads() {
  static auto* const threads = new std::map<pthread_t, const Thread*>;
  return *threads;
}

/// Runs the program's thread function, and passes its result on to `pthread_join`.
struct ProgramThread {
  void* (*function)(void*);
  void* argument;

  void* operator()() const {
    note_acquire(this_thread);
    leave_runtime();  // For good: destructors of thread_local objects are the program's too.
    return function(argument);
  }
};

void wait_until_finished(pthread_t handle) {
  const RuntimeScope scope;
  scheduler().catch_up();
  const auto entry = joinable_threads().extract(handle);
  if (entry.empty() || entry.mapped() == this_thread) return;
  const Thread* const thread = entry.mapped();
  if (!thread->finished) scheduler().park(thread, "another thread to end");
  note_acquire(thread);
}

}  // namespace

void link_replacement_threads() {}

}  // namespace streams::sim

namespace sim = streams::sim;

extern "C" {

int pthread_create(pthread_t* handle, const pthread_attr_t* attributes, void* (*function)(void*),
                   void* argument) noexcept {
  if (!sim::in_program())
    return STREAMS_SYSTEM(pthread_create)(handle, attributes, function, argument);
  const sim::RuntimeScope scope;
  sim::spend(sim::ticks(sim::machine().host.thread_start));
  sim::Scheduler& scheduler = sim::scheduler();
  const int error = scheduler.spawn(sim::Role::Program, scheduler.now() + sim::wake_delay(),
                                    sim::ProgramThread{function, argument}, handle, attributes);
  if (error != 0) return error;
  sim::joinable_threads()[*handle] = &scheduler.threads().back();
  sim::note_release(&scheduler.threads().back());
  return 0;
}

int pthread_join(pthread_t handle, void** result) {
  if (sim::in_program()) sim::wait_until_finished(handle);
  return STREAMS_SYSTEM(pthread_join)(handle, result);
}

// A thread that is waiting for its turn would unwind, and run the program's code, without it.
int pthread_cancel(pthread_t /*handle*/) {
  sim::fatal("the simulator does not support pthread_cancel");
}

int get_nprocs() noexcept {
  return sim::in_program() ? sim::machine().host.cores : STREAMS_SYSTEM(get_nprocs)();
}

long sysconf(int name) noexcept {
  const bool cores = name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF;
  return cores && sim::in_program() ? sim::machine().host.cores : STREAMS_SYSTEM(sysconf)(name);
}

int sched_getaffinity(pid_t process, size_t bytes, cpu_set_t* cores) noexcept {
  const int status = STREAMS_SYSTEM(sched_getaffinity)(process, bytes, cores);
  if (status != 0 || !sim::in_program()) return status;
  CPU_ZERO_S(bytes, cores);
  for (int core = 0; core < sim::machine().host.cores; ++core) CPU_SET_S(core, bytes, cores);
  return 0;
}

}  // extern "C"
