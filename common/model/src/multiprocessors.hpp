/// @file
/// The block scheduler of one device.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <vector>

#include "copy_engine.hpp"
#include "host_link.hpp"
#include "model/machine.hpp"

namespace streams::model {

/// Gives free places to the blocks of the most urgent, then the oldest, kernel. A partition
/// limits the places of its kernels, and keeps none from kernels that may use the whole device.
class Multiprocessors {
 public:
  /// What it works with.
  struct Surroundings {
    const profile::Profile& profile;
    Agenda& agenda;
    Driver& driver;
    HostLink& link;
    CopyEngine& migration;
    std::function<void(Work&)> at_trigger;
    std::function<void(Work&)> after_last_block;
  };

  explicit Multiprocessors(Surroundings surroundings) : around_(std::move(surroundings)) {}

  /// Queues a kernel.
  void start(Work& kernel);

  /// See Machine::has_run().
  void has_run(Wave& wave, const WaveCost& cost);

  /// See Machine::has_triggered().
  void has_triggered(Wave& wave, const Milestones& so_far);

  /// The kernel's primary has finished.
  void pass_sync(const Work& kernel);

 private:
  struct RunningWave : Wave {
    std::uint64_t places = 0;
    double occupied_share = 1;
    Agenda::Ticket ticket = 0;  ///< Taken at its start, whenever the driver answers.
    WaveCost cost;
    Time duration{};
    Time stalled_since{};
    int parts_left = 0;  ///< Of its own time and its two directions of the link.
    Agenda::Ticket trigger_ticket = 0;
    bool has_planned_trigger = false;
    bool is_at_sync = false;  ///< It has been answered, and waits for its kernel's primary.
    Time primary_end{};       ///< If that came after its start,
    double later_share = 1;   ///< and its share from then on.

    /// How long it waits at its sync.
    [[nodiscard]] Time stall() const {
      const Milestones& own = cost.milestones;
      return own.syncs() ? std::max(Time(), primary_end - (start + own.sync)) : Time();
    }
  };

  using Arrivals = std::multimap<std::uint64_t, Work*>;

  void admit(Arrivals& kernels);
  void start_waves();
  void start_wave(Work& kernel, std::uint64_t blocks, std::uint64_t places);
  [[nodiscard]] std::uint64_t places_of(Partition partition) const;
  [[nodiscard]] std::uint64_t free_places(Partition partition);
  [[nodiscard]] double share_of(const RunningWave& wave);
  void run(RunningWave& wave);
  void plan_trigger(RunningWave& wave);
  void trigger(Work& kernel) const { around_.at_trigger(kernel); }
  void plan_end(RunningWave& wave);
  void use_link(RunningWave& wave);
  void after_faults(RunningWave& wave);
  void hold_places(RunningWave& wave);
  void end_part(RunningWave& wave);

  Surroundings around_;
  Arrivals arriving_;
  std::multimap<int, Work*> waiting_;                ///< With blocks left; by priority.
  std::uint64_t taken_ = 0;                          ///< Places, in small fractions.
  std::map<std::uint16_t, std::uint64_t> taken_in_;  ///< The same by partition, but for 0.
  std::vector<RunningWave*> early_;  ///< Of kernels whose primaries have not finished.
  int resident_kernels_ = 0;
  std::deque<RunningWave> waves_;
  std::vector<RunningWave*> unused_waves_;
};

}  // namespace streams::model
