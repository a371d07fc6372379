/// @file
/// Returning from main(), `_exit`, crashes and interrupts.
#include "hooks/endings.hpp"

#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "gpu/host_functions.hpp"
#include "host/handler_stack.hpp"
#include "host/runtime_scope.hpp"
#include "sim/launch.hpp"
#include "system.hpp"
#include "tracing/host_log.hpp"
#include "tracing/loans.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

pid_t traced_process = 0;  ///< A child from `vfork` shares the trace, and must leave it alone.
std::atomic<int> fatal_signal{0};
std::atomic<bool> is_saving{false};
std::atomic<int> milliseconds_left{0};

bool has_own_trace() { return tracer() != nullptr && getpid() == traced_process; }

/// Whether the calling thread has the turn, and none of the simulator's state is half changed.
bool may_save_now() {
  return this_thread != nullptr && this_thread == scheduler().running() && is_in_programs_code();
}

/// Lets the work that the program left behind run, so that the trace knows what it touches.
void run_remaining_work() {
  constexpr Time patience = std::chrono::minutes(20);
  progress().ending_thread = this_thread;
  stop_host_functions();
  const Time deadline = this_thread->clock + patience;
  for (Time step = std::chrono::microseconds(1);
       tracer() != nullptr && has_unfinished_work() && this_thread->clock < deadline; step *= 2) {
    tracer()->flush();
    scheduler().sleep_until(this_thread->clock + step);
  }
}

void end_trace(std::optional<trace::Gap> gap, bool may_run_work) {
  if (tracer() == nullptr) return finish_trace(gap);
  write_host_accesses();
  record_running_host_function();
  settle_loans();
  tracer()->write_open_calls();
  if (may_run_work) run_remaining_work();
  if (!gap && has_unfinished_work()) {
    gap = {trace::GapKind::UnknownAccesses, "the program ended while work was still pending"};
  }
  finish_trace(gap);
}

/// Runs after the program's static destructors, which may still call CUDA.
[[gnu::destructor(101)]] void end_simulation() {
  const bool was_in_program = in_program();
  enter_runtime();  // For good: what libraries do from here on must not set the model going again.
  end_trace(std::nullopt, was_in_program);
}

void end_at_once() {
  if (!has_own_trace()) return;
  if (may_save_now()) return end_simulation();
  tracer()->flush();
}

[[noreturn]] void die() {
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, fatal_signal);
  std::signal(fatal_signal, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(fatal_signal);
  std::abort();
}

/// This allocates, which a handler should not: the signal may have come within `malloc`. So what
/// is ready goes to the file first, and the timer ends an attempt that hangs.
[[noreturn]] void save_and_die() {
  is_saving = true;
  tracer()->flush();
  const bool may_run_work = may_save_now() && in_program();
  enter_runtime();
  const std::string reason =
      std::string("the program was ended by a signal (") + strsignal(fatal_signal) + ")";
  end_trace(trace::Gap{trace::GapKind::Interrupted, reason}, may_run_work);
  die();
}

/// Tries again each millisecond, on the thread that has the turn, until it can save the trace.
void on_timer(int signal, siginfo_t* origin, void* /*context*/) {
  const bool was_passed_on = origin->si_code == SI_TKILL;
  if (!was_passed_on && --milliseconds_left <= 0) die();
  if (is_saving) return;
  if (may_save_now()) save_and_die();
  const Thread* const running = scheduler().running();
  if (!was_passed_on && running != this_thread) pthread_kill(running->handle, signal);
}

void on_fatal_signal(int signal, siginfo_t* origin, void* /*context*/) {
  const bool is_own = origin->si_code > 0 ? origin->si_code != SI_KERNEL || signal == SIGSEGV
                                          : origin->si_pid == getpid();
  const bool is_crash = is_own && signal != SIGINT && signal != SIGTERM;
  if (fatal_signal != 0 && !is_crash) return;
  int none = 0;
  if (!fatal_signal.compare_exchange_strong(none, signal) || !has_own_trace()) die();
  // Whoever interrupts a program wants it to stop. After a crash, pending work may hold the cause.
  milliseconds_left = is_crash ? 20'000 : 2'000;
  struct sigaction action{};
  action.sa_sigaction = on_timer;
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART;
  sigaction(SIGALRM, &action, nullptr);
  const itimerval every_millisecond{{0, 1000}, {0, 1000}};
  setitimer(ITIMER_REAL, &every_millisecond, nullptr);
  if (is_crash || may_save_now()) save_and_die();
}

}  // namespace

void link_replacement_exits() {}

void save_trace_on_signals() {
  traced_process = getpid();
  [[gnu::used]] static const auto* const first_threads_room = new HandlerStack;
  std::at_quick_exit(end_at_once);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU, SIGABRT, SIGSEGV,
                           SIGBUS, SIGFPE, SIGILL}) {
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_sigaction = on_fatal_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

void fatal(const std::string& message) {
  ++runtime_depth;
  std::fflush(stdout);
  report(message);
  end_trace(
      trace::Gap{trace::GapKind::Interrupted, "the simulator stopped the program: " + message},
      false);
  std::_Exit(1);
}

}  // namespace streams::sim

extern "C" {

void _exit(int status) {
  streams::sim::end_at_once();
  for (;;) syscall(SYS_exit_group, status);
}

void _Exit(int status) noexcept { _exit(status); }

}  // extern "C"
