/// @file
/// An exact set of addresses, and its compact description for a trace.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "sim/hooks.hpp"
#include "trace/basics.hpp"

namespace streams::sim {

/// Long runs are listed, and scattered bytes are bits, so both are quick to add. Strided runs are
/// first laid side by side: those of a struct's fields, or of the threads of a grid-stride loop,
/// mostly fill each other's gaps.
class ByteSet {
 public:
  /// Adds each piece of `run`.
  void add(const Run& run);

  /// Empties the set, and returns what it held as ascending runs that do not touch.
  [[nodiscard]] std::vector<Window> take();

 private:
  static constexpr std::size_t page_bytes = 4096;
  using Page = std::array<std::uint64_t, page_bytes / 64>;
  struct RecentPage {
    std::uintptr_t number = 0;
    Page* bits = nullptr;
  };

  void add_strided(const Run& run);
  void spread_strided();
  void add_bytes(std::uintptr_t begin, std::uintptr_t end);
  void add_other_bytes(std::uintptr_t begin, std::uintptr_t end);
  Page& page(std::uintptr_t number);
  void list_bits(std::uintptr_t number, const Page& bits);

  std::vector<Run> strided_;
  std::vector<Window> runs_;
  std::size_t runs_before_merging_ = 1024;
  std::unordered_map<std::uintptr_t, Page> pages_;
  std::vector<RecentPage> recent_;  ///< Empty while `pages_` is.
};

/// Sorts `runs`, and joins those that overlap or touch.
void merge(std::vector<Window>& runs);

/// How many entries describe() gives at most.
inline constexpr std::size_t most_described = 1U << 14U;

/// Ascending `runs` as accesses, with evenly spaced runs of one length folded into one.
/// Where that still gives too many, neighbours are joined, and marked as only possible.
[[nodiscard]] std::vector<trace::Access> describe(const std::vector<Window>& runs, Mode mode,
                                                  trace::Tick tick = 0);

}  // namespace streams::sim
