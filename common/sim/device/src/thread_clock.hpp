/// @file
/// A device thread's own clock, and how a loop that waits skips ahead on it.
///
/// Nothing tells how long a loop means to wait. So once it has gone round for a while, reading a
/// clock or a value that has not changed, each round lasts at least 1/256 of the wait so far. A
/// wait of any length then takes a few thousand rounds, and overshoots by at most 0.4%.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>

#include "sim/generated.h"

namespace streams::sim::executor {

/// What a thread has done since the last round of an open loop began.
struct WaitSigns {
  bool read_clock = false;
  bool saw_same_value = false;
  bool saw_new_value = false;
  bool polled_host = false;

  [[nodiscard]] bool is_waiting() const { return read_clock || (saw_same_value && !saw_new_value); }
};

/// Times are from the start of the thread's block.
struct ThreadClock {
  std::chrono::nanoseconds waited{};
  std::chrono::nanoseconds last_read{};  ///< `waited`, when a clock was last read.
  std::chrono::nanoseconds skip_to{};    ///< The least that `waited` is when one is next read.
  std::chrono::nanoseconds owed{};       ///< For the last poll; added before the next.
  const OpenLoop* loop = nullptr;        ///< Whose round began last.
  WaitSigns signs;
  std::uint16_t waits = 0;
  std::uint8_t polls = 0;
  /// Hashes of the latest volatile and atomic loads, each of its address and its value.
  std::array<std::uint32_t, 4> polled{};
  std::uint64_t operations = 0;  ///< Each also moves the clock's reading on by a cycle.

  void restart() { *this = {}; }
};

/// Threads mostly wait as long as those before them, so in a large grid they skip to just before
/// where the last one stopped.
struct WaitHints {
  struct Hint {
    const void* loop = nullptr;             ///< The address of its code.
    std::chrono::nanoseconds unfinished{};  ///< A reading after which the loop still went on.
    bool is_doubtful = false;               ///< A thread took it, and has not gone on since.
  };

  std::uint64_t rounds = 0;     ///< Of all waits so far.
  std::array<Hint, 8> hints{};  ///< For each thread's first waits, in order.
};

}  // namespace streams::sim::executor
