/// @file
/// Sees every load and store cheaply, by gathering those of one instruction into runs.
///
/// An instruction in a loop, or in one thread after another, mostly moves through memory in equal
/// steps. So each has a Site, and the usual hook only lengthens that site's run by one step.
/// Looking an address up, and recording it, happen once for a run.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "sim/generated.h"
#include "sim/hooks.hpp"

namespace streams::sim::executor {

/// The modes that sites have: all up to Mode::Store.
inline constexpr std::size_t mode_count = 5;

/// What kind of memory a region is. Accesses from Watched onwards are recorded, not just counted.
enum class Space : std::uint8_t { Private, Shared, Host, Watched, Device, Pinned, Managed };

/// A stretch of addresses that are all treated alike.
struct Region {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
  Space space = Space::Private;
  bool may_be_unwritten = false;
  Stack stack{};  ///< Of the host code that touches it, if it is Watched.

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

/// The compiler calls the 16-byte hook for a pair of doubles too, and a range hook for any access
/// that is less aligned than this.
constexpr std::uint8_t alignment_of(std::size_t bytes) { return bytes < 8 ? bytes : 8; }

/// What one instruction has touched since its region was looked up. Where accesses are only
/// counted, its run is the whole region from the start, so that all of them lie within it.
struct alignas(64) Site {
  const void* caller = nullptr;  ///< Null while the site is closed.
  std::uintptr_t next = 0;       ///< The address that continues the run.
  std::uintptr_t highest = 0;    ///< The last address at which an access is within the region.
  std::uintptr_t step = 0;
  std::uintptr_t run_begin = 0;
  std::uintptr_t lowest = 0;
  std::uint64_t accesses = 0;  ///< In finished runs, and repeats within runs.
  std::uint32_t bytes = 0;     ///< Of one access.
  Mode mode = Mode::Read;
  Space space = Space::Private;
  bool may_be_unwritten = false;
  std::uint8_t short_runs = 0;  ///< In a row. It wraps around.

  [[nodiscard]] Run run() const {
    const std::uintptr_t length = next - run_begin;
    if (step == 4)
      return {run_begin, bytes, step, length / 4};  // The usual case, with no division.
    if (length <= 2 * step) return {run_begin, bytes, step, length == step ? 1U : 2U};
    return {run_begin, bytes, step, length / step};
  }
};

/// A site whose run begins with `touch`.
[[nodiscard]] inline Site site_for(const Touch& touch, const Region& region) {
  return {touch.caller,
          touch.address + touch.bytes,
          region.end - touch.bytes,
          touch.bytes,
          touch.address,
          region.begin,
          0,
          static_cast<std::uint32_t>(touch.bytes),
          touch.mode,
          region.space,
          region.may_be_unwritten};
}

// The simulator's compiler gives a kernel's own accesses their sites, in inline_hooks.cpp.
static_assert(sizeof(Site) == 64 && offsetof(Site, next) == 8 && offsetof(Site, highest) == 16 &&
              offsetof(Site, step) == 24 && offsetof(Site, run_begin) == 32 &&
              offsetof(Site, accesses) == 48);

/// Set while the calling thread's observer wants to hear of each access.
extern STREAMS_SIM_THREAD_LOCAL bool is_sampling;

/// Knows the memory map, and keeps the results: one for the host, and one for each running grid.
class Observer {
 public:
  /// The region that holds all of `touch`. Does not return if it is not allowed.
  virtual Region locate(const Touch& touch) = 0;
  /// A run in a recorded space has ended.
  virtual void record(const Site& site, const Run& run, Stack stack) = 0;
  /// An access is about to happen, while is_sampling is set.
  virtual void sample(const Site& /*site*/, std::uintptr_t /*address*/) {}
  /// A site is being closed.
  virtual void count(const Site& site) = 0;

 protected:
  ~Observer() = default;
};

/// Whether the runtime should hear of the host touching any of these bytes.
[[nodiscard]] bool is_watched_on_host(std::uintptr_t address, std::size_t bytes);

/// A library function that the program's host code has called uses these bytes.
void note_host_buffer(const void* buffer, std::size_t bytes, Mode mode, const void* caller);

/// Has the host's accesses of a `__managed__` or other device variable reported from now on.
void watch_variable(Window variable);

/// The Observer of all host threads.
Observer& host_observer();

/// Sites by the low bits of their instruction's address. Two that collide take turns. A grid's
/// table also opens and closes the sites that a kernel brings, which all grids share.
class SiteTable {
 public:
  /// Null for the host's table, which must be usable before any constructor has run.
  Observer* grid_observer = nullptr;
  /// Set while the simulator's own code runs, which may call a program's `operator new`.
  bool is_muted = false;

  /// Takes note of an access that is about to happen, at an instruction that always has this size.
  template <Mode How, std::size_t Bytes>
  [[gnu::always_inline]] Site& note(const void* pointer, const void* caller) {
    Site& site = site_of(How, caller);
    if (!note_if_usual<Bytes>(site, pointer, caller)) leave_run<How, Bytes>(pointer, caller, site);
    return site;
  }

  /// The first half of note(), for an access that continues its site's run or lies within it.
  template <std::size_t Bytes>
  [[gnu::always_inline]] bool note_if_usual(Site& site, const void* pointer, const void* caller) {
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    if (__builtin_expect(caller != site.caller || is_sampling, 0)) return false;
    if (__builtin_expect(address == site.next && address <= site.highest, 1)) {
      site.next = address + site.step;
      return true;
    }
    const std::uintptr_t latest = site.next - site.step;
    const bool is_within = address - site.run_begin <= latest - site.run_begin &&
                           site.step == Bytes && address % alignment_of(Bytes) == 0;
    if (__builtin_expect(!is_within && address != latest, 0)) return false;
    ++site.accesses;
    return true;
  }

  /// The second half, for any other.
  template <Mode How, std::size_t Bytes>
  static void leave_run(const void* pointer, const void* caller, Site& site);

  Site& site_of(Mode mode, const void* caller) {
    // A call instruction is at least four bytes long.
    const std::size_t slot = (reinterpret_cast<std::uintptr_t>(caller) / 4) % slots;
    return sites_[static_cast<std::size_t>(mode)][slot];
  }

  /// A kernel's own sites do not ask whether it is sampling, so they stay closed while it is.
  Site& unless_sampling(Site& own, Mode mode, const void* caller) {
    return is_sampling ? site_of(mode, caller) : own;
  }
  /// Sets is_sampling.
  void set_sampling(bool is_on) {
    is_sampling = is_on;
    if (is_on && has_unsampled_sites_) close_all();
  }

  /// The same for any size. `touch.bytes` is from 1 to 2^32 - 1.
  Site& note(const Touch& touch) {
    Site& site = site_of(touch.mode, touch.caller);
    note_at(site, touch);
    return site;
  }

  /// Reports every open site, so that the next access of each is looked up again.
  void close_all();

 private:
  static constexpr std::size_t slots = 1024;

  /// Only the host's sites have one.
  Stack& stack_of(const Site& site) {
    const auto mode = static_cast<std::size_t>(site.mode);
    return stacks_[mode][&site - sites_[mode].data()];
  }

  void note_at(Site& site, const Touch& touch);
  void extend(Site& site, const Touch& touch);
  void end_run(Site& site);
  void open(Site& site, const Touch& touch);
  void report(Site& site);
  Observer& observer() { return grid_observer != nullptr ? *grid_observer : host_observer(); }

  std::array<std::array<Site, slots>, mode_count> sites_{};
  std::array<std::array<Stack, slots>, mode_count> stacks_{};  ///< Apart, to keep a Site small.
  std::array<Site*, mode_count * slots> open_{};
  std::size_t open_count_ = 0;
  bool has_unsampled_sites_ = false;  ///< Open ones, from while is_sampling was not set.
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

template <Mode How, std::size_t Bytes>
[[gnu::noinline, gnu::flatten]] void SiteTable::leave_run(const void* pointer, const void* caller,
                                                          Site& site) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  current_sites->note_at(site, {address, Bytes, How, caller, alignment_of(Bytes)});
}

}  // namespace streams::sim::executor
