/// @file
/// The memory that a running grid may touch, and what it has touched.
#pragma once

#include <optional>
#include <string>

#include "access_sites.hpp"
#include "grid_footprint.hpp"
#include "sim/launch.hpp"
#include "warp_sampler.hpp"

namespace streams::sim::executor {

class Grid;

/// Checks a grid's accesses, and gathers their footprint.
class GridMemory final : public Observer {
 public:
  explicit GridMemory(Grid& grid) : grid_(grid) { sites.grid_observer = this; }

  /// Starts afresh. The grid's own frames on the calling thread's stack lie below `stack_top`.
  void begin(const Launch& launch, const void* stack_top, AccessOrder* order);
  /// Closes the sites, and moves the counts and the footprint into `result`.
  void finish(GridResult& result, std::uint64_t cache_bytes);
  /// Makes the next access of global memory go through locate().
  void forget_global_regions();
  /// A read has found what new memory is filled with. Notes it if nothing has written there.
  void check_written(Site& site, std::uintptr_t address, std::size_t bytes);
  /// An atomic function, whose load was at `site`, changes `address`.
  void note_atomic(const Site& site, std::uintptr_t address, Use use);

  /// The shared memory that blocks have touched so far.
  [[nodiscard]] const std::vector<Window>& shared_in_use() const { return shared_in_use_; }

  /// The region that holds all of `touch`, if the grid may use it. Alignment is not checked.
  [[nodiscard]] std::optional<Region> find(const Touch& touch) const;

  Region locate(const Touch& touch) override;
  void record(const Site& site, const Run& run, Stack stack) override;
  void sample(const Site& site, std::uintptr_t address) override;
  void count(const Site& site) override;

  SiteTable sites;
  GridFootprint footprint{sites};
  WarpSampler sampler;
  bool has_fenced = false;  ///< Then even its counters may be meant as flags.

 private:
  [[nodiscard]] std::optional<Region> own_region(const Touch& touch) const;
  [[nodiscard]] std::optional<Region> other_region(const Touch& touch) const;
  [[nodiscard]] std::string explain_illegal(const Touch& touch) const;
  void mark_writes();
  /// Takes `why` over, since no destructor of the caller's will run.
  [[noreturn]] void stop_at(const Touch& touch, cudaError_t error, std::string&& why);

  Grid& grid_;
  std::uintptr_t stack_top_ = 0;
  Region arguments_;
  Region dynamic_shared_;
  std::vector<Window> shared_in_use_;
  Run written_{};  ///< Neighbouring writes that are not yet marked. None outlasts its site.
  bool has_global_regions_ = false;
  bool checks_written_ = false;
  std::optional<UnwrittenRead> unwritten_read_;
  std::uint64_t pinned_bytes_read_ = 0;
  std::uint64_t pinned_bytes_written_ = 0;
};

}  // namespace streams::sim::executor
