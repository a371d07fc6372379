/// @file
/// Sees every load and store cheaply, by gathering those of one instruction into runs.
///
/// An instruction in a loop, or in one thread after another, mostly touches the bytes that follow
/// those it touched last. So each has a Site, and the usual hook only lengthens that site's run.
/// Looking an address up, and recording it, happen once for a run.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "sim/generated.h"
#include "sim/hooks.hpp"

namespace streams::sim::executor {

/// Kernels touch memory in the same four ways as the host.
using Mode = HostAccess;
inline constexpr std::size_t mode_count = 4;

[[nodiscard]] constexpr bool is_write(Mode mode) {
  return mode == Mode::Write || mode == Mode::SynchronizingWrite;
}

/// What kind of memory a region is. Accesses from Watched onwards are recorded, not just counted.
enum class Space : std::uint8_t { Private, Shared, Host, Watched, Device, Pinned, Managed };

/// A stretch of addresses that are all treated alike.
struct Region {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
  Space space = Space::Private;

  [[nodiscard]] constexpr bool holds(std::uintptr_t address, std::size_t bytes) const {
    return address >= begin && address < end && bytes <= end - address;
  }
};

/// One load or store.
struct Touch {
  std::uintptr_t address = 0;
  std::size_t bytes = 0;
  Mode mode = Mode::Read;
  const void* caller = nullptr;  ///< The instruction's address.
  std::uint8_t alignment = 1;    ///< What its type promises.
};

/// What one instruction has touched since its region was looked up.
struct alignas(64) Site {
  std::uintptr_t run_end = 0;
  std::uintptr_t run_begin = 0;
  Region region;
  std::uint64_t earlier_bytes = 0;  ///< In finished runs, and repeats within runs.
  const void* caller = nullptr;
  std::uint32_t width = 0;  ///< Of one access; 0 while the site is closed.
  Mode mode = Mode::Read;

  [[nodiscard]] std::uint64_t bytes() const { return earlier_bytes + (run_end - run_begin); }
};

/// Knows the memory map, and keeps the results: one for the host, and one for each running grid.
class Observer {
 public:
  /// The region that holds all of `touch`. Does not return if it is not allowed.
  virtual Region locate(const Touch& touch) = 0;
  /// A run in a recorded space has ended.
  virtual void record(const Site& site) = 0;
  /// A site is being closed.
  virtual void count(const Site& site) = 0;

 protected:
  ~Observer() = default;
};

/// The Observer of all host threads.
Observer& host_observer();

/// Sites by the low bits of their instruction's address. Two that collide only cost time.
class SiteTable {
 public:
  /// Null for the host's table, which must be usable before any constructor has run.
  Observer* grid_observer = nullptr;
  /// Set while the simulator's own code runs, which may call a program's `operator new`.
  bool is_muted = false;

  /// Takes note of an access that is about to happen, and returns its site.
  [[gnu::always_inline]] Site& note(const void* address, std::size_t bytes, Mode mode,
                                    const void* caller, std::uint8_t alignment = 1) {
    // A call instruction is at least four bytes long.
    const std::size_t slot = (reinterpret_cast<std::uintptr_t>(caller) / 4) % slots;
    Site& site = sites_[static_cast<std::size_t>(mode)][slot];
    const auto begin = reinterpret_cast<std::uintptr_t>(address);
    if (__builtin_expect(begin == site.run_end && bytes <= site.region.end - begin, 1)) {
      site.run_end = begin + bytes;
    } else {
      jump(site, begin, bytes, caller, {mode, alignment});
    }
    return site;
  }

  /// Reports every open site, so that the next access of each is looked up again.
  void close_all();

 private:
  static constexpr std::size_t slots = 1024;

  // Together they fit one register, so that a hook can end with a jump to jump().
  struct Manner {
    Mode mode;
    std::uint8_t alignment;
  };

  void jump(Site& site, std::uintptr_t address, std::size_t bytes, const void* caller, Manner manner);
  void open(Site& site, const Touch& touch);
  void report(const Site& site);
  Observer& observer() { return grid_observer != nullptr ? *grid_observer : host_observer(); }

  std::array<std::array<Site, slots>, mode_count> sites_{};
  std::array<Site*, mode_count * slots> open_{};
  std::size_t open_count_ = 0;
};

/// Mutes a table for as long as it lives.
class Muted {
 public:
  explicit Muted(SiteTable& table) : table_(table), was_muted_(table.is_muted) {
    table.is_muted = true;
  }
  ~Muted() { table_.is_muted = was_muted_; }
  Muted(const Muted&) = delete;
  Muted& operator=(const Muted&) = delete;

 private:
  SiteTable& table_;
  bool was_muted_;
};

/// The table of all host threads. They take turns, and it is closed between turns.
extern SiteTable host_sites;
/// The table that the calling thread's accesses go to.
extern STREAMS_SIM_THREAD_LOCAL SiteTable* current_sites;

}  // namespace streams::sim::executor
