/// @file
/// Cooperative grids, whose blocks wait for each other.
///
/// A device holds far more threads than a process can have stacks. So blocks still run one at a
/// time, on the same stacks. One that comes to the grid's barrier has its frames and its shared
/// memory copied away, and copied back once all others have come there too.

#include <algorithm>
#include <utility>

#include "grid.hpp"

namespace streams::sim::executor {

/// An H100 takes 1.1 µs for up to 132 blocks, 1.7 for 528, and 2.4 for 1,056.
constexpr std::chrono::nanoseconds grid_barrier_time(std::uint64_t blocks) {
  return std::chrono::nanoseconds(1000 + (blocks * 4 / 3));
}

/// Copies of some memory.
class Snapshot {
 public:
  void keep(Window window) {
    windows_.push_back(window);
    bytes_.resize(bytes_.size() + window.bytes);
    copy_frames(bytes_.data() + bytes_.size() - window.bytes,
                reinterpret_cast<const void*>(window.begin), window.bytes);
  }
  template <class T>
  void keep_object(const T& object) {
    static_assert(std::is_trivially_copyable_v<T>);
    keep({reinterpret_cast<std::uintptr_t>(&object), sizeof object});
  }

  void put_back() const {
    const std::byte* next = bytes_.data();
    for (const Window& window : windows_) {
      copy_frames(reinterpret_cast<void*>(window.begin), next, window.bytes);
      next += window.bytes;
    }
  }

 private:
  std::vector<Window> windows_;
  std::vector<std::byte> bytes_;
};

struct Grid::SuspendedBlock {
  Snapshot memory;
  std::vector<Thread*> threads;  ///< In the order in which they go on.
  std::chrono::nanoseconds arrival{};
};

void Grid::wait_for_grid() {
  if (!is_cooperative()) {
    set_fault(cudaErrorLaunchFailure,
              "synchronized its grid, which needs cudaLaunchCooperativeKernel in place of <<<>>>");
    stop();
  }
  const std::uint64_t before = suspensions_;
  wait(arrive_at_barrier(true));
  if (suspensions_ != before) return;
  // This is the block's first thread to go on, and all the others are runnable.
  if (votes_.yes != votes_.all) {
    set_fault(cudaErrorLaunchTimeout,
              "would wait for ever for its grid, because other threads wait in __syncthreads");
    stop();
  }
  ++suspensions_;
  memory_.sites.close_all();
  hand_over(turn_between(thread_->context, caller_));
}

// Runs on the caller's stack, which no thread of a cooperative grid has.
void Grid::enter_block() {
  Grid& grid = *running_grid;
  hand_over(turn_between(grid.caller_, *grid.entry_));
  grid.stop();
}

void Grid::run_to_grid_barrier(std::vector<SuspendedBlock>& suspended) {
  const std::uint64_t before = suspensions_;
  run_until_exit(exit_, &Grid::enter_block);
  if (suspensions_ == before) return;
  SuspendedBlock& block = suspended.emplace_back();
  block.arrival = thread_->clock.waited;
  block.threads.push_back(thread_);
  while (!runnable_.empty()) block.threads.push_back(&runnable_.pop());
  for (const Thread* thread : block.threads) {
    block.memory.keep_object(*thread);
    block.memory.keep(fibers_.frames_of(thread->context));
  }
  for (const Window& shared : memory_.shared_in_use()) block.memory.keep(shared);
  block.memory.keep_object(block_index);
  block.memory.keep_object(warp_operations_);
  warp_operations_ = {};
  for (Warp& warp : warps_) warp.parked_lanes = 0;
  parked_count_ = 0;
}

void Grid::resume(const SuspendedBlock& block, std::chrono::nanoseconds time) {
  block.memory.put_back();
  for (Thread* thread : block.threads) {
    thread->clock.waited = time;
    warps_[thread->rank / lanes].parked_lanes |= 1U << (thread->rank % lanes);
  }
  parked_count_ = block.threads.size();
  runnable_.assign(block.threads.data() + 1, block.threads.size() - 1);
  thread_ = block.threads.front();
  thread_index = thread_->index;
  entry_ = &thread_->context;
  is_plain_block_ = false;
  memory_.sampler.begin_block();
  memory_.sites.set_sampling(memory_.sampler.turn_to(thread_->rank));
}

void Grid::run_cooperatively() {
  std::vector<SuspendedBlock> suspended;
  while (next_block_ < end_block_ && !result_.fault) {
    idle_stacks_.clear();
    entry_ = &fibers_.start(0);
    stacks_used_ = 1;
    thread_ = &threads_[1];
    begin_block();
    run_to_grid_barrier(suspended);
  }
  while (!suspended.empty() && !result_.fault) {
    if (suspended.size() < end_block_) {
      suspended.front().memory.put_back();
      thread_index = suspended.front().threads.front()->index;
      set_fault(cudaErrorLaunchTimeout,
                "would wait for ever for its grid, because another block has ended");
      return;
    }
    std::chrono::nanoseconds latest{};
    for (const SuspendedBlock& block : suspended) latest = std::max(latest, block.arrival);
    memory_.sampler.rewind();
    for (SuspendedBlock& block : std::exchange(suspended, {})) {
      if (result_.fault) return;
      resume(SuspendedBlock(std::move(block)), latest + grid_barrier_time(end_block_));
      run_to_grid_barrier(suspended);
    }
  }
}

}  // namespace streams::sim::executor
