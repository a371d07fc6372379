/// @file
/// The block scheduler of one device.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <vector>

#include "copy_engine.hpp"
#include "host_link.hpp"
#include "model/machine.hpp"

namespace streams::model {

/// Gives free places to the blocks of the most urgent, then the oldest, kernel.
class Multiprocessors {
 public:
  /// What it works with.
  struct Surroundings {
    const profile::Profile& profile;
    Agenda& agenda;
    Driver& driver;
    HostLink& link;
    CopyEngine& migration;
    std::function<void(Work&)> after_last_block;
  };

  explicit Multiprocessors(Surroundings surroundings) : around_(std::move(surroundings)) {}

  /// Queues a kernel.
  void start(Work& kernel);

  /// See Machine::has_run().
  void has_run(Wave& wave, const WaveCost& cost);

 private:
  struct RunningWave : Wave {
    std::uint64_t places = 0;
    double occupied_share = 1;
    Agenda::Ticket ticket = 0;  ///< Taken at its start, whenever the driver answers.
    WaveCost cost;
    Time duration{};
    Time stalled_since{};
    int parts_left = 0;  ///< Of its own time and its two directions of the link.
  };

  using Arrivals = std::multimap<std::uint64_t, Work*>;

  void admit(Arrivals& kernels);
  void start_waves();
  void run(RunningWave& wave);
  void use_link(RunningWave& wave);
  void after_faults(RunningWave& wave);
  void hold_places(RunningWave& wave);
  void end_part(RunningWave& wave);

  Surroundings around_;
  Arrivals arriving_;
  std::multimap<int, Work*> waiting_;  ///< With blocks left; by priority.
  std::uint64_t taken_ = 0;            ///< Places, in small fractions.
  int resident_kernels_ = 0;
  std::deque<RunningWave> waves_;
  std::vector<RunningWave*> unused_waves_;
};

}  // namespace streams::model
