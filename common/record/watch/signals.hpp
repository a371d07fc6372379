/// @file
/// Shares SIGSEGV and SIGTRAP with the program. It sets and reads its own handlers as ever, and
/// gets every such signal that is not the watcher's; it only cannot block these two.
#pragma once

#include <dlfcn.h>

#include <csignal>

namespace streams::record::watch {

/// Looks at a signal first. @return whether it was the watcher's.
using SignalFilter = bool (*)(const siginfo_t& signal, ucontext_t& thread);

/// From now on, `filter` comes before the program's handler.
void filter_signal(int signal, SignalFilter filter);

/// Keeps all other signals from the thread for as long as it lives.
class NoSignals {
 public:
  NoSignals();
  ~NoSignals();
  NoSignals(const NoSignals&) = delete;
  NoSignals& operator=(const NoSignals&) = delete;

 private:
  sigset_t previous_{};
};

}  // namespace streams::record::watch

/// Marks a function that takes the place of the C library's.
#define STREAMS_STAND_IN extern "C" [[gnu::visibility("default")]]

/// The C library's own function of this name.
#define STREAMS_REAL(function)                                                \
  ([] {                                                                       \
    static auto* const real =                                                 \
        reinterpret_cast<decltype(&::function)>(dlsym(RTLD_NEXT, #function)); \
    return real;                                                              \
  }())
