/// @file
/// Decides when to try running threads as a batch, and goes on from where one ends.

#include <algorithm>

#include "grid.hpp"

namespace streams::sim::executor {

std::uint64_t batch::threads_run = 0;

batch::Room Grid::room_for_batch() const {
  batch::Extent box{block_extent.x - thread_index.x, 1, 1};
  if (thread_index.x == 0) box[1] = block_extent.y - thread_index.y;
  const bool is_whole_block = batch::threads_in(box) == block_threads_;
  if (is_sampling) return {is_whole_block ? box : batch::Extent{}};
  const std::uint64_t later_blocks =
      std::min({std::uint64_t{grid_extent.x - block_index.x - 1}, end_block_ - next_block_,
                memory_.sampler.blocks_before_sample()});
  if (tries_rows_ && later_blocks > 0) {
    return {{box[0] + (later_blocks * block_threads_), 1, 1}, block_threads_, thread_index.x};
  }
  if (is_whole_block) box[2] += later_blocks;
  return {box};
}

void Grid::pass_batch(std::uint64_t threads, const batch::Counts& counts) {
  const auto count = [&](std::uint64_t first, std::uint64_t end) {
    for (std::size_t warp = first / lanes; warp * lanes < end; ++warp) {
      warp_operations_[warp] = std::max(warp_operations_[warp], counts.operations);
    }
  };
  batch::threads_run += threads;
  rolled_rounds += counts.rolled_rounds * threads;
  std::uint64_t end = thread_->rank + threads;
  count(thread_->rank, std::min<std::uint64_t>(end, block_threads_));
  if (const std::uint64_t later_blocks = (end - 1) / block_threads_; later_blocks > 0) {
    end_blocks(1);
    if (const std::uint64_t between = later_blocks - 1; between > 0) {
      count(0, block_threads_);
      end_blocks(between);
      next_block_ += between;
      memory_.sampler.pass_blocks(between);
    }
    begin_block();
    end -= later_blocks * block_threads_;
    count(0, end);
  }
  if (end == block_threads_) return go_to_next_block();
  next_rank_ = end;
  next_x_ = end % block_extent.x;
  next_y_ = end / block_extent.x % block_extent.y;
  next_z_ = end / block_extent.x / block_extent.y;
  begin_thread();
}

// The pause doubles after each attempt that did not pay, so a wave makes only a few of those.
[[gnu::noinline]] void Grid::run_batches() {
  constexpr std::uint64_t pause_after_refusal = 1024;
  // Where threads begin to differ, as at the edge of a matrix, the next one mostly differs again.
  constexpr std::uint64_t pause_at_edge = 2;
  for (bool is_first = true; place_in_grid() >= next_attempt_; is_first = false) {
    const batch::Room room = room_for_batch();
    const bool is_sampled = is_sampling;  // Such threads take many times as long by themselves.
    if (batch::threads_in(room.extent) < (is_sampled ? lanes : batch::fewest_threads)) return;
    if (is_first) planner_.begin(*launch_);
    const bool has_run = planner_.run(room);
    const std::uint64_t threads = batch::threads_in(planner_.extent());
    if (planner_.has_stayed_in_block()) tries_rows_ = false;
    if (has_run) pass_batch(threads, planner_.counts());

    if (has_run && threads >= 2 * batch::fewest_threads) {
      pause_ = tries_rows_ && threads < room.extent[0] ? pause_at_edge : 0;
    } else if (has_run && is_sampled) {
      continue;
    } else {
      const bool is_refused = !has_run && !is_sampled && threads >= batch::fewest_threads;
      pause_ = std::max(2 * pause_, is_refused ? pause_after_refusal : (has_run ? 1 : threads));
    }
    next_attempt_ = place_in_grid() + pause_;
  }
}

}  // namespace streams::sim::executor
