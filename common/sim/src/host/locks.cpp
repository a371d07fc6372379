/// @file
/// Replaces the C library's ways to wait for another thread.
///
/// A thread that really blocked would keep the turn for ever. So each lock is only ever tried, and
/// a thread that fails parks in the scheduler until someone releases it.
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdarg>
#include <map>

#include "host/clocks.hpp"
#include "host/deadlock.hpp"
#include "host/runtime_scope.hpp"
#include "system.hpp"
#include "tracing/host_log.hpp"

namespace streams::sim {
namespace {

using Deadline = std::optional<Time>;
constexpr std::size_t everyone = SIZE_MAX;

/// Parks until `attempt` no longer returns EBUSY.
template <typename Attempt>
int acquire(const void* lock, const char* what, Deadline deadline, Attempt attempt) {
  const RuntimeScope scope;
  spend(ticks(machine().host.poll_time));
  int error = attempt();
  for (; error == EBUSY; error = attempt()) {
    if (deadline && *deadline <= scheduler().now()) return ETIMEDOUT;
    scheduler().park(lock, what, deadline);
  }
  if (error == 0) note_acquire(lock);
  this_thread->seen.forget();
  return error;
}

template <typename Unlock>
int release_lock(const void* lock, std::size_t threads_to_wake, Unlock unlock) {
  const RuntimeScope scope;
  scheduler().catch_up();
  note_release(lock);
  forget_holder(lock);
  const std::size_t woken = scheduler().unpark(lock, wake_delay(), threads_to_wake);
  // The system wakes them one by one, on the caller's time.
  if (woken > 1) add_busy_time(ticks(machine().host.thread_wake * (woken - 1)));
  return unlock();
}

/// Passes on the result of an attempt to take a lock.
int hold(const void* lock, int error) {
  if (error == 0) note_holder(lock);
  return error;
}

int lock_mutex(pthread_mutex_t* mutex, Deadline deadline) {
  return acquire(mutex, "a mutex", deadline,
                 [&] { return hold(mutex, STREAMS_SYSTEM(pthread_mutex_trylock)(mutex)); });
}

int unlock_mutex(pthread_mutex_t* mutex) {
  return release_lock(mutex, 1, [&] { return STREAMS_SYSTEM(pthread_mutex_unlock)(mutex); });
}

int wait_on(pthread_cond_t* condition, pthread_mutex_t* mutex, Deadline deadline) {
  const RuntimeScope scope;
  add_busy_time(ticks(machine().host.poll_time));
  if (const int error = unlock_mutex(mutex)) return error;
  const bool signalled = scheduler().park(condition, "a condition variable", deadline);
  if (signalled) note_acquire(condition);
  lock_mutex(mutex, std::nullopt);
  return signalled ? 0 : ETIMEDOUT;
}

int lock_shared(pthread_rwlock_t* lock, Deadline deadline) {
  return acquire(lock, "a read lock", deadline,
                 [&] { return hold(lock, STREAMS_SYSTEM(pthread_rwlock_tryrdlock)(lock)); });
}

int lock_exclusive(pthread_rwlock_t* lock, Deadline deadline) {
  return acquire(lock, "a write lock", deadline,
                 [&] { return hold(lock, STREAMS_SYSTEM(pthread_rwlock_trywrlock)(lock)); });
}

/// Turns a wait that was given no time into a "try".
int or_busy(int error) { return error == ETIMEDOUT ? EBUSY : error; }

int to_errno(int error) {
  if (error != 0) errno = error;
  return error == 0 ? 0 : -1;
}

int take(sem_t* semaphore, Deadline deadline) {
  return acquire(semaphore, "a semaphore", deadline,
                 [&] { return STREAMS_SYSTEM(sem_trywait)(semaphore) == 0 ? 0 : EBUSY; });
}

struct BarrierCount {
  unsigned needed = 0;
  unsigned arrived = 0;
};

BarrierCount& count_of(const pthread_barrier_t* barrier) {
  static auto* const counts = new std::map<const pthread_barrier_t*, BarrierCount>;
  return (*counts)[barrier];
}

/// The futex calls behind `std::future`, C++20's atomic waits and the guards of local statics.
long futex(const int* word, int command, int value, const timespec* timeout) {
  if (command == FUTEX_WAKE || command == FUTEX_WAKE_BITSET) {
    const RuntimeScope scope;
    scheduler().catch_up();
    note_release(word);
    return static_cast<long>(scheduler().unpark(word, wake_delay(), static_cast<unsigned>(value)));
  }
  const RuntimeScope scope;
  spend(ticks(machine().host.poll_time));
  if (*word != value) return to_errno(EAGAIN);
  Deadline deadline;
  if (timeout != nullptr) {
    deadline =
        command == FUTEX_WAIT ? scheduler().now() + duration_of(*timeout) : time_of(*timeout);
  }
  if (!scheduler().park(word, "a future, an atomic or a static's initialiser", deadline)) {
    return to_errno(ETIMEDOUT);
  }
  note_acquire(word);
  return 0;
}

/// Holds a `pthread_once_t` for as long as its function runs, which may end with an exception.
class OnceInProgress {
 public:
  static constexpr int running_bit = 1;  // As the C library sets it.

  explicit OnceInProgress(pthread_once_t* control) : control_(control) {
    acquire(control, "std::call_once", std::nullopt,
            [&] { return (*control & running_bit) != 0 ? EBUSY : 0; });
  }
  ~OnceInProgress() {
    release_lock(control_, everyone, [] { return 0; });
  }
  OnceInProgress(const OnceInProgress&) = delete;
  OnceInProgress& operator=(const OnceInProgress&) = delete;

 private:
  pthread_once_t* control_;
};

}  // namespace

void link_replacement_locks() {}

}  // namespace streams::sim

namespace sim = streams::sim;

/// Defines a replacement that is `simulated` in the program, and the C library's everywhere else.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments bring their own
#define STREAMS_REPLACE(name, parameters, arguments, simulated)              \
  extern "C" int name parameters {                                           \
    return sim::in_program() ? (simulated) : STREAMS_SYSTEM(name) arguments; \
  }

// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
STREAMS_REPLACE(pthread_mutex_lock, (pthread_mutex_t* m) noexcept, (m),
                sim::lock_mutex(m, std::nullopt))
STREAMS_REPLACE(pthread_mutex_trylock, (pthread_mutex_t* m) noexcept, (m),
                sim::or_busy(sim::lock_mutex(m, sim::Time())))
STREAMS_REPLACE(pthread_mutex_timedlock, (pthread_mutex_t* m, const timespec* t) noexcept, (m, t),
                sim::lock_mutex(m, sim::time_of(*t)))
STREAMS_REPLACE(pthread_mutex_clocklock,
                (pthread_mutex_t* m, clockid_t k, const timespec* t) noexcept, (m, k, t),
                sim::lock_mutex(m, sim::time_of(*t)))
STREAMS_REPLACE(pthread_mutex_unlock, (pthread_mutex_t* m) noexcept, (m), sim::unlock_mutex(m))

STREAMS_REPLACE(pthread_cond_wait, (pthread_cond_t* c, pthread_mutex_t* m), (c, m),
                sim::wait_on(c, m, std::nullopt))
STREAMS_REPLACE(pthread_cond_timedwait, (pthread_cond_t* c, pthread_mutex_t* m, const timespec* t),
                (c, m, t), sim::wait_on(c, m, sim::time_of(*t)))
STREAMS_REPLACE(pthread_cond_clockwait,
                (pthread_cond_t* c, pthread_mutex_t* m, clockid_t k, const timespec* t),
                (c, m, k, t), sim::wait_on(c, m, sim::time_of(*t)))
STREAMS_REPLACE(pthread_cond_signal, (pthread_cond_t* c) noexcept, (c),
                sim::release_lock(c, 1, [] { return 0; }))
STREAMS_REPLACE(pthread_cond_broadcast, (pthread_cond_t* c) noexcept, (c),
                sim::release_lock(c, sim::everyone, [] { return 0; }))

STREAMS_REPLACE(pthread_rwlock_rdlock, (pthread_rwlock_t* l) noexcept, (l),
                sim::lock_shared(l, std::nullopt))
STREAMS_REPLACE(pthread_rwlock_tryrdlock, (pthread_rwlock_t* l) noexcept, (l),
                sim::or_busy(sim::lock_shared(l, sim::Time())))
STREAMS_REPLACE(pthread_rwlock_timedrdlock, (pthread_rwlock_t* l, const timespec* t) noexcept,
                (l, t), sim::lock_shared(l, sim::time_of(*t)))
STREAMS_REPLACE(pthread_rwlock_clockrdlock,
                (pthread_rwlock_t* l, clockid_t k, const timespec* t) noexcept, (l, k, t),
                sim::lock_shared(l, sim::time_of(*t)))
STREAMS_REPLACE(pthread_rwlock_wrlock, (pthread_rwlock_t* l) noexcept, (l),
                sim::lock_exclusive(l, std::nullopt))
STREAMS_REPLACE(pthread_rwlock_trywrlock, (pthread_rwlock_t* l) noexcept, (l),
                sim::or_busy(sim::lock_exclusive(l, sim::Time())))
STREAMS_REPLACE(pthread_rwlock_timedwrlock, (pthread_rwlock_t* l, const timespec* t) noexcept,
                (l, t), sim::lock_exclusive(l, sim::time_of(*t)))
STREAMS_REPLACE(pthread_rwlock_clockwrlock,
                (pthread_rwlock_t* l, clockid_t k, const timespec* t) noexcept, (l, k, t),
                sim::lock_exclusive(l, sim::time_of(*t)))
STREAMS_REPLACE(pthread_rwlock_unlock, (pthread_rwlock_t* l) noexcept, (l),
                sim::release_lock(l, sim::everyone,
                             [&] { return STREAMS_SYSTEM(pthread_rwlock_unlock)(l); }))

STREAMS_REPLACE(pthread_spin_lock, (pthread_spinlock_t* l) noexcept, (l),
                sim::acquire(const_cast<int*>(l), "a spin lock", std::nullopt,
                             [&] { return pthread_spin_trylock(l); }))
STREAMS_REPLACE(pthread_spin_unlock, (pthread_spinlock_t* l) noexcept, (l),
                sim::release_lock(const_cast<int*>(l), 1,
                             [&] { return STREAMS_SYSTEM(pthread_spin_unlock)(l); }))

STREAMS_REPLACE(sem_wait, (sem_t* s), (s), sim::to_errno(sim::take(s, std::nullopt)))
STREAMS_REPLACE(sem_trywait, (sem_t* s) noexcept, (s),
                sim::to_errno(sim::take(s, sim::Time()) == 0 ? 0 : EAGAIN))
STREAMS_REPLACE(sem_timedwait, (sem_t* s, const timespec* t), (s, t),
                sim::to_errno(sim::take(s, sim::time_of(*t))))
STREAMS_REPLACE(sem_clockwait, (sem_t* s, clockid_t k, const timespec* t), (s, k, t),
                sim::to_errno(sim::take(s, sim::time_of(*t))))
STREAMS_REPLACE(sem_post, (sem_t* s) noexcept, (s),
                sim::release_lock(s, 1, [&] { return STREAMS_SYSTEM(sem_post)(s); }))
// clang-format on

extern "C" {

int pthread_barrier_init(pthread_barrier_t* barrier, const pthread_barrierattr_t* attributes,
                         unsigned count) noexcept {
  if (sim::in_program()) {
    const sim::RuntimeScope scope;
    sim::count_of(barrier) = {count, 0};
  }
  return STREAMS_SYSTEM(pthread_barrier_init)(barrier, attributes, count);
}

int pthread_barrier_wait(pthread_barrier_t* barrier) noexcept {
  if (!sim::in_program()) return STREAMS_SYSTEM(pthread_barrier_wait)(barrier);
  const sim::RuntimeScope scope;
  sim::scheduler().catch_up();
  sim::note_release(barrier);
  sim::BarrierCount& count = sim::count_of(barrier);
  const bool last = ++count.arrived == count.needed;
  if (last) {
    count.arrived = 0;
    sim::scheduler().unpark(barrier, sim::wake_delay());
  } else {
    sim::scheduler().park(barrier, "a barrier");
  }
  sim::note_acquire(barrier);
  return last ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}

int pthread_once(pthread_once_t* control, void (*function)()) {
  if (!sim::in_program()) return STREAMS_SYSTEM(pthread_once)(control, function);
  const sim::OnceInProgress guard(control);
  return STREAMS_SYSTEM(pthread_once)(control, function);
}

// Reading more arguments than were passed is what the C library's version does too.
[[gnu::no_sanitize_address]] long syscall(long number, ...) noexcept {
  std::array<long, 6> a{};
  va_list list;
  va_start(list, number);
  for (long& argument : a) argument = va_arg(list, long);
  va_end(list);
  const int command = static_cast<int>(a[1]) & FUTEX_CMD_MASK;
  const bool waits_or_wakes = command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET ||
                              command == FUTEX_WAKE || command == FUTEX_WAKE_BITSET;
  if (number == SYS_futex && waits_or_wakes && sim::in_program()) {
    return sim::futex(reinterpret_cast<const int*>(a[0]), command, static_cast<int>(a[2]),
                      reinterpret_cast<const timespec*>(a[3]));
  }
  return STREAMS_SYSTEM(syscall)(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}

}  // extern "C"
