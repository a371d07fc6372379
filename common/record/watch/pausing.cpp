/// @file
/// Counts the streak, and switches the patches while no kernel runs.
#include "pausing.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "cuda_calls.hpp"
#include "host_memory.hpp"
#include "kernels.hpp"
#include "modules.hpp"

namespace streams::record::watch {
namespace {

struct Streak {
  std::mutex mutex;
  CUstream stream = nullptr;
  std::uint64_t length = 0;
  std::uint64_t enough = 1000;  ///< It grows with each pause that had to end: switching is slow.
  std::vector<Stretch> blocks;  ///< Of the host, that its kernels have had in reach.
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
  streak.blocks.clear();
  if (!std::exchange(streak.is_paused, false)) return;
  streak.enough *= 8;
  if (drains(streak.stream)) switch_patches(true);
}

}  // namespace

void extend_streak(CUstream stream, const std::vector<Stretch>& blocks) {
  auto& streak = immortal<Streak>();
  const std::lock_guard lock(streak.mutex);
  if (stream != streak.stream || stream == CU_STREAM_PER_THREAD || prepared_contexts() > 1 ||
      any_is_touched(blocks)) {
    end(streak);
  }
  streak.stream = stream;
  for (const Stretch& block : blocks) {
    const auto is_it = [&](const Stretch& each) { return each.begin == block.begin; };
    if (std::any_of(streak.blocks.begin(), streak.blocks.end(), is_it)) continue;
    if (streak.is_paused) end(streak);
    streak.blocks.push_back(block);
  }
  if (++streak.length != streak.enough + 1 || !streak.may_pause) return;
  if (!flush_kernels() || any_is_touched(streak.blocks)) return end(streak);
  streak.is_paused = true;
  switch_patches(false);
}

void stop_pausing() {
  auto& streak = immortal<Streak>();
  const std::lock_guard lock(streak.mutex);
  end(streak);
  streak.may_pause = false;
}

void note_other_work(CUstream stream, bool is_its_last) {
  auto& streak = immortal<Streak>();
  const std::lock_guard lock(streak.mutex);
  if ((stream == streak.stream) == is_its_last) end(streak);
}

}  // namespace streams::record::watch
