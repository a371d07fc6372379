/// @file
/// The flushing thread, the exit handler and the signal handler.
#include "flusher.hpp"

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <mutex>
#include <thread>

#include "activities.hpp"
#include "journal_writer.hpp"

namespace streams::record {
namespace {

constexpr long nanoseconds_per_second = 1'000'000'000;
constexpr long flush_period_ns = nanoseconds_per_second / 4;
constexpr long rescue_pause_ns = 1'000'000;
constexpr int rescue_pauses = 2000;

struct Flusher {
  pid_t process = 0;  ///< A forked child inherits the handlers, but neither the thread nor CUDA.
  std::mutex mutex;
  bool stopped = false;  ///< By the last flush: CUPTI may be gone after it.
  sem_t wake{};
  std::atomic<int> fatal_signal{0};
  std::atomic<bool> rescued{false};
};

Flusher flusher;

void last_flush(const NoticeEntry& why) {
  const std::lock_guard lock(flusher.mutex);
  if (flusher.stopped) return;
  flusher.stopped = true;
  flush_activities(Flush::Everything);
  append(why);
}

void sleep_unless_woken() {
  timespec deadline{};
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_nsec += flush_period_ns;
  deadline.tv_sec += deadline.tv_nsec / nanoseconds_per_second;
  deadline.tv_nsec %= nanoseconds_per_second;
  sem_timedwait(&flusher.wake, &deadline);
}

void keep_flushing() {
  for (grow_journal_ahead(); flusher.fatal_signal == 0; grow_journal_ahead()) {
    sleep_unless_woken();
    const std::lock_guard lock(flusher.mutex);
    if (!flusher.stopped) flush_activities(Flush::Finished);
  }
  last_flush({Notice::Signalled, static_cast<std::uint64_t>(flusher.fatal_signal)});
  flusher.rescued = true;
}

/// Flushing is not safe in a signal handler, so this asks the flushing thread. It gives up after
/// two seconds, in case the interrupted thread holds a lock of CUPTI's.
void on_fatal_signal(int signal) {
  if (getpid() == flusher.process) {
    flusher.fatal_signal = signal;
    sem_post(&flusher.wake);
    const timespec pause{0, rescue_pause_ns};
    for (int i = 0; i < rescue_pauses && !flusher.rescued; ++i) nanosleep(&pause, nullptr);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// A program that installed a handler later may put this one back, or call it: either way the
/// signal then does what it would have done without the recorder.
void catch_unhandled_signals() {
  for (const int signal :
       {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = on_fatal_signal;
    action.sa_flags = SA_ONSTACK;
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace

void start_flushing() {
  flusher.process = getpid();
  sem_init(&flusher.wake, 0, 0);
  std::atexit([] {
    if (getpid() == flusher.process) last_flush({Notice::Finished});
  });

  // The thread inherits a full mask, so that the program's signals never go to it.
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  std::thread(keep_flushing).detach();
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  catch_unhandled_signals();
}

}  // namespace streams::record
