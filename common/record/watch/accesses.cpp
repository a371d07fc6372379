/// @file
/// Joins the runs of a launch's pages.
#include "accesses.hpp"

#include <algorithm>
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

}  // namespace

std::vector<trace::Access> accesses_of(std::vector<Run> runs) {
  constexpr std::size_t most_accesses = 16384;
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
