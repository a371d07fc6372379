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
  std::uint64_t accesses = 0;    ///< Loads and stores.
  std::uint64_t bulk_bytes = 0;  ///< The lengths of `memcpy`, `memmove` and `memset` calls.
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

/// How host code touches memory.
enum class HostAccess : std::uint8_t { Read, Write, SynchronizingRead, SynchronizingWrite };

/// Host code is about to touch watched memory. Ends the program if it is device memory, migrates
/// managed pages, and records the access in the trace.
/// @param caller a return address in the code that does it.
void host_access(std::uintptr_t address, std::size_t bytes, HostAccess access, const void* caller);

/// Host code is about to make a volatile or atomic load, or an atomic update. Call it for every
/// one, before the access: now and then it lets other threads and the device catch up, so that a
/// loop which waits for them ends.
void host_poll();

/// A block of memory that kernels may use.
struct DeviceVisible {
  Window window;              ///< Empty where the current kernel may not touch the address.
  Arena arena = Arena::None;  ///< Registered host memory counts as Pinned.
};

/// The live allocation or registration around `address`, if the running kernel's device can reach
/// it. A lookup in a tree: remember the answer for as long as the grid runs without waiting.
[[nodiscard]] DeviceVisible visible_memory(std::uintptr_t address);

/// Suspends the running grid until `elapsed` after its start, while the host and other work go on.
/// Returns at once if that time has passed. Each grid runs on an operating-system thread that runs
/// nothing else until the grid ends.
void kernel_wait_until(std::chrono::nanoseconds elapsed);

}  // namespace streams::sim
