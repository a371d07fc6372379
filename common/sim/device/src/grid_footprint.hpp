/// @file
/// The bytes that a grid touches, in steps that its flags divide.
#pragma once

#include <array>
#include <vector>

#include "access_sites.hpp"
#include "sim/launch.hpp"
#include "tracing/byte_set.hpp"
#include "tracing/ticks.hpp"

namespace streams::sim::executor {

/// Whoever sees a flag comes after what the grid did before setting it, but not after the rest.
/// And only what the grid does after a look comes after the write that it saw.
class GridFootprint {
 public:
  explicit GridFootprint(SiteTable& sites) : sites_(sites) {}

  /// Starts afresh. With no `order`, bytes are only counted.
  void begin(AccessOrder* order);
  /// Moves all steps into `result`. The sites must have been closed.
  void finish(GridResult& result, std::uint64_t cache_bytes);

  /// A run of a site has ended.
  void add(Mode mode, const Run& run) { sets_[static_cast<std::size_t>(mode)].add(run); }

  /// The grid looks at a flag, as a Look or an Exchange.
  void look(Window bytes, Mode mode);
  /// The grid has written what others may be waiting for.
  void signal();
  /// The grid goes on after others have run.
  void resume();

  /// Whether the running block of a programmatic launch has yet to wait for the kernel ahead of it.
  /// A look at a flag counts as that wait.
  [[nodiscard]] bool is_early() const { return is_early_; }
  void set_early(bool is_early);

 private:
  bool may_cut();
  void end_step();

  SiteTable& sites_;
  AccessOrder* order_ = nullptr;
  trace::Tick tick_ = 0;
  bool is_early_ = false;
  SeenValues seen_;
  /// Of the open step. Sites add every look to theirs, which serves only to count its bytes.
  std::array<ByteSet, mode_count> sets_;
  std::array<ByteSet, 2> looks_;  ///< Those that found a new value: plain looks, and exchanges.
  std::array<std::vector<Window>, mode_count> all_runs_;
  std::vector<trace::Access> accesses_;
};

}  // namespace streams::sim::executor
