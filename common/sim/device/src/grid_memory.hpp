/// @file
/// The memory that a running grid may touch, and what it has touched.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "access_sites.hpp"
#include "byte_set.hpp"
#include "sim/launch.hpp"

namespace streams::sim::executor {

class Grid;

/// Checks a grid's accesses, and gathers their footprint.
class GridMemory final : public Observer {
 public:
  explicit GridMemory(Grid& grid) : grid_(grid) { sites.grid_observer = this; }

  /// Starts afresh. The grid's own frames on the calling thread's stack lie below `stack_top`.
  void begin(const Launch& launch, const void* stack_top);
  /// Closes the sites, and moves the counts and the footprint into `result`.
  void finish(GridResult& result, bool list_accesses);
  /// Makes the next access of global memory go through locate().
  void forget_global_regions();

  Region locate(const Touch& touch) override;
  void record(const Site& site, const Run& run) override;
  void count(const Site& site) override;

  SiteTable sites;

 private:
  [[nodiscard]] std::optional<Region> own_region(const Touch& touch) const;
  [[nodiscard]] std::string explain_illegal(const Touch& touch) const;
  void check_alignment(const Touch& touch);

  Grid& grid_;
  std::uintptr_t stack_top_ = 0;
  Region arguments_;
  Region dynamic_shared_;
  bool has_global_regions_ = false;
  GridWork work_;
  std::array<ByteSet, mode_count> footprints_;
};

}  // namespace streams::sim::executor
