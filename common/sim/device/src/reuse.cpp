/// @file
/// Keeps the time of last use for one byte of each page. Time is measured in bytes used.
#include "reuse.hpp"

#include <algorithm>
#include <array>

#include "warp_request.hpp"

namespace streams::sim::executor {
namespace {

constexpr std::uintptr_t page_bytes = 4096;

struct LastUse {
  std::uintptr_t page = 0;
  std::uint64_t time = 0;
};

/// Pages that share an entry evict each other, but these cover far more than any cache.
std::array<LastUse, std::size_t{1} << 17U> last_uses;
std::uint64_t bytes_used = 0;
std::uint64_t bytes_used_at_launch = 0;

/// A fixed place in the page would follow only one column of a matrix.
std::uintptr_t watched_byte_of(std::uintptr_t page) {
  constexpr std::uint64_t mixer = 0x9e3779b97f4a7c15U;
  return (page * page_bytes) + ((page * mixer) >> 52U);
}

/// A cache is not used evenly, and a large one keeps a copy in each of its halves. So it begins to
/// lose bytes long before it has seen as many as it can hold.
double chance_of_staying(std::uint64_t bytes_since, std::uint64_t cache_bytes) {
  constexpr double none_lost = 0.55;
  constexpr double all_lost = 0.85;
  const double filled = static_cast<double>(bytes_since) / static_cast<double>(cache_bytes + 1);
  return std::clamp((all_lost - filled) / (all_lost - none_lost), 0.0, 1.0);
}

}  // namespace

double use_cache(const std::vector<Window>& runs, std::uint64_t cache_bytes, bool begins_launch) {
  if (begins_launch) bytes_used_at_launch = bytes_used;
  const std::uint64_t now = bytes_used;
  double pages = 0;
  double found = 0;
  for (const Window& run : runs) {
    // The address of a `__device__` variable differs from one run of the program to the next.
    if (arena_of(run.begin) == Arena::None) continue;
    const std::uintptr_t end = run.begin + run.bytes;
    for (std::uintptr_t page = run.begin / page_bytes; page * page_bytes < end; ++page) {
      if (watched_byte_of(page) - run.begin >= run.bytes) continue;
      LastUse& last = last_uses[page % last_uses.size()];
      const bool is_known = last.page == page;
      const double chance = is_known ? chance_of_staying(now - last.time, cache_bytes) : 0;
      found += chance;
      ++pages;
      // A table that every wave of a kernel reads takes its room only once, if it stays. Half a
      // line takes the room of a whole one.
      if (chance < 1 || last.time < bytes_used_at_launch) {
        bytes_used += run.bytes < line_bytes ? 2 * page_bytes : page_bytes;
      }
      last = {page, now};
    }
  }
  // So few bytes that none is watched are taken to be in any cache.
  return pages > 0 ? found / pages : chance_of_staying(page_bytes, cache_bytes);
}

}  // namespace streams::sim::executor
