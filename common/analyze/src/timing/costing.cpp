/// @file
/// Decides which causes matter.
#include "timing/costing.hpp"

#include <algorithm>

namespace streams::analyze {
namespace {

/// What a real host adds to a short job: the first calls after a pause take several times as long
/// as the rest, and recording slows every call.
constexpr Time host_jitter = std::chrono::milliseconds(1);

std::vector<FindingId> members(Causes causes) {
  std::vector<FindingId> ids;
  for (const FindingId id : removable_causes) {
    if (causes.has(id)) ids.insert(ids.begin(), id);
  }
  return ids;
}

/// Nearly any program would gain from these once all else is cured, so they get no discount.
bool is_ever_present(FindingId id) {
  return id == FindingId::LaunchBound || id == FindingId::SharedQueue;
}

/// What removing a cause saves, on the way from `none` removed to `all`: as the first to go or as
/// the last, whichever is more.
Nanos most_saved(Replay& replay, FindingId id, Causes none, Causes all) {
  const Nanos as_first = replay.duration(none) - replay.duration(none.with(id));
  const Nanos as_last = replay.duration(all.without(id)) - replay.duration(all);
  return std::max(as_first, as_last);
}

/// Leaves out the causes that cost only a little of the host's time, and hold no work apart.
Causes beyond_host_jitter(const Analysis& analysis, Replay& replay, Causes present) {
  const bool jitter_is_negligible = analysis.threshold() > 10 * host_jitter;
  if (analysis.trace.origin.simulated || jitter_is_negligible) return present;
  Causes kept = present;
  for (const FindingId id : members(present)) {
    if (most_saved(replay, id, {}, present) < nanos(analysis.threshold() + host_jitter) &&
        most_saved(replay, id, Causes().with_instant_host(), present.with_instant_host()) <
            nanos(least_cost)) {
      kept = kept.without(id);
    }
  }
  return kept;
}

/// The fewest causes whose removal gains about as much as removing them all.
Causes necessary_causes(const Analysis& analysis, Replay& replay, Causes causes) {
  const Nanos threshold = nanos(analysis.threshold());
  for (const FindingId id : removable_causes) {
    if (!causes.has(id)) continue;
    const Nanos with_it = replay.duration(causes.without(id));
    // A hidden cause is judged on the program that is left when the others have been cured.
    const Nanos then = std::clamp(least_saving * with_it, nanos(least_cost), threshold);
    if (with_it - replay.duration(causes) < (is_ever_present(id) ? threshold : then)) {
      causes = causes.without(id);
    }
  }
  return causes;
}

}  // namespace

std::vector<CostedCause> cost_causes(const Analysis& analysis, Replay& replay, Causes present) {
  const Nanos threshold = nanos(analysis.threshold());
  const auto saving = [&](Causes removed) {
    return replay.duration({}) - replay.duration(removed);
  };
  if (members(present).empty() || saving(present) < threshold) return {};
  present = beyond_host_jitter(analysis, replay, present);
  Causes necessary = necessary_causes(analysis, replay, present);
  if (saving(necessary) < threshold) necessary = {};

  std::vector<CostedCause> costed;
  for (const FindingId id : members(present)) {
    const bool is_last_resort = id == FindingId::LaunchBound || id == FindingId::SameStream;
    if (!necessary.has(id) && is_last_resort) continue;
    CostedCause cause{id, to_time(saving(Causes().with(id)))};
    if (necessary.has(id)) {
      cause.others = members(necessary.without(id));
      cause.total = to_time(saving(necessary));
    }
    if (nanos(cause.cost) < threshold) {
      if (!necessary.has(id)) continue;
      cause.cost = to_time(saving(necessary) - saving(necessary.without(id)));
      cause.hidden_by = cause.others;
      if (cause.cost < least_cost) continue;
    }
    costed.push_back(std::move(cause));
  }
  return costed;
}

}  // namespace streams::analyze
