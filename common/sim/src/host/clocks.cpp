/// @file
/// Replaces the C library's clocks and sleeps with simulated ones.
#include "host/clocks.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "host/runtime_scope.hpp"
#include "system.hpp"

namespace streams::sim {
namespace {

using std::chrono::seconds;

/// What the clocks read as the program starts. Fixed, so that `srand(time(0))` repeats too.
constexpr seconds monotonic_start{1};
constexpr seconds real_time_start{1'700'000'000};
/// Later deadlines mean "never"; this one leaves room to add to it.
constexpr seconds distant_future{4'000'000'000};

Time process_cpu_time() {
  Time total{};
  for (const Thread& thread : scheduler().threads()) total += thread.cpu_time;
  return total;
}

timespec to_timespec(Time time) {
  return {static_cast<time_t>(time / seconds(1)), static_cast<long>((time % seconds(1)).count())};
}

timeval to_timeval(Time time) {
  const timespec precise = to_timespec(time);
  return {precise.tv_sec, precise.tv_nsec / 1000};
}

bool is_valid_time(const timespec& time) {
  return time.tv_sec >= 0 && time.tv_nsec >= 0 && Time(time.tv_nsec) < seconds(1);
}

void sleep_for(Time duration) {
  const RuntimeScope scope;
  add_busy_time(ticks(machine().host.clock_read));
  scheduler().sleep_until(this_thread->clock + duration + ticks(machine().host.sleep_overshoot));
}

}  // namespace

void link_replacement_clocks() {}

std::optional<Time> read_clock(clockid_t clock) {
  if (!in_program()) return std::nullopt;
  const RuntimeScope scope;
  add_busy_time(ticks(machine().host.clock_read));
  this_thread->idle_polls = 0;  // A loop that reads a clock may give up.
  catch_up_if_far_ahead();
  switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_TAI:
      return real_time_start + this_thread->clock;
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_BOOTTIME:
      return monotonic_start + this_thread->clock;
    case CLOCK_PROCESS_CPUTIME_ID:
      return process_cpu_time();
    case CLOCK_THREAD_CPUTIME_ID:
      return this_thread->cpu_time;
    default:
      return std::nullopt;
  }
}

Time duration_of(const timespec& duration) {
  return std::clamp(seconds(duration.tv_sec), seconds(0), distant_future) + Time(duration.tv_nsec);
}

Time time_of(const timespec& reading) {
  // The two clocks start decades apart, so a reading tells which of them it is from.
  const Time value = duration_of(reading);
  return value - (value > real_time_start / 2 ? real_time_start : monotonic_start);
}

}  // namespace streams::sim

namespace sim = streams::sim;

extern "C" {

int clock_gettime(clockid_t clock, timespec* result) noexcept {
  const auto reading = sim::read_clock(clock);
  if (!reading) return STREAMS_SYSTEM(clock_gettime)(clock, result);
  *result = sim::to_timespec(*reading);
  return 0;
}

int gettimeofday(timeval* result, void* zone) noexcept {
  const auto reading = sim::read_clock(CLOCK_REALTIME);
  if (!reading) return STREAMS_SYSTEM(gettimeofday)(result, zone);
  *result = sim::to_timeval(*reading);
  if (zone != nullptr) *static_cast<struct timezone*>(zone) = {};
  return 0;
}

int timespec_get(timespec* result, int base) noexcept {
  return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, result) == 0 ? base : 0;
}

time_t time(time_t* result) noexcept {
  timespec reading{};
  clock_gettime(CLOCK_REALTIME, &reading);
  if (result != nullptr) *result = reading.tv_sec;
  return reading.tv_sec;
}

clock_t clock() noexcept {
  timespec reading{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &reading);
  return sim::duration_of(reading) / (sim::Time(std::chrono::seconds(1)) / CLOCKS_PER_SEC);
}

// One cycle a nanosecond.
unsigned long long streams_sim_read_cycles(unsigned* processor) {
  timespec reading{};
  clock_gettime(CLOCK_MONOTONIC, &reading);
  if (processor != nullptr) *processor = 0;
  return sim::duration_of(reading) / std::chrono::nanoseconds(1);
}

// These two are weak, because programs also use their names for variables.
[[gnu::weak]] int ftime(timeb* result) {
  timeval reading{};
  gettimeofday(&reading, nullptr);
  *result = {reading.tv_sec, static_cast<unsigned short>(reading.tv_usec / 1000), 0, 0};
  return 0;
}

[[gnu::weak]] clock_t times(tms* usage) noexcept {
  const clock_t real = STREAMS_SYSTEM(times)(usage);
  const auto elapsed = sim::read_clock(CLOCK_MONOTONIC);
  if (!elapsed) return real;
  const sim::Time tick = sim::Time(std::chrono::seconds(1)) / sysconf(_SC_CLK_TCK);
  if (usage != nullptr) {
    usage->tms_utime = sim::process_cpu_time() / tick;
    usage->tms_stime = 0;
  }
  return *elapsed / tick;
}

int getrusage(int who, rusage* usage) noexcept {
  const int status = STREAMS_SYSTEM(getrusage)(who, usage);
  if (status != 0 || who == RUSAGE_CHILDREN) return status;
  const clockid_t clock = who == RUSAGE_SELF ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_THREAD_CPUTIME_ID;
  if (const auto reading = sim::read_clock(clock)) {
    usage->ru_utime = sim::to_timeval(*reading);
    usage->ru_stime = {};
  }
  return 0;
}

int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* left) {
  if (!sim::in_program()) return STREAMS_SYSTEM(clock_nanosleep)(clock, flags, time, left);
  if (!sim::is_valid_time(*time)) return EINVAL;
  if ((flags & TIMER_ABSTIME) == 0) {
    sim::sleep_for(sim::duration_of(*time));
  } else {
    const sim::RuntimeScope scope;
    sim::scheduler().sleep_until(sim::time_of(*time));
  }
  return 0;
}

int nanosleep(const timespec* duration, timespec* left) {
  const int error = clock_nanosleep(CLOCK_MONOTONIC, 0, duration, left);
  if (error != 0) errno = error;
  return error == 0 ? 0 : -1;
}

int usleep(useconds_t microseconds) {
  const timespec duration = sim::to_timespec(std::chrono::microseconds(microseconds));
  return nanosleep(&duration, nullptr);
}

unsigned sleep(unsigned whole_seconds) {
  timespec duration{whole_seconds, 0};
  return nanosleep(&duration, &duration) == 0 ? 0 : duration.tv_sec;
}

int sched_yield() noexcept {
  if (!sim::in_program()) return STREAMS_SYSTEM(sched_yield)();
  const sim::RuntimeScope scope;
  sim::add_busy_time(sim::ticks(sim::machine().call.query));
  sim::catch_up_if_far_ahead();
  return 0;
}

}  // extern "C"
