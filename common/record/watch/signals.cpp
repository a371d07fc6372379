/// @file
/// Stands in for the C library's functions that set handlers and masks.
#include "signals.hpp"

#include <pthread.h>

#include <atomic>
#include <cerrno>

namespace streams::record::watch {
namespace {

struct SharedSignal {
  std::atomic<SignalFilter> filter{nullptr};
  struct sigaction programs{};
};

SharedSignal fault_signal;
SharedSignal trap_signal;

SharedSignal* shared(int signal) {
  if (signal == SIGSEGV) return &fault_signal;
  return signal == SIGTRAP ? &trap_signal : nullptr;
}

/// A fault whose signal is blocked ends the process.
sigset_t without_ours(sigset_t mask) {
  sigdelset(&mask, SIGSEGV);
  sigdelset(&mask, SIGTRAP);
  return mask;
}

sigset_t all_others() {
  sigset_t all;
  sigfillset(&all);
  return without_ours(all);
}

void pass_on(int signal, siginfo_t* info, ucontext_t* thread) {
  const struct sigaction action = shared(signal)->programs;
  const bool was_sent = info->si_code <= 0;
  if (action.sa_handler == SIG_IGN && was_sent) return;
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
    const struct sigaction by_default{};
    STREAMS_REAL(sigaction)(signal, &by_default, nullptr);
    if (was_sent || signal == SIGTRAP) raise(signal);  // A fault happens again by itself.
    return;
  }
  if ((action.sa_flags & SA_RESETHAND) != 0) shared(signal)->programs = {};
  sigset_t mask;
  sigemptyset(&mask);
  sigorset(&mask, &thread->uc_sigmask, &action.sa_mask);
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
  if ((action.sa_flags & SA_SIGINFO) != 0) return action.sa_sigaction(signal, info, thread);
  action.sa_handler(signal);
}

void on_signal(int signal, siginfo_t* info, void* context) {
  auto* const thread = static_cast<ucontext_t*>(context);
  const int error = errno;
  const bool was_ours = shared(signal)->filter.load()(*info, *thread);
  errno = error;
  if (!was_ours) pass_on(signal, info, thread);
}

/// It runs on the program's alternate stack if the program's own handler would.
int install(int signal) {
  struct sigaction ours{};
  ours.sa_sigaction = on_signal;
  ours.sa_mask = all_others();
  ours.sa_flags =
      SA_SIGINFO | SA_NODEFER | (shared(signal)->programs.sa_flags & (SA_ONSTACK | SA_RESTART));
  return STREAMS_REAL(sigaction)(signal, &ours, nullptr);
}

int set_action(int signal, const struct sigaction* action, struct sigaction* previous) {
  struct sigaction wanted{};
  if (action != nullptr) {
    wanted = *action;
    wanted.sa_mask = without_ours(wanted.sa_mask);
  }
  SharedSignal* const ours = shared(signal);
  if (ours == nullptr || ours->filter == nullptr)
    return STREAMS_REAL(sigaction)(signal, action != nullptr ? &wanted : nullptr, previous);
  if (previous != nullptr) *previous = ours->programs;
  if (action == nullptr) return 0;
  ours->programs = wanted;
  return install(signal);
}

template <typename SetMask>
int set_mask(SetMask real, int how, const sigset_t* mask, sigset_t* previous) {
  if (mask == nullptr || how == SIG_UNBLOCK) return real(how, mask, previous);
  const sigset_t allowed = without_ours(*mask);
  return real(how, &allowed, previous);
}

}  // namespace

void filter_signal(int signal, SignalFilter filter) {
  STREAMS_REAL(sigaction)(signal, nullptr, &shared(signal)->programs);
  shared(signal)->filter = filter;
  install(signal);
}

NoSignals::NoSignals() {
  const sigset_t others = all_others();
  pthread_sigmask(SIG_BLOCK, &others, &previous_);
}

NoSignals::~NoSignals() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

}  // namespace streams::record::watch

STREAMS_STAND_IN int sigaction(int signal, const struct sigaction* action,
                               struct sigaction* previous) noexcept {
  return streams::record::watch::set_action(signal, action, previous);
}

STREAMS_STAND_IN sighandler_t signal(int signal, sighandler_t handler) noexcept {
  if (streams::record::watch::shared(signal) == nullptr)
    return STREAMS_REAL(signal)(signal, handler);
  struct sigaction action{};
  struct sigaction previous{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  return sigaction(signal, &action, &previous) == 0 ? previous.sa_handler : SIG_ERR;
}

STREAMS_STAND_IN int pthread_sigmask(int how, const sigset_t* mask, sigset_t* previous) noexcept {
  return streams::record::watch::set_mask(STREAMS_REAL(pthread_sigmask), how, mask, previous);
}

STREAMS_STAND_IN int sigprocmask(int how, const sigset_t* mask, sigset_t* previous) noexcept {
  return streams::record::watch::set_mask(STREAMS_REAL(sigprocmask), how, mask, previous);
}
