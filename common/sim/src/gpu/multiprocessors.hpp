/// @file
/// The block scheduler of one device.
#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "gpu/work.hpp"

namespace streams::sim {

/// Gives free places to the blocks of the most urgent, then the oldest, kernel. Blocks that start
/// together are a wave: they really run then, and keep their places until the last has ended.
class Multiprocessors {
 public:
  /// Queues a KernelTask, and finishes it once all its blocks have run.
  void start(const WorkPtr& work);

 private:
  struct RunningKernel;
  struct Wave;
  using WavePtr = std::shared_ptr<Wave>;

  void start_waves();
  void run(const WavePtr& wave);
  void move_faulted_pages(const WavePtr& wave, std::uint64_t bytes);
  void hold_places(const WavePtr& wave);
  void end_part(const WavePtr& wave);
  static void end_kernel(RunningKernel& kernel);

  std::multimap<int, std::shared_ptr<RunningKernel>> waiting_;  ///< With blocks left; by priority.
  std::uint64_t taken_ = 0;                                     ///< Places, in small fractions.
  int resident_kernels_ = 0;
};

}  // namespace streams::sim
