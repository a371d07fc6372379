/// @file
/// Runs a grid's threads, one block at a time.
///
/// Threads run to their end one after another, on one stack, until one has to wait for others. It
/// then keeps its stack, and the rest go on with another. Warps and barriers are released only when
/// nothing else can run, at which point every thread that will arrive has done so.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "batch/planner.hpp"
#include "fiber.hpp"
#include "grid_memory.hpp"
#include "library_work.hpp"
#include "sim/launch.hpp"
#include "thread_clock.hpp"
#include "warp_request.hpp"

namespace streams::sim::executor {

/// @name The variables that device code knows as `blockIdx`, `blockDim` and `gridDim`.
/// @{
extern STREAMS_SIM_THREAD_LOCAL uint3 block_index __asm__("streams_sim_block_index");
extern STREAMS_SIM_THREAD_LOCAL uint3 block_extent __asm__("streams_sim_block_extent");
extern STREAMS_SIM_THREAD_LOCAL uint3 grid_extent __asm__("streams_sim_grid_extent");
/// @}

/// What the lanes that met at a warp function brought.
struct Meeting {
  std::uint32_t present = 0;
  long long own = 0;
  const std::array<long long, lanes>* values = nullptr;
};

/// How the threads at a barrier voted.
struct Votes {
  int yes = 0;
  int all = 0;
};

/// The executor of one launch at a time. It is large, so run_blocks() reuses it.
class Grid {
 public:
  Grid();

  /// See run_blocks().
  GridResult run(const Launch& launch, std::uint64_t first_block, std::uint64_t blocks,
                 const GridEnvironment& environment);

  /// @name For the running device thread; reach them through GridCall.
  /// @{
  [[nodiscard]] Turn next_thread();
  [[nodiscard]] Turn arrive_at_barrier(bool vote);
  /// To wait for the lanes in `mask`, or with a mask of 0 for whichever bring the same value.
  [[nodiscard]] Turn arrive_in_warp(std::uint32_t mask, long long value);
  /// The barrier of a whole grid.
  void wait_for_grid();
  [[nodiscard]] bool is_cooperative() const { return launch_->is_cooperative; }
  /// Hands over from within the executor.
  void wait(Turn turn);
  /// The lanes that came here through the same calls, and so are in the same branch.
  std::uint32_t active_lanes();
  /// Old code relies on a warp's lanes taking turns at each volatile access of shared memory.
  void keep_lanes_in_step();
  /// A poll's time passes only before the next, so that an atomic's load and store stay together.
  void pay_for_last_poll() { sleep(std::exchange(thread_->clock.owed, {})); }
  /// Returns whether the thread has lately seen the same value at `address`.
  bool note_poll(Space space, const void* address, std::uint64_t value, const void* caller);
  void begin_round(OpenLoop& loop, unsigned operations, const void* caller);
  std::chrono::nanoseconds read_clock();
  void sleep(std::chrono::nanoseconds length);
  /// Lets the rest of the simulation reach the running thread's time.
  void catch_up();
  /// The two calls of a programmatic dependent launch.
  void trigger() const;
  void wait_for_primary();
  void share_out(LibraryWork work);
  void print(const std::string& text) { result_.printed += text; }
  /// @param cause what the running thread did, such as "wrote 4 bytes at ...".
  KernelFault& set_fault(cudaError_t error, const std::string& cause);
  /// Abandons all threads. Nothing on their stacks is destroyed.
  [[noreturn]] void stop();
  /// @}

  /// Whether the running thread can give way with nothing else to do, and so with no GridCall.
  [[nodiscard]] bool can_pass_on() const {
    return thread_->has_parked && !runnable_.empty() && is_plain_block_;
  }
  /// @name If so, these do what arrive_at_barrier() and arrive_in_warp() would.
  /// @{
  [[nodiscard]] Turn pass_on_at_barrier();
  [[nodiscard]] Turn pass_on_in_warp(std::uint32_t mask, long long value);
  /// @}

  [[nodiscard]] GridMemory& memory() { return memory_; }
  [[nodiscard]] unsigned lane() const { return thread_->rank % lanes; }
  /// Of the barrier that the running thread has just passed.
  [[nodiscard]] Votes votes() const { return votes_; }
  /// The one that the running thread has just been at.
  [[nodiscard]] Meeting meeting() const {
    return {thread_->present, thread_->value, &warps_[thread_->rank / lanes].values};
  }
  [[nodiscard]] int clock_mhz() const { return environment_.clock_mhz; }
  [[nodiscard]] Window fiber_stacks() const { return fibers_.memory(); }

 private:
  friend class GridCall;

  /// One for each stack. It stands for the threads that run there, one after another.
  /// All that a turn needs shares one cache line, from the clock's operations to the registers.
  struct alignas(64) Thread {
    ThreadClock clock;
    std::uint16_t rank = 0;
    bool has_parked = false;
    uint3 index{};
    std::uint32_t mask = 0;
    std::uint32_t present = 0;
    long long value = 0;
    Context context;  ///< While it is not running.
  };

  static_assert(offsetof(Thread, clock.operations) == 64 && offsetof(Thread, context) == 104);

  /// Threads that are parked, first in, first out.
  class Queue {
   public:
    [[nodiscard]] bool empty() const { return first_ == end_; }
    void push(Thread* thread) { ring_[end_++ % ring_.size()] = thread; }
    Thread& pop() { return *ring_[first_++ % ring_.size()]; }
    void clear() { first_ = end_; }
    void assign(Thread* const* threads, std::size_t count) {
      std::copy_n(threads, count, ring_.data());
      first_ = 0;
      end_ = count;
    }

   private:
    std::array<Thread*, Fibers::most> ring_{};
    std::size_t first_ = 0;
    std::size_t end_ = 0;
  };

  /// The threads that have come to the next barrier.
  struct Barrier {
    std::array<Thread*, Fibers::most> threads{};
    Votes votes;
    bool is_irregular = false;  ///< One has come out of its order.
  };

  struct Warp {
    std::array<Thread*, lanes> waiting{};
    std::array<long long, lanes> values{};
    std::uint32_t waiting_lanes = 0;
    std::uint32_t parked_lanes = 0;  ///< Those that have waited for anything, and not ended.
  };

  struct SuspendedBlock;

  static void work();
  static void enter_block();
  void run_cooperatively();
  void run_to_grid_barrier(std::vector<SuspendedBlock>& suspended);
  void resume(const SuspendedBlock& block, std::chrono::nanoseconds time);
  void reset();
  void settle();
  void begin_block();
  void end_blocks(std::uint64_t count);
  void go_to_next_block();
  void begin_thread();
  /// How many of the grid's threads come before the running one.
  [[nodiscard]] std::uint64_t place_in_grid() const {
    return ((next_block_ - 1) * block_threads_) + thread_->rank;
  }
  void run_batches();
  [[nodiscard]] batch::Room room_for_batch() const;
  void pass_batch(std::uint64_t threads, const batch::Counts& counts);
  Turn park();
  Turn begin_on_another_stack();
  Turn resume_next();
  Context& take_runnable();
  Turn pass_on();
  void join_barrier(bool vote);
  void join_warp(std::uint32_t mask, long long value);
  void find_runnable();
  void let_others_poll();
  bool release_warps();
  void release_lanes(Warp& warp, std::uint32_t present);
  void release_barrier();
  void check_clock() {
    if (thread_->clock.waited > reached_) run_ahead();
  }
  void run_ahead();

  GridMemory memory_{*this};
  batch::Planner planner_{memory_};
  std::uint64_t next_attempt_ = 0;  ///< The first place in the grid at which to try a batch.
  std::uint64_t pause_ = 0;         ///< In threads, since the latest attempt.
  bool tries_rows_ = false;         ///< See batch::Room.
  Fibers fibers_;
  const Launch* launch_ = nullptr;
  GridEnvironment environment_;
  GridResult result_;
  std::optional<LibraryWork> library_work_;  ///< Of all blocks so far.
  Context exit_;
  Context caller_;  ///< While a block of a cooperative grid runs.

  std::uint64_t next_block_ = 0;
  std::uint64_t end_block_ = 0;
  std::uint32_t block_threads_ = 0;
  std::uint32_t next_rank_ = 0;
  unsigned next_x_ = 0;
  unsigned next_y_ = 0;
  unsigned next_z_ = 0;
  std::array<Thread, Fibers::most + 1> threads_{};  ///< The first has the caller's stack.
  Thread* thread_ = threads_.data();

  std::size_t parked_count_ = 0;  ///< Threads that have parked, and not ended.
  Queue runnable_;
  Queue polling_;
  Barrier barrier_;
  std::array<Warp, Fibers::most / lanes> warps_{};
  Votes votes_;
  std::vector<Thread*> idle_stacks_;
  std::size_t stacks_used_ = 0;
  std::uint64_t suspensions_ = 0;  ///< Of blocks, at the grid's barrier.
  Context* entry_ = nullptr;       ///< Where a cooperative grid's block goes on.

  /// The most of any lane, for each warp of the running block.
  std::array<std::uint64_t, Fibers::most / lanes> warp_operations_{};
  std::chrono::nanoseconds block_wait_{};
  bool is_plain_block_ = false;  ///< It is not sampled, and no thread of it has waited so far.
  std::chrono::nanoseconds reached_{};  ///< How far the rest of the simulation has come.
  std::optional<std::chrono::nanoseconds> primary_end_;  ///< Once a thread has waited for it.
  WaitHints hints_;
  const void* last_poll_ = nullptr;
  const void* endless_poll_ = nullptr;  ///< The same, while a loop waits for nothing but a flag.
};

/// The grid that the calling operating-system thread runs, or null in host code.
extern STREAMS_SIM_THREAD_LOCAL Grid* running_grid;

/// One call from device code into the executor: `GridCall()->sleep(...)`.
class GridCall {
 public:
  /// Ends the program if host code makes the call.
  GridCall() : grid_(running_grid != nullptr ? *running_grid : refuse_host()) {
    grid_.memory_.sites.is_muted = true;
    grid_.settle();
  }
  ~GridCall() { grid_.memory_.sites.is_muted = false; }
  GridCall(const GridCall&) = delete;
  GridCall& operator=(const GridCall&) = delete;

  Grid* operator->() const { return &grid_; }

 private:
  [[noreturn]] static Grid& refuse_host();

  Grid& grid_;
};

[[gnu::always_inline]] inline void Grid::begin_thread() {
  if (next_x_ == block_extent.x) {
    next_x_ = 0;
    if (++next_y_ == block_extent.y) {
      next_y_ = 0;
      ++next_z_;
    }
  }
  Thread& thread = *thread_;
  const unsigned x = next_x_++;
  thread.rank = next_rank_++;
  thread.index.x = thread_index.x = x;
  thread.index.y = thread_index.y = next_y_;
  thread.index.z = thread_index.z = next_z_;
  thread.has_parked = false;
  thread.clock.restart();
  memory_.sites.set_sampling(memory_.sampler.turn_to(thread.rank));
  // The sampler has to hear of each of its threads.
  row_end = is_sampling ? 0 : std::min(block_extent.x, x + lanes - lane());
}

// Generated code moves along a row of threads by itself, until one of them calls the executor.
inline void Grid::settle() {
  Thread& thread = *thread_;
  if (row_end != 0) {
    row_end = 0;
    thread.rank += thread_index.x - thread.index.x;
    thread.index.x = thread_index.x;
    next_rank_ = thread.rank + 1;
    next_x_ = thread.index.x + 1;
    if (row_operations != 0) {
      std::uint64_t& operations = warp_operations_[thread.rank / lanes];
      operations = std::max<std::uint64_t>(operations, std::exchange(row_operations, 0));
    }
  }
  thread.clock.operations += std::exchange(counted_operations, 0);
}

}  // namespace streams::sim::executor
