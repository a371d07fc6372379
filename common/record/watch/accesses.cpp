/// @file
/// Joins the runs of a launch's pages.
#include "accesses.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <tuple>

namespace streams::record::watch {
namespace {

std::uint64_t end_of(const Run& run) {
  return run.address + ((run.count - 1) * run.stride) + run.bytes;
}

trace::Access access_of(const Run& run) {
  const bool writes = static_cast<unsigned>(run.kind) % 2 == 1;
  return {run.address,
          run.bytes,
          writes ? trace::AccessMode::Write : trace::AccessMode::Read,
          run.is_scatter ? trace::Certainty::Possible : trace::Certainty::Exact,
          run.kind >= TouchKind::Look,
          run.kind == TouchKind::Store ? trace::Manner::Store : trace::Manner::Usual,
          run.count,
          run.stride};
}

/// Puts together the sorted runs that `join` can.
template <typename Join>
void join_runs(std::vector<Run>& runs, Join join) {
  std::size_t kept = 0;
  for (const Run& run : runs) {
    if (kept == 0 || !join(runs[kept - 1], run)) runs[kept++] = run;
  }
  runs.resize(kept);
}

/// Puts the runs of a page that had several slots together, as if it had had one.
void refold(std::vector<Run>::iterator first, std::vector<Run>::iterator last,
            std::vector<Run>& out) {
  Slot slot{};
  for (auto run = first; run != last; ++run) {
    if (run->is_scatter) out.push_back(*run);
    for (std::uint64_t i = 0; !run->is_scatter && i < run->count * run->bytes; ++i) {
      const std::uint64_t byte = run->address + (i / run->bytes * run->stride) + (i % run->bytes);
      slot.words[(byte / 32) % page_words].of_kind[static_cast<unsigned>(run->kind) % 2] |=
          1U << (byte % 32);
    }
  }
  for (Marks& marks : slot.words) marks.of_kind[0] &= ~marks.of_kind[1];
  const auto kind = static_cast<TouchKind>(static_cast<unsigned>(first->kind) / 2 * 2);
  const Run page{first->address >> page_bits << page_bits, 0, 0, 1, first->ticket, kind};
  for (const unsigned side : {0, 1}) {
    std::array<Run, most_runs_in_page> folded{};
    detail::fold(slot, side, page, folded.data());
    std::copy_if(folded.begin(), folded.end(), std::back_inserter(out),
                 [](const Run& run) { return run.ticket != 0; });
  }
}

std::vector<Run> with_one_slot_a_page(std::vector<Run> runs) {
  const auto by_page = [](const Run& a, const Run& b) {
    return std::pair(a.address >> page_bits, static_cast<unsigned>(a.kind) / 2) <
           std::pair(b.address >> page_bits, static_cast<unsigned>(b.kind) / 2);
  };
  std::sort(runs.begin(), runs.end(), by_page);
  std::vector<Run> out;
  for (auto first = runs.begin(); first != runs.end();) {
    const auto last =
        std::find_if(first, runs.end(), [&](const Run& run) { return by_page(*first, run); });
    if (std::all_of(first, last, [&](const Run& run) { return run.slot == first->slot; })) {
      out.insert(out.end(), first, last);
    } else {
      refold(first, last, out);
    }
    first = last;
  }
  return out;
}

}  // namespace

std::vector<trace::Access> accesses_of(std::vector<Run> runs) {
  constexpr std::size_t most_accesses = 16384;
  runs = with_one_slot_a_page(std::move(runs));
  std::sort(runs.begin(), runs.end(), [](const Run& a, const Run& b) {
    return std::tie(a.kind, a.address) < std::tie(b.kind, b.address);
  });
  // Pages are joined first, lest two stretches of one page each pass for a stride.
  join_runs(runs, [](Run& run, const Run& next) {
    return next.address <= end_of(run) && extend(run, next);
  });
  join_runs(runs, extend);
  for (std::uint64_t reach = 256; runs.size() > most_accesses; reach *= 16) {
    join_runs(runs, [&](Run& run, const Run& next) {
      if (run.kind != next.kind || next.address > end_of(run) + reach) return false;
      const std::uint64_t end = std::max(end_of(run), end_of(next));
      run = {run.address, end - run.address, 0, 1, run.ticket, run.kind, true};
      return true;
    });
  }
  std::vector<trace::Access> accesses(runs.size());
  std::transform(runs.begin(), runs.end(), accesses.begin(), access_of);
  return accesses;
}

}  // namespace streams::record::watch
