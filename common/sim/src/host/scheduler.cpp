/// @file
/// Timers, and the passing of the turn from thread to thread.
#include "host/scheduler.hpp"

#include <pthread.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>

#include "host/deadlock.hpp"
#include "host/handler_stack.hpp"
#include "host/runtime_scope.hpp"
#include "system.hpp"
#include "tracing/host_log.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

struct ThreadStart {
  Thread* thread;
  std::function<void*()> function;
};

void wait_for_turn(Thread& thread) {
  while (STREAMS_SYSTEM(sem_wait)(&thread.turn) != 0 && errno == EINTR) {
  }
}

void give_turn(Thread& thread) { STREAMS_SYSTEM(sem_post)(&thread.turn); }

/// A thread retires in the destructor of this key, which runs after those of its `thread_local`
/// objects, and after `pthread_exit` too.
pthread_key_t retirement_key() {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    pthread_key_create(&created, [](void* /*thread*/) { scheduler().retire(); });
    return created;
  }();
  return key;
}

void* run_thread(void* argument) {
  auto* const raw_start = static_cast<ThreadStart*>(argument);
  runtime_depth = 1;
  wait_for_turn(*raw_start->thread);
  const std::unique_ptr<ThreadStart> start(raw_start);
  this_thread = start->thread;
  pthread_setspecific(retirement_key(), this_thread);
  const HandlerStack handler_stack;
  return start->function();
}

}  // namespace

// Each shared library that was built for the simulator calls this too, before the program does.
extern "C" [[gnu::constructor(101)]] void streams_sim_start() {
  static bool has_started = false;
  if (std::exchange(has_started, true)) return;
  link_replacement_threads();
  link_replacement_locks();
  link_replacement_clocks();
  link_replacement_free();
  link_replacement_exits();
  static_cast<void>(settings());
  scheduler().adopt_only_thread();
  pthread_atfork(nullptr, nullptr, [] { scheduler().adopt_only_thread(); });
}

Scheduler& scheduler() {
  static auto* const instance = new Scheduler;
  return *instance;
}

Window own_stack() {
  pthread_attr_t attributes;
  void* begin = nullptr;
  std::size_t bytes = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  pthread_attr_getstack(&attributes, &begin, &bytes);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<std::uintptr_t>(begin), bytes};
}

void Scheduler::adopt_only_thread() {
  agenda_.clear();
  timers_.clear();
  parked_.clear();
  for (Thread& thread : threads_) thread.finished = &thread != this_thread;
  if (this_thread != nullptr) return;
  running_ = this_thread = &add_thread(Role::Program);
  this_thread->handle = pthread_self();
  pthread_setspecific(retirement_key(), this_thread);
}

Thread& Scheduler::add_thread(Role role) {
  Thread& thread = threads_.emplace_back();
  thread.id = static_cast<trace::ThreadId>(threads_.size() - 1);
  thread.role = role;
  sem_init(&thread.turn, 0, 0);
  return thread;
}

int Scheduler::spawn(Role role, Time start, std::function<void*()> function, pthread_t* handle,
                     const pthread_attr_t* attributes) {
  Thread& thread = add_thread(role);
  auto* const argument = new ThreadStart{&thread, std::move(function)};
  const int error =
      STREAMS_SYSTEM(pthread_create)(&thread.handle, attributes, run_thread, argument);
  if (handle != nullptr) *handle = thread.handle;
  if (error != 0) {
    delete argument;
    threads_.pop_back();
    if (role != Role::Program) fatal("the operating system would not start another thread");
    return error;
  }
  if (role != Role::KernelRunner) progress().multithreaded = true;
  resume_at(thread, start);
  return 0;
}

bool Scheduler::is_later(const Timer& a, const Timer& b) {
  return a.time != b.time ? a.time > b.time : a.sequence > b.sequence;
}

void Scheduler::resume_at(Thread& thread, Time time) {
  timers_.push_back({std::max(time, now()), sequence_++, &thread, thread.sleeps});
  std::push_heap(timers_.begin(), timers_.end(), is_later);
}

Thread& Scheduler::run_timers() {
  while (!timers_.empty() || agenda_.next() != Time::max()) {
    if (timers_.empty() || agenda_.next() <= timers_.front().time) {
      agenda_.run_next();
      continue;
    }
    std::pop_heap(timers_.begin(), timers_.end(), is_later);
    const Timer timer = timers_.back();
    timers_.pop_back();
    Thread& thread = *timer.thread;
    if (timer.sleep != thread.sleeps || !may_resume(thread)) continue;
    agenda_.skip_to(timer.time);
    ++thread.sleeps;
    thread.clock = std::max(thread.clock, timer.time);
    running_ = &thread;
    return thread;
  }
  const auto waits = [](const Thread& each) {
    return !each.finished && each.waiting_for != nullptr;
  };
  if (std::any_of(threads_.begin(), threads_.end(), waits)) stop_in_deadlock();
  std::exit(0);  // The main thread left with pthread_exit, and the rest are done.
}

bool Scheduler::may_resume(const Thread& thread) {
  const Thread* const ending = progress().ending_thread;
  return ending == nullptr || &thread == ending || thread.role == Role::KernelRunner ||
         (thread.role == Role::Functions && thread.program_calls == 0);
}

bool Scheduler::has_only(bool (*polls)(const Thread&)) const {
  return agenda_.next() == Time::max() &&
         std::all_of(timers_.begin(), timers_.end(), [&](const Timer& timer) {
           return timer.sleep != timer.thread->sleeps || polls(*timer.thread);
         });
}

void Scheduler::suspend() {
  Thread& self = *this_thread;
  Thread& next = run_timers();
  if (&next == &self) return;
  give_turn(next);
  wait_for_turn(self);
}

void Scheduler::catch_up() {
  Thread& self = *this_thread;
  if (agenda_.next() > self.clock && (timers_.empty() || timers_.front().time > self.clock)) {
    return agenda_.skip_to(self.clock);
  }
  resume_at(self, self.clock);
  suspend();
}

void Scheduler::sleep_until(Time time) {
  this_thread->clock = std::max(this_thread->clock, time);
  catch_up();
}

bool Scheduler::park(const void* key, const char* waiting_for, std::optional<Time> deadline) {
  Thread& self = *this_thread;
  parked_[key].push_back(&self);
  self.parked_on = key;
  self.waiting_for = waiting_for;
  if (waiting_for != nullptr && !self.in_call && tracer() != nullptr) {
    self.waiting_at = stack_from(__builtin_return_address(0));
  }
  if (deadline) resume_at(self, *deadline);
  suspend();
  self.waiting_for = nullptr;
  self.waiting_at.reset();
  if (std::exchange(self.parked_on, nullptr) == nullptr) return true;
  std::vector<Thread*>& waiters = parked_[key];
  waiters.erase(std::find(waiters.begin(), waiters.end(), &self));
  if (waiters.empty()) parked_.erase(key);
  return false;
}

std::size_t Scheduler::unpark(const void* key, Time delay, std::size_t count) {
  const auto found = parked_.find(key);
  if (found == parked_.end()) return 0;
  std::vector<Thread*>& waiters = found->second;
  count = std::min(count, waiters.size());
  for (std::size_t i = 0; i < count; ++i) {
    Thread& thread = *waiters[i];
    thread.parked_on = nullptr;
    ++thread.sleeps;  // Cancels its deadline.
    resume_at(thread, now() + delay);
  }
  waiters.erase(waiters.begin(), waiters.begin() + static_cast<std::ptrdiff_t>(count));
  if (waiters.empty()) parked_.erase(found);
  return count;
}

void Scheduler::retire() {
  enter_runtime();
  catch_up();
  Thread& self = *this_thread;
  note_release(&self);
  if (any_objects) forget_objects_in(own_stack());
  self.finished = true;
  unpark(&self, ticks(machine().host.thread_wake));
  Thread& next = run_timers();
  this_thread = nullptr;
  give_turn(next);
}

}  // namespace streams::sim
