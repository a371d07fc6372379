/// @file
/// Makes the graders on one machine take turns on its GPU, whoever runs them.
#pragma once

#include <chrono>
#include <filesystem>

namespace streams::grade {

/// The file that `STREAMS_GPU_LOCK` names, or else one in /tmp: `TMPDIR` differs between users.
std::filesystem::path gpu_lock_path();

/// While one lives, no other does for the same file, in any thread or process. A process that dies
/// gives up its turn.
class GpuTurn {
 public:
  /// Waits for as long as the turn keeps changing hands.
  /// @throws support::Unavailable if one holder keeps it for longer than `patience`, or if the file
  /// cannot be locked.
  GpuTurn(const std::filesystem::path& lock_file, std::chrono::milliseconds patience);
  ~GpuTurn();
  GpuTurn(const GpuTurn&) = delete;
  GpuTurn& operator=(const GpuTurn&) = delete;

 private:
  int descriptor_;
};

}  // namespace streams::grade
