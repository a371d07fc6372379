/// @file
/// Starting and ending a grid's blocks and threads.

#include "grid.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>

#include "crashes.hpp"
#include "kernels.hpp"
#include "progress.hpp"
#include "settings.hpp"

STREAMS_SIM_THREAD_LOCAL uint3 streams_sim::thread_index;
STREAMS_SIM_THREAD_LOCAL unsigned streams_sim::row_end;
STREAMS_SIM_THREAD_LOCAL unsigned long long streams_sim::row_operations;

namespace streams::sim {
namespace executor {

STREAMS_SIM_THREAD_LOCAL uint3 block_index;
STREAMS_SIM_THREAD_LOCAL uint3 block_extent;
STREAMS_SIM_THREAD_LOCAL uint3 grid_extent;
STREAMS_SIM_THREAD_LOCAL Grid* running_grid;

namespace {

std::uint64_t volume_of(dim3 extent) { return std::uint64_t{extent.x} * extent.y * extent.z; }

uint3 index_at(std::uint64_t rank, uint3 extent) {
  if (rank < extent.x) return {static_cast<unsigned>(rank), 0, 0};
  const std::uint64_t row = rank / extent.x;
  return {static_cast<unsigned>(rank % extent.x), static_cast<unsigned>(row % extent.y),
          static_cast<unsigned>(row / extent.y)};
}

std::string coordinates(uint3 index) {
  return "(" + std::to_string(index.x) + "," + std::to_string(index.y) + "," +
         std::to_string(index.z) + ")";
}

}  // namespace

Grid& GridCall::refuse_host() {
  std::fputs("error: host code called a function that exists only in device code\n", stderr);
  std::exit(EXIT_FAILURE);
}

Grid::Grid() : fibers_(&Grid::work) {}

GridResult Grid::run(const Launch& launch, std::uint64_t first_block, std::uint64_t blocks,
                     const GridEnvironment& environment) {
  if (blocks == 0) return {};
  launch_ = &launch;
  environment_ = environment;
  next_block_ = first_block;
  end_block_ = first_block + blocks;
  reset();
  catch_device_crashes();

  const unsigned long long host_operations = std::exchange(counted_operations, 0);
  memory_.begin(launch, __builtin_frame_address(0), environment.order);
  memory_.sampler.begin(blocks, block_threads_);
  running_grid = this;
  current_sites = &memory_.sites;
  memory_.sites.is_muted = true;
  if (launch.is_cooperative) {
    run_cooperatively();
  } else {
    begin_block();
    run_until_exit(exit_, &Grid::work);
  }
  current_sites = &host_sites;
  running_grid = nullptr;
  is_sampling = false;
  counted_operations = host_operations;

  result_.work.begins_grid = first_block == 0;
  result_.work.ends_grid = end_block_ == volume_of(launch.grid);
  memory_.finish(result_, environment.cache_bytes);
  if (library_work_) spread_evenly(result_.work, *std::exchange(library_work_, std::nullopt));
  return std::move(result_);
}

void Grid::reset() {
  grid_extent = launch_->grid;
  block_extent = launch_->block;
  block_threads_ = static_cast<std::uint32_t>(volume_of(launch_->block));
  result_ = {};
  idle_stacks_.clear();
  stacks_used_ = 0;
  thread_ = threads_.data();
  warp_operations_ = {};
  row_operations = 0;
  const bool may_batch = settings().runs_batches && batch::has_lane_functions() &&
                         !launch_->is_cooperative && !launch_->is_programmatic;
  next_attempt_ = may_batch ? 0 : UINT64_MAX;
  pause_ = 0;
  tries_rows_ = block_threads_ == block_extent.x;
  reached_ = {};
  primary_end_.reset();
  hints_ = {};
  endless_poll_ = nullptr;
  if (std::exchange(parked_count_, 0) == 0) return;
  // A fault left threads behind.
  runnable_.clear();
  polling_.clear();
  barrier_.votes = {};
  warps_ = {};
}

void Grid::work() {
  Grid& grid = *running_grid;
  grid.memory_.sites.is_muted = false;
  grid.launch_->kernel->code->run(grid.launch_->arguments->pointers());
}

[[gnu::noinline]] void Grid::begin_block() {
  show_progress(*launch_, next_block_, volume_of(grid_extent));
  block_index = index_at(next_block_++, grid_extent);
  block_wait_ = {};
  memory_.footprint.set_early(launch_->is_programmatic);
  next_rank_ = 0;
  next_x_ = next_y_ = next_z_ = 0;
  memory_.sampler.begin_block();
  is_plain_block_ = !memory_.sampler.samples_block();
  begin_thread();
}

[[gnu::noinline]] void Grid::end_blocks(std::uint64_t count) {
  GridWork& work = result_.work;
  std::uint64_t longest = 0;
  for (std::size_t warp = 0; warp * lanes < block_threads_; ++warp) {
    const std::uint64_t operations =
        std::exchange(warp_operations_[warp], 0) + launch_->kernel->code->operations;
    work.warps += count;
    work.operations += count * operations;
    longest = std::max(longest, operations);
  }
  work.slowest_operations += count * longest;
  work.most_operations = std::max(work.most_operations, longest);
  result_.waits.longest_block = std::max(result_.waits.longest_block, block_wait_);
  result_.waits.all_blocks += std::exchange(block_wait_, {});
}

void Grid::go_to_next_block() {
  end_blocks(1);
  if (next_block_ == end_block_ || is_cooperative()) stop();
  begin_block();
}

Turn Grid::begin_on_another_stack() {
  Context& from = thread_->context;
  if (idle_stacks_.empty()) {
    Context& start = fibers_.start(stacks_used_++);
    thread_ = &threads_[stacks_used_];
    begin_thread();
    return turn_between(from, start);
  }
  thread_ = idle_stacks_.back();
  idle_stacks_.pop_back();
  begin_thread();
  return turn_between(from, thread_->context);
}

Turn Grid::next_thread() {
  std::uint64_t& operations = warp_operations_[thread_->rank / lanes];
  if (thread_->clock.operations > operations) operations = thread_->clock.operations;
  block_wait_ = std::max(block_wait_, thread_->clock.waited);
  if (thread_->has_parked) {
    warps_[thread_->rank / lanes].parked_lanes &= ~(1U << lane());
    --parked_count_;
  }

  if (next_rank_ < block_threads_) {
    begin_thread();
  } else if (parked_count_ > 0) {
    idle_stacks_.push_back(thread_);  // whoever wants this stack begins a thread first
    return resume_next();
  } else {
    go_to_next_block();
  }
  if (parked_count_ == 0 && place_in_grid() >= next_attempt_) run_batches();
  return turn_between(thread_->context, thread_->context);
}

KernelFault& Grid::set_fault(cudaError_t error, const std::string& cause) {
  return result_.fault.emplace(KernelFault{error, "thread " + coordinates(thread_index) +
                                                      " of block " + coordinates(block_index) +
                                                      " " + cause});
}

void Grid::stop() {
  memory_.sites.is_muted = true;
  leave_for(exit_);
}

}  // namespace executor

GridResult run_blocks(const Launch& request, std::uint64_t first_block, std::uint64_t count,
                      const GridEnvironment& environment) {
  // A grid that waits lets others run, so several can be under way.
  static auto& spare = *new std::vector<std::unique_ptr<executor::Grid>>;
  std::unique_ptr<executor::Grid> grid;
  if (spare.empty()) {
    grid = std::make_unique<executor::Grid>();
  } else {
    grid = std::move(spare.back());
    spare.pop_back();
  }
  GridResult result = grid->run(request, first_block, count, environment);
  spare.push_back(std::move(grid));
  return result;
}

}  // namespace streams::sim
