/// @file
/// What the environment asks of a simulated run, and how the simulator speaks to the user.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "model/wave_cost.hpp"
#include "profile/profile.hpp"

namespace streams::sim {

using model::ticks;
using model::Time;  ///< Simulated, and counted from the start of the program.

/// Read once, when the program starts.
struct Settings {
  profile::Profile profile;               ///< `STREAMSCOPE_DEVICE`.
  std::uint64_t seed = 0;                 ///< `STREAMSCOPE_SEED`.
  std::optional<std::string> trace_path;  ///< `STREAMSCOPE_TRACE`.
  bool runs_batches = true;               ///< Unless `STREAMSCOPE_BATCHES` is 0.
};

/// This run's settings. Ends the program with status 2 if they are faulty.
[[nodiscard]] const Settings& settings();

/// The machine that is simulated.
[[nodiscard]] inline const profile::Profile& machine() { return settings().profile; }

/// An environment variable, unless it is unset.
[[nodiscard]] std::optional<std::string> environment(const char* name);

/// A delay that changes which legal order a run takes. Always zero with seed 0.
[[nodiscard]] Time seeded_delay();

/// Tells the user something in one line, on stderr.
void report(const std::string& message);

/// Reports a fault that the program cannot survive, saves the trace, and ends it with status 1.
[[noreturn]] void fatal(const std::string& message);

/// An address as messages show it.
[[nodiscard]] std::string hex(std::uintptr_t address);

}  // namespace streams::sim
