/// @file
/// Runs and bitmaps of addresses.

#include "tracing/byte_set.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace streams::sim {
namespace {

constexpr std::size_t recent_pages = 2048;

// Neighbouring pages never share a place, and those of a stride that is a power of two seldom do.
std::size_t place_of(std::uintptr_t page) { return (page ^ (page / recent_pages)) % recent_pages; }

std::uintptr_t end_of(const Window& run) { return run.begin + run.bytes; }

trace::Access kind_of(Mode mode, trace::Tick tick) {
  trace::Access kind;
  kind.mode = is_write(mode) ? trace::AccessMode::Write : trace::AccessMode::Read;
  if (mode == Mode::Free) kind.mode = trace::AccessMode::Free;
  kind.synchronizing = mode >= Mode::Look && mode <= Mode::Exchange;
  if (mode == Mode::Store) kind.manner = trace::Manner::Store;
  if (mode == Mode::Exchange) kind.manner = trace::Manner::Exchange;
  kind.tick = tick;
  return kind;
}

bool continues(const trace::Access& access, const Window& run) {
  if (access.bytes != run.bytes || access.count == UINT32_MAX) return false;
  if (arena_of(access.address) != arena_of(run.begin)) return false;
  return access.count == 1 || run.begin == access.address + (access.count * access.stride);
}

// Joins `other` to `run` if each of its pieces begins within, or right after, one of `run`'s.
bool widen(Run& run, const Run& other) {
  const std::uintptr_t offset = other.begin - run.begin;
  if (offset > run.bytes || other.step != run.step || other.count != run.count) return false;
  run.bytes = std::max(run.bytes, offset + other.bytes);
  return true;
}

// Closes the narrowest gaps first, so that separate buffers stay apart.
std::vector<trace::Access> coarsen(const std::vector<trace::Access>& accesses) {
  std::vector<std::uint64_t> gaps;
  for (std::size_t i = 1; i < accesses.size(); ++i) {
    gaps.push_back(accesses[i].address - accesses[i - 1].end());
  }
  const auto widest_closed = gaps.end() - most_described;
  std::nth_element(gaps.begin(), widest_closed, gaps.end());

  std::vector<trace::Access> joined;
  for (const trace::Access& access : accesses) {
    if (joined.empty() || access.address - joined.back().end() > *widest_closed) {
      joined.push_back(access);
      continue;
    }
    trace::Access& last = joined.back();
    last.bytes = access.end() - last.address;
    last.count = 1;
    last.stride = 0;
    last.certainty = trace::Certainty::Possible;
  }
  return joined;
}

}  // namespace

[[gnu::always_inline]] inline void ByteSet::add_bytes(std::uintptr_t begin, std::uintptr_t end) {
  const std::uintptr_t number = begin / page_bytes;
  if (!recent_.empty() && end - begin <= 64 && number == (end - 1) / page_bytes) {
    const RecentPage& recent = recent_[place_of(number)];
    if (recent.number == number && recent.bits != nullptr) {
      const std::uint64_t bits = ~std::uint64_t{0} >> (64 - (end - begin));
      std::uint64_t* const word = &(*recent.bits)[begin % page_bytes / 64];
      word[0] |= bits << (begin % 64);
      if ((begin % 64) + (end - begin) > 64) word[1] |= bits >> (64 - (begin % 64));
      return;
    }
  }
  add_other_bytes(begin, end);
}

void ByteSet::add(const Run& run) {
  if (run.count <= 2) {  // Any two pieces are evenly spaced, so they show no pattern yet.
    add_bytes(run.begin, run.begin + run.bytes);
    if (run.count == 2) add_bytes(run.begin + run.step, run.begin + run.step + run.bytes);
    return;
  }
  add_strided(run);
}

[[gnu::noinline]] void ByteSet::add_strided(const Run& run) {
  constexpr std::size_t most_strided = 1U << 14U;
  constexpr std::size_t recent = 8;
  for (std::size_t back = 1; back <= std::min(recent, strided_.size()); ++back) {
    if (widen(strided_[strided_.size() - back], run)) return;
  }
  if (strided_.size() == most_strided) spread_strided();
  strided_.push_back(run);
}

void ByteSet::spread_strided() {
  std::sort(strided_.begin(), strided_.end(), [](const Run& a, const Run& b) {
    return std::tie(a.step, a.count, a.begin) < std::tie(b.step, b.count, b.begin);
  });
  for (auto next = strided_.begin(); next != strided_.end();) {
    Run run = *next++;
    while (next != strided_.end() && widen(run, *next)) ++next;
    if (run.bytes >= run.step) run = {run.begin, ((run.count - 1) * run.step) + run.bytes, 0, 1};
    for (std::size_t i = 0; i < run.count; ++i) {
      add_bytes(run.begin + (i * run.step), run.begin + (i * run.step) + run.bytes);
    }
  }
  strided_.clear();
}

[[gnu::noinline]] void ByteSet::add_other_bytes(std::uintptr_t begin, std::uintptr_t end) {
  constexpr std::size_t few_runs = 64;
  constexpr std::size_t long_run = 512;
  if (end - begin >= long_run || runs_.size() < few_runs) {
    runs_.push_back({begin, end - begin});
    if (runs_.size() < runs_before_merging_) return;
    merge(runs_);
    runs_before_merging_ = std::max(runs_before_merging_, 2 * runs_.size());
    return;
  }
  while (begin < end) {
    const std::size_t bit = begin % 64;
    const std::size_t bits = std::min(64 - bit, end - begin);
    page(begin / page_bytes)[begin % page_bytes / 64] |= (~std::uint64_t{0} >> (64 - bits)) << bit;
    begin += bits;
  }
}

ByteSet::Page& ByteSet::page(std::uintptr_t number) {
  if (recent_.empty()) recent_.resize(recent_pages);
  RecentPage& recent = recent_[place_of(number)];
  if (recent.number != number || recent.bits == nullptr) recent = {number, &pages_[number]};
  return *recent.bits;
}

void ByteSet::list_bits(std::uintptr_t number, const Page& bits) {
  std::uintptr_t base = number * page_bytes;
  for (std::uint64_t word : bits) {
    while (word != 0) {
      const unsigned first = __builtin_ctzll(word);
      const std::uint64_t carried = word + (std::uint64_t{1} << first);
      const unsigned last = carried == 0 ? 64 : __builtin_ctzll(carried);
      if (!runs_.empty() && end_of(runs_.back()) == base + first) {
        runs_.back().bytes += last - first;
      } else {
        runs_.push_back({base + first, last - first});
      }
      word &= carried;
    }
    base += 64;
  }
}

std::vector<Window> ByteSet::take() {
  constexpr std::size_t most_listed = 1U << 16U;
  // One column of a matrix would take a page of bits for each of its cells.
  if (strided_.size() == 1 && strided_.front().count <= most_listed) {
    const Run run = std::exchange(strided_, {}).front();
    for (std::size_t i = 0; i < run.count; ++i)
      runs_.push_back({run.begin + (i * run.step), run.bytes});
  }
  spread_strided();
  if (!pages_.empty()) {
    // In order, since sorting what they hold would take far longer.
    std::vector<std::pair<std::uintptr_t, const Page*>> sorted;
    sorted.reserve(pages_.size());
    for (const auto& [number, bits] : pages_) sorted.emplace_back(number, &bits);
    std::sort(sorted.begin(), sorted.end());
    for (const auto& [number, bits] : sorted) list_bits(number, *bits);
    pages_.clear();
    recent_.clear();
  }
  merge(runs_);
  return std::exchange(runs_, {});
}

void merge(std::vector<Window>& runs) {
  const auto is_before = [](const Window& a, const Window& b) { return a.begin < b.begin; };
  // Mostly a few are followed by many that are in order.
  const auto is_after = [](const Window& a, const Window& b) { return a.begin > b.begin; };
  const auto in_order = std::is_sorted_until(runs.rbegin(), runs.rend(), is_after).base();
  std::stable_sort(runs.begin(), in_order, is_before);
  std::inplace_merge(runs.begin(), in_order, runs.end(), is_before);
  std::size_t kept = 0;
  for (const Window run : runs) {
    if (kept > 0 && run.begin <= end_of(runs[kept - 1])) {
      Window& last = runs[kept - 1];
      last.bytes = std::max(end_of(last), end_of(run)) - last.begin;
    } else {
      runs[kept++] = run;
    }
  }
  runs.resize(kept);
}

std::vector<trace::Access> describe(const std::vector<Window>& runs, Mode mode, trace::Tick tick) {
  trace::Access kind = kind_of(mode, tick);
  std::vector<trace::Access> accesses;
  accesses.reserve(runs.size());
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Window& run = runs[i];
    // Two runs of one length are usually two buffers; three evenly spaced ones are a pattern.
    const bool has_third = i > 0 && i + 1 < runs.size() && runs[i + 1].bytes == run.bytes &&
                           runs[i + 1].begin - run.begin == run.begin - runs[i - 1].begin;
    if (i > 0 && continues(accesses.back(), run) && (accesses.back().count > 1 || has_third)) {
      accesses.back().stride = run.begin - runs[i - 1].begin;
      ++accesses.back().count;
    } else {
      kind.address = run.begin;
      kind.bytes = run.bytes;
      accesses.push_back(kind);
    }
  }
  return accesses.size() > most_described ? coarsen(accesses) : accesses;
}

}  // namespace streams::sim
