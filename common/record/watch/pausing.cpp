/// @file
/// Counts the streak, and switches the patches while no kernel runs.
#include "pausing.hpp"

#include <chrono>
#include <thread>
#include <utility>

#include "cuda_calls.hpp"
#include "kernels.hpp"
#include "modules.hpp"

namespace streams::record::watch {
namespace {

struct Streak {
  std::mutex mutex;
  CUstream stream = nullptr;
  std::uint64_t length = 0;
  std::uint64_t enough = 1000;  ///< It grows with each pause that had to end: switching is slow.
  bool may_pause = true;
  bool is_paused = false;
};

/// If the stream's work waits for the host, the patches stay out, and the trace says so.
bool drains(CUstream stream) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 30s;
  while (STREAMS_TRY(cuStreamQuery, stream) == CUDA_ERROR_NOT_READY) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(100us);
  }
  return true;
}

void end(Streak& streak) {
  streak.length = 0;
  if (!std::exchange(streak.is_paused, false)) return;
  streak.enough *= 8;
  if (drains(streak.stream)) switch_patches(true);
}

}  // namespace

void extend_streak(CUstream stream) {
  auto& streak = immortal<Streak>();
  const std::lock_guard lock(streak.mutex);
  if (stream != streak.stream || stream == CU_STREAM_PER_THREAD || prepared_contexts() > 1)
    end(streak);
  streak.stream = stream;
  if (++streak.length != streak.enough + 1 || !streak.may_pause) return;
  streak.is_paused = flush_kernels();
  if (streak.is_paused) switch_patches(false);
}

void end_streak(bool for_good) {
  auto& streak = immortal<Streak>();
  const std::lock_guard lock(streak.mutex);
  end(streak);
  if (for_good) streak.may_pause = false;
}

void note_other_work(CUstream stream, bool is_its_last) {
  auto& streak = immortal<Streak>();
  const std::lock_guard lock(streak.mutex);
  if ((stream == streak.stream) == is_its_last) end(streak);
}

}  // namespace streams::record::watch
