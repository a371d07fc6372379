/// @file
/// One run of one variant: prepare, time, look for unfinished work, verify.
#pragma once

#include <optional>
#include <string>

#include "lab/host_time.hpp"
#include "lab/status.hpp"
#include "lab/text.hpp"
#include "lab/variant.hpp"

namespace lab::detail {

/// All that measuring needs from CUDA, so that the rest can be tested without it.
class Gpu {
 public:
  Gpu() = default;
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  Gpu(Gpu&&) = delete;
  Gpu& operator=(Gpu&&) = delete;
  virtual ~Gpu() = default;

  /// Opens a named range for profilers.
  virtual void begin_range(const std::string& name) = 0;
  /// Closes it.
  virtual void end_range() = 0;
  /// Whether work is in flight. Never waits.
  virtual bool busy() = 0;
  /// Waits for all work.
  virtual void drain() = 0;
  /// Whether compute-sanitizer is attached, and a Gate has timed out since the last call.
  virtual bool stalled_by_sanitizer() = 0;
};

/// The result of one run.
struct Trial {
  Milliseconds time{};        ///< The host's time for the body, or the body's own reading.
  bool showed_fault = false;  ///< Whether the fault that its role expects appeared.
};

/// The first mismatch that any of the variant's checks finds.
inline Mismatch verify(const VariantState& variant) {
  for (const Check& check : variant.checks) {
    if (!check.verify) continue;
    if (Mismatch mismatch = check.verify()) return mismatch;
  }
  return std::nullopt;
}

/// Runs `variant` once. Throws Stop if it shows a fault that its role does not expect.
inline Trial run_trial(const VariantState& variant, Gpu& gpu, bool warm_up) {
  const std::string& name = variant.result.name;
  const Role role = variant.result.role;
  for (const Check& check : variant.checks) {
    if (check.prepare) check.prepare();
  }
  gpu.drain();

  gpu.begin_range(warm_up ? "warm-up: " + name : name);
  const Stopwatch stopwatch;
  const std::optional<Milliseconds> reading = variant.body();
  const Milliseconds time = reading.value_or(stopwatch.elapsed());
  gpu.end_range();

  // No sync of ours comes before the verdict: it would hide one that the variant forgot.
  const bool in_flight = gpu.busy();
  if (role == Role::expected_in_flight) {
    gpu.drain();
  } else if (in_flight && role != Role::expected_wrong) {
    throw Stop(Status::error, in_quotes(name) + " returned with work in flight: a sync is missing");
  }
  const Mismatch mismatch = verify(variant);
  gpu.drain();
  if (role == Role::expected_wrong) return {time, mismatch.has_value()};
  if (mismatch) throw Stop(Status::error, in_quotes(name) + " gave a wrong result: " + *mismatch);
  return {time, in_flight};
}

}  // namespace lab::detail
