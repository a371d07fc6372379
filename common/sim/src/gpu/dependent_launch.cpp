/// @file
/// Tells the model of a kernel's trigger, and holds a kernel at its sync.
#include "gpu/dependent_launch.hpp"

#include <algorithm>

#include "host/scheduler.hpp"
#include "model/kernel_cost.hpp"

namespace streams::sim {
namespace {

thread_local DependentWave* this_wave = nullptr;

/// Keeps a milestone after the one before it, and the first after the wave's start.
constexpr Time least_step{1};

Time time_of_operations(std::uint64_t operations) {
  return ticks(model::thread_time(machine().kernel, static_cast<double>(operations)));
}

}  // namespace

DependentWave::DependentWave(Work& kernel, model::Wave& wave) : kernel_(kernel), wave_(wave) {
  this_wave = this;
}

DependentWave::~DependentWave() { this_wave = nullptr; }

void DependentWave::trigger(Time waited, std::uint64_t operations) {
  if (milestones_.triggers()) return;
  const Time elapsed = std::max(waited + time_of_operations(operations) - hidden_work_,
                                scheduler().now() - wave_.start);
  milestones_.trigger = std::max(elapsed - stall_, milestones_.sync + least_step);
  timing_model().has_triggered(wave_, milestones_);
}

Time DependentWave::await_primary(Time waited, std::uint64_t operations) {
  const Time work = time_of_operations(operations);
  milestones_.sync = std::max(waited + work, milestones_.trigger + least_step);
  if (kernel_.primary != nullptr) scheduler().park(static_cast<Work*>(kernel_.primary), nullptr);
  const Time primary_end = std::max(Time(), kernel_.primary_end - wave_.start);
  stall_ = std::max(Time(), primary_end - milestones_.sync);
  hidden_work_ = std::clamp(primary_end - waited, Time(), work);
  return primary_end;
}

void DependentWave::amend(model::WaveCost& cost) const {
  cost.milestones = milestones_;
  cost.wait -= stall_;
  cost.floor -= std::min(cost.floor, hidden_work_);
}

void kernel_triggers(std::chrono::nanoseconds waited, std::uint64_t operations) {
  this_wave->trigger(waited, operations);
}

std::chrono::nanoseconds kernel_awaits_primary(std::chrono::nanoseconds waited,
                                               std::uint64_t operations) {
  return this_wave->await_primary(waited, operations);
}

}  // namespace streams::sim
