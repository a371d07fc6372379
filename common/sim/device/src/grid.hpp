/// @file
/// Runs a grid's threads, one block at a time.
///
/// Threads run to their end one after another, on one stack, until one has to wait for others. It
/// then keeps its stack, and the rest go on with another. Warps and barriers are released only when
/// nothing else can run, at which point every thread that will arrive has done so.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "fiber.hpp"
#include "grid_memory.hpp"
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
  void next_thread();
  Votes wait_at_barrier(bool vote);
  /// Waits for the lanes in `mask`, or with a mask of 0 for whichever bring the same value.
  Meeting meet_in_warp(std::uint32_t mask, long long value);
  /// The lanes that came here through the same calls, and so are in the same branch.
  std::uint32_t active_lanes();
  /// Old code relies on a warp's lanes taking turns at each volatile access of shared memory.
  void keep_lanes_in_step();
  /// A poll's time passes only before the next, so that an atomic's load and store stay together.
  void pay_for_last_poll() { sleep(std::exchange(thread_.clock.owed, {})); }
  /// Returns whether the thread has lately seen the same value at `address`.
  bool note_poll(Space space, const void* address, std::size_t bytes, const void* caller);
  void begin_round(OpenLoop& loop, unsigned operations, const void* caller);
  std::chrono::nanoseconds read_clock();
  void sleep(std::chrono::nanoseconds length);
  /// Lets the rest of the simulation reach the running thread's time.
  void catch_up();
  void print(const std::string& text) { result_.printed += text; }
  /// @param cause what the running thread did, such as "wrote 4 bytes at ...".
  KernelFault& set_fault(cudaError_t error, const std::string& cause);
  /// Abandons all threads. Nothing on their stacks is destroyed.
  [[noreturn]] void stop();
  /// @}

  [[nodiscard]] GridMemory& memory() { return memory_; }
  [[nodiscard]] unsigned lane() const { return thread_.rank % lanes; }
  [[nodiscard]] int clock_mhz() const { return environment_.clock_mhz; }
  [[nodiscard]] Window fiber_stacks() const { return fibers_.memory(); }

 private:
  friend class GridCall;

  struct Thread {
    std::uint32_t rank = 0;
    uint3 index{};
    ThreadClock clock;
  };

  /// A thread that is not running. It lives on that thread's stack.
  struct Parked {
    Thread thread;
    Context context;
    std::uint32_t mask = 0;
    std::uint32_t present = 0;
    long long value = 0;
  };

  struct Warp {
    std::array<Parked*, lanes> waiting{};
    std::array<long long, lanes> values{};
    std::uint32_t waiting_lanes = 0;
    std::uint32_t parked_lanes = 0;  ///< Those that wait for anything at all.
  };

  static void work();
  void reset();
  void settle();
  void begin_block();
  void end_block();
  void begin_thread();
  void park(Parked& self);
  Parked& take_runnable();
  bool release_warps();
  void release_lanes(Warp& warp, std::uint32_t present);
  void release_barrier();
  void check_clock();

  GridMemory memory_{*this};
  Fibers fibers_;
  const Launch* launch_ = nullptr;
  GridEnvironment environment_;
  GridResult result_;
  Context exit_;

  std::uint64_t next_block_ = 0;
  std::uint64_t end_block_ = 0;
  std::uint32_t block_threads_ = 0;
  std::uint32_t next_rank_ = 0;
  Thread thread_;

  std::size_t parked_count_ = 0;
  std::deque<Parked*> runnable_;
  std::vector<Parked*> polling_;
  std::vector<Parked*> at_barrier_;
  std::array<Warp, Fibers::most / lanes> warps_{};
  Votes votes_;
  std::vector<Context*> idle_stacks_;
  std::size_t stacks_used_ = 0;

  /// The most of any lane, for each warp of the running block.
  std::array<std::uint64_t, Fibers::most / lanes> warp_operations_{};
  std::chrono::nanoseconds block_wait_{};
  std::chrono::nanoseconds reached_{};  ///< How far the rest of the simulation has come.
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
  GridCall();
  ~GridCall() { grid_.memory_.sites.is_muted = false; }
  GridCall(const GridCall&) = delete;
  GridCall& operator=(const GridCall&) = delete;

  Grid* operator->() const { return &grid_; }

 private:
  Grid& grid_;
};

}  // namespace streams::sim::executor
