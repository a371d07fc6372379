/// @file
/// Where a running wave stands in a programmatic dependent launch.
#pragma once

#include "gpu/work.hpp"

namespace streams::sim {

/// Takes kernel_triggers() and kernel_awaits_primary() for the calling thread's wave, while it
/// lives. The first device thread to make each call stands for them all.
class DependentWave {
 public:
  DependentWave(Work& kernel, model::Wave& wave);
  ~DependentWave();
  DependentWave(const DependentWave&) = delete;
  DependentWave& operator=(const DependentWave&) = delete;

  /// See kernel_triggers().
  void trigger(Time waited, std::uint64_t operations);

  /// See kernel_awaits_primary().
  [[nodiscard]] Time await_primary(Time waited, std::uint64_t operations);

  /// Adds the milestones to a cost, and takes out the wait for the primary: the model adds that.
  void amend(model::WaveCost& cost) const;

 private:
  Work& kernel_;
  model::Wave& wave_;
  model::Milestones milestones_;
  Time stall_{};
  Time hidden_work_{};  ///< Done before the sync, while the primary still ran.
};

}  // namespace streams::sim
