/// @file
/// What instrumented code tells the runtime. Only one thread of a simulated program runs at a
/// time, so nothing here needs a lock.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

/// The part of the simulator that programs' code refers to.
namespace streams_sim {}

namespace streams::sim {

using namespace streams_sim;  // NOLINT(google-build-using-namespace): two halves of one library

/// The three stretches of address space that the runtime hands out memory from.
enum class Arena : std::uint8_t { Device, Pinned, Managed, None };

/// Where the arenas begin. They follow each other in the order of Arena.
inline constexpr std::uintptr_t arenas_begin = std::uintptr_t{0x20} << 40U;
/// Each arena is 2 to this power bytes long.
inline constexpr unsigned arena_bits = 40;

/// The arena that `address` lies in, whether or not it is allocated.
[[nodiscard]] constexpr Arena arena_of(std::uintptr_t address) {
  const std::uintptr_t position = (address - arenas_begin) >> arena_bits;
  return position < 3 ? static_cast<Arena>(position) : Arena::None;
}

/// Host work that has been done but not yet added to the running thread's clock.
struct HostWork {
  std::uint64_t accesses = 0;      ///< Loads and stores.
  std::uint64_t bulk_bytes = 0;    ///< The lengths of `memcpy`, `memmove` and `memset` calls.
  std::uint64_t cached_bytes = 0;  ///< In its place, for large copies from the cache.
  std::uint64_t copies = 0;        ///< The `memcpy` and `memmove` calls of 256 bytes or more.
};

/// Hooks add to this in host code, and the runtime drains it.
inline HostWork host_work;

/// A stretch of addresses.
struct Window {
  std::uintptr_t begin = 0;
  std::uintptr_t bytes = 0;
};

/// Which host accesses outside the arenas the runtime wants to hear of. The runtime sets it.
inline Window watched_window;

/// `count` pieces of memory of one size, `step` apart.
struct Run {
  std::uintptr_t begin = 0;
  std::size_t bytes = 0;
  std::size_t step = 0;
  std::size_t count = 1;

  /// From the first piece to the last.
  [[nodiscard]] constexpr Window hull() const { return {begin, ((count - 1) * step) + bytes}; }
};

/// How code touches memory.
enum class Mode : std::uint8_t {
  Read,
  Write,
  Look,      ///< A volatile or atomic read.
  Update,    ///< An atomic write.
  Store,     ///< A volatile write.
  Exchange,  ///< The read within an atomic update whose result is used.
  Free,
};

/// Whether it changes the bytes.
[[nodiscard]] constexpr bool is_write(Mode mode) {
  return mode != Mode::Read && mode != Mode::Look && mode != Mode::Exchange;
}

/// A place in the program's host code, and the calls that led there.
enum class Stack : std::uint32_t {};

/// The calling thread's stack, from `caller` on, which is one of its return addresses.
[[nodiscard]] Stack stack_from(const void* caller);

/// Host code touches watched memory. Ends the program if it is device memory, migrates managed
/// pages, and records the access in the trace.
void host_access(const Run& run, Mode mode, Stack stack);

/// Host code is about to make a volatile or atomic access. Call it for every one: now and then it
/// lets other threads and the device catch up, so that a loop which waits for them ends.
void host_poll();

/// Host code makes that access now, in any memory, and no other thread runs before it has.
void host_shared_access(Window bytes, Mode mode, bool is_watched, const void* caller);

/// The pinned or managed allocation around an address; empty if there is none.
[[nodiscard]] Window block_around(std::uintptr_t address);

/// Whether host code that calls this is the program's, on a thread that the simulator schedules.
[[nodiscard]] bool is_program_calling();

/// A block of memory that kernels may use.
struct DeviceVisible {
  Window window;              ///< Empty where the current kernel may not touch the address.
  Arena arena = Arena::None;  ///< Registered host memory counts as Pinned.
};

/// The live allocation or registration around `address`, if the running kernel's device can reach
/// it. A lookup in a tree: remember the answer for as long as the grid runs without waiting.
[[nodiscard]] DeviceVisible visible_memory(std::uintptr_t address);

/// Why the running kernel cannot reach an address in an arena.
enum class Absence : std::uint8_t { Unallocated, Freed, OtherDevice };

/// The reason why visible_memory() has nothing for an address.
[[nodiscard]] Absence absence_at(std::uintptr_t address);

/// Suspends the running grid until `elapsed` after its start, while the host and other work go on.
/// Returns at once if that time has passed. Each grid runs on an operating-system thread that runs
/// nothing else until the grid ends.
/// @param poll where it looks at a flag, if it waits for that with no limit on the time.
void kernel_wait_until(std::chrono::nanoseconds elapsed, const void* poll);

/// A thread of the running grid lets a programmatic launch behind it start.
/// @param waited,operations what that thread has done so far.
void kernel_triggers(std::chrono::nanoseconds waited, std::uint64_t operations);

/// Suspends the running grid until the kernel ahead of it has ended, and returns how long after the
/// grid's start that was. The parameters are those of kernel_triggers().
[[nodiscard]] std::chrono::nanoseconds kernel_awaits_primary(std::chrono::nanoseconds waited,
                                                             std::uint64_t operations);

}  // namespace streams::sim
