/// @file
/// Where the runtime and the kernel executor meet: what a launch hands over, and what running its
/// grid gives back. The executor knows nothing of streams, and the runtime nothing of threads.
#pragma once

#include <driver_types.h>
#include <vector_types.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/kernel_cost.hpp"
#include "sim/hooks.hpp"
#include "trace/basics.hpp"

namespace streams_sim {
struct KernelCode;
}  // namespace streams_sim

namespace streams::sim {

class KernelArguments;

/// One `__global__` function, or one instance of a template. It lives as long as the program.
struct Kernel {
  const void* function = nullptr;  ///< The address by which the program names it.
  trace::Name name;                ///< Demangled, such as `scale<float>(float*, int)`.
  std::size_t static_shared_bytes = 0;
  unsigned launch_bound = 0;  ///< From `__launch_bounds__`, or else 0.
  const KernelCode* code = nullptr;
};

/// The kernel at `function`, or null if that is not a `__global__` function.
[[nodiscard]] const Kernel* find_kernel(const void* function);

/// What `<<<...>>>` or `cudaLaunchKernel` asks for. Cheap to copy, and can be run many times.
struct Launch {
  const Kernel* kernel = nullptr;  ///< Null if what was launched is not a kernel.
  dim3 grid;
  dim3 block;
  std::size_t dynamic_shared_bytes = 0;
  cudaStream_t stream = nullptr;                     ///< Already passed through resolve().
  std::shared_ptr<const KernelArguments> arguments;  ///< Copied at the launch.
  const char* file = "";                             ///< A string literal.
  std::uint32_t line = 0;
  bool is_cooperative = false;  ///< All of its blocks run as one wave, and may wait for each other.
  bool is_programmatic = false;  ///< It may start before the kernel ahead of it has ended.
};

/// Checks and enqueues a launch, and sets the thread's last error. The runtime defines it.
cudaError_t launch(Launch request);

/// Copies a kernel's arguments from an array with a pointer to each. Null if it needs a missing
/// one.
[[nodiscard]] std::shared_ptr<const KernelArguments> copy_arguments(const Kernel& kernel,
                                                                    void* const* arguments);

/// A pointer to each of the copies.
[[nodiscard]] void* const* argument_pointers(const KernelArguments& arguments);

/// What a launch needs to give its accesses their ticks.
struct AccessOrder {
  int cuts = 0;  ///< Ticks that it has begun since another actor's last.
};

/// The circumstances in which blocks run.
struct GridEnvironment {
  std::chrono::nanoseconds start{};  ///< What the device's clocks read as each block begins.
  int clock_mhz = 1000;
  /// Shared by all waves of a launch. GridResult::accesses is filled in only if there is one.
  AccessOrder* order = nullptr;
  std::uint64_t cache_bytes = 0;  ///< Of the cache that all multiprocessors share.
};

using model::GridWork;
using model::sector_bytes;
using model::Traffic;
using model::warp_threads;

/// Time spent in `__nanosleep`, reading clocks and polling. A block waits as long as its slowest
/// thread, and every block's clock begins at GridEnvironment::start.
struct GridWaits {
  std::chrono::nanoseconds longest_block{};
  std::chrono::nanoseconds all_blocks{};  ///< The sum.
};

/// Why a grid stopped early. The error is sticky, as on a GPU.
struct KernelFault {
  cudaError_t error = cudaErrorLaunchFailure;
  std::string message;                  ///< One line that names the thread and the cause.
  const void* instruction = nullptr;    ///< Where it is known.
  std::optional<std::uintptr_t> freed;  ///< The address, if the cause is memory that was freed.
  bool is_deadlock = false;             ///< It had waited in vain for a flag.
};

/// A read of device memory that nothing has written.
struct UnwrittenRead {
  std::uintptr_t address = 0;
  const void* instruction = nullptr;
};

/// Everything that the runtime learns from running a grid.
struct GridResult {
  GridWork work;
  GridWaits waits;
  std::vector<trace::Access> accesses;  ///< The bytes touched, outside shared and local memory.
  std::vector<Window> managed;          ///< The 4 KiB pages of managed memory touched, in order.
  std::string printed;                  ///< By `printf`; CUDA shows it at the next sync.
  std::optional<KernelFault> fault;
  std::optional<UnwrittenRead> unwritten_read;  ///< The first.
};

/// Runs `count` blocks of a valid launch on the calling operating-system thread. Blocks are
/// numbered with x varying fastest.
///
/// It calls visible_memory() for bounds, and kernel_wait_until() before a thread whose clock has
/// moved touches global memory, so a write that follows a wait lands after it and a poll sees what
/// others have done by then. A wait costs host CPU time in proportion to its logarithm.
[[nodiscard]] GridResult run_blocks(const Launch& request, std::uint64_t first_block,
                                    std::uint64_t count, const GridEnvironment& environment);

/// Reports the host accesses that the hooks have gathered, through host_work and host_access().
///
/// Neighbouring accesses are gathered into runs, since a call for each is too slow. So the runtime
/// calls this before it reads host_work, changes watched_window or lets another thread run. It
/// returns at once when called from within itself. Device memory is reported without delay.
void flush_host_accesses();

/// Whether the calling thread is in the program's host or device code, and not in the simulator's.
[[nodiscard]] bool is_in_programs_code();

/// The arithmetic in loops of host code since the last call, counted as in GridWork::operations.
[[nodiscard]] std::uint64_t take_host_operations();

}  // namespace streams::sim
