/// @file
/// Decides which edits are worth making, and which of them belong together.
#include "slowdowns/costing.hpp"

#include <algorithm>

namespace streams::analyze {
namespace {

/// What a real host adds to a short job: the first calls after a pause take several times as long
/// as the rest, and recording slows every call.
constexpr Time host_jitter = std::chrono::milliseconds(1);

Plan without(Plan plan, std::size_t cause) {
  plan.erase(cause);
  return plan;
}

/// What an edit saves as the first to be made or as the last, whichever is more.
Nanos most_saved(Trials& trials, const Plan& all, std::size_t cause, Trials::Host host) {
  return std::max(trials.duration({}, host) - trials.duration({*all.find(cause)}, host),
                  trials.duration(without(all, cause), host) - trials.duration(all, host));
}

/// Leaves out the causes that cost only a little of the host's time, and hold no work apart.
Plan beyond_host_jitter(const Analysis& analysis, Trials& trials, const Plan& all) {
  if (analysis.trace.origin.simulated || analysis.threshold() > 10 * host_jitter) return all;
  Plan kept = all;
  for (const auto& [cause, places] : all) {
    if (most_saved(trials, all, cause, Trials::Host::AsItWas) <
            nanos(analysis.threshold() + host_jitter) &&
        most_saved(trials, all, cause, Trials::Host::Instant) < nanos(least_cost)) {
      kept.erase(cause);
    }
  }
  return kept;
}

/// A hidden cause is judged on the program that is left when the others have been cured. Nearly
/// any program would then gain from quicker launches or more connections, so those are not.
Plan necessary_causes(const Analysis& analysis, Trials& trials, Plan plan) {
  const Nanos threshold = nanos(analysis.threshold());
  const std::size_t host_work_place =
      std::find(causes.begin(), causes.end(), &host_work) - causes.begin();
  for (std::size_t cause = causes.size(); cause-- > 0;) {
    if (plan.count(cause) == 0) continue;
    const Nanos left = trials.duration(without(plan, cause));
    const bool is_ever_present =
        causes.at(cause)->id == FindingId::LaunchBound || causes.at(cause) == &shared_queue;
    const Nanos needed =
        is_ever_present ? threshold : std::clamp(least_saving * left, nanos(least_cost), threshold);
    if (left - trials.duration(plan) >= needed) continue;
    // A wait is at fault even if a host with no work of its own would not notice it.
    const Plan rest = without(plan, host_work_place);
    if (!holds_the_host(*causes.at(cause)) ||
        trials.duration(without(rest, cause)) - trials.duration(rest) < threshold) {
      plan.erase(cause);
    }
  }
  return plan;
}

/// A cause's places, those with the least delay first.
std::vector<Place> places_by_delay(const Trials& trials, std::size_t cause) {
  std::map<Place, Time> delays;
  for (const Passage& passage : trials.passages) {
    for (const Suspect& suspect : passage.suspects.at(cause))
      delays[place_of(suspect)] += suspect.delay;
  }
  std::vector<Place> places;
  places.reserve(delays.size());
  for (const auto& [place, delay] : delays) places.push_back(place);
  std::stable_sort(places.begin(), places.end(),
                   [&](const Place& a, const Place& b) { return delays[a] < delays[b]; });
  return places;
}

/// Leaves alone the parts of the program in which an edit gains next to nothing.
Plan necessary_places(Trials& trials, Plan plan) {
  constexpr std::size_t most_tries = 12;
  constexpr double negligible = 0.02;
  Nanos best = trials.saving(plan);
  for (auto& [cause, kept] : plan) {
    const std::vector<Place> places = places_by_delay(trials, cause);
    const std::size_t batch = (places.size() + most_tries - 1) / most_tries;
    for (std::size_t first = 0; first < places.size(); first += batch) {
      const std::set<Place> before = kept;
      for (std::size_t i = first; i < std::min(first + batch, places.size()); ++i)
        kept.erase(places[i]);
      if (kept.empty() || trials.saving(plan) < (1 - negligible) * best) kept = before;
      best = std::max(best, trials.saving(plan));
    }
  }
  return plan;
}

/// As observed, in the whole run.
Nanos total_delay(const Trials& trials, std::size_t cause) {
  Nanos total = 0;
  for (const Passage& passage : trials.passages) {
    for (const Suspect& suspect : passage.suspects.at(cause))
      total += passage.weight * nanos(suspect.delay);
  }
  return total;
}

Round round_of(const Cause& cause) {
  if (&cause == &host_work) return Round::HostWork;
  return &cause == &launch_bound ? Round::Launches : Round::Waits;
}

/// What the two slowest of many laps take beyond the third slowest. Quicker launches would hide
/// that behind a longer backlog, but they are not its cause.
Time rare_stalls(const Loop& laps) {
  constexpr std::size_t many = 8;
  if (laps.size() < many) return {};
  std::vector<Time> periods;
  for (auto lap = laps.begin() + 1; lap != laps.end(); ++lap) periods.push_back(lap->period);
  std::partial_sort(periods.begin(), periods.begin() + 3, periods.end(), std::greater<>());
  return periods[0] + periods[1] - (2 * periods[2]);
}

Plan joined(Plan plan, const Plan& more) {
  plan.insert(more.begin(), more.end());
  return plan;
}

}  // namespace

std::vector<Round> rounds_for(const Analysis& analysis) {
  if (!analysis.is_foreign) return {Round::All};
  // A replay begins with empty queues, so it can idle where the real device lived off its backlog.
  const bool is_kept_busy = analysis.loops.size() == 1 &&
                            (analysis.period * static_cast<Time::rep>(analysis.loops[0].size())) -
                                    analysis.device_busy - rare_stalls(analysis.loops[0]) <
                                analysis.threshold();
  if (is_kept_busy) return {Round::Waits};
  return {Round::Waits, Round::HostWork, Round::Launches};
}

Plan best_plan(const Analysis& analysis, Trials& trials, Round round) {
  const auto is_enough = [&](const Plan& plan) {
    return !plan.empty() && trials.saving(plan) >= nanos(analysis.threshold());
  };
  Plan plan;
  for (std::size_t cause = 0; cause < causes.size(); ++cause) {
    const bool is_launching = causes.at(cause)->id == FindingId::LaunchBound;
    if (round != Round::All && round != round_of(*causes.at(cause))) continue;
    const std::vector<Place> places = places_by_delay(trials, cause);
    // Whatever a quicker host gains far beyond its own time is luck in who gets the device first.
    const bool is_luck =
        is_launching && 2 * total_delay(trials, cause) < nanos(analysis.threshold());
    if (!places.empty() && !is_luck) plan[cause] = {places.begin(), places.end()};
  }
  if (plan.empty() || !is_enough(necessary_causes(analysis, trials, plan))) return {};
  plan = necessary_causes(analysis, trials, beyond_host_jitter(analysis, trials, plan));
  return is_enough(plan) ? necessary_places(trials, plan) : Plan();
}

std::vector<Remedy> remedies_of(const Analysis& analysis, Trials& trials, const Plan& plan) {
  constexpr double most_of_it = 0.8;
  std::vector<Remedy> remedies;
  Plan leaders;
  Plan followers;
  for (const auto& edit : plan) {
    const bool pays = trials.saving({edit}) >= nanos(analysis.threshold());
    (pays ? leaders : followers).insert(edit);
    if (pays) remedies.push_back({edit.first, {edit}});
  }
  if (followers.empty()) return remedies;
  if (remedies.empty()) {
    // A cause that delayed nothing would be in the way only once another had gone.
    const auto was_seen = [&](const Plan::value_type& edit) {
      return total_delay(trials, edit.first) > 0;
    };
    const auto first = std::find_if(plan.begin(), plan.end(), was_seen);
    return {{(first != plan.end() ? first : plan.begin())->first, plan}};
  }
  const auto best_by = [&](auto gain) {
    return std::max_element(
        remedies.begin(), remedies.end(),
        [&](const Remedy& a, const Remedy& b) { return gain(a.plan) < gain(b.plan); });
  };
  const auto gain_after = [&](const Plan& first) {
    return trials.saving(joined(first, followers)) - trials.saving(first);
  };
  Remedy& needed = *best_by(gain_after);
  if (gain_after(needed.plan) < most_of_it * gain_after(leaders)) {
    const std::size_t best =
        best_by([&](const Plan& first) { return trials.saving(first); })->leader;
    const auto wait = std::find_if(remedies.begin(), remedies.end(), [](const Remedy& each) {
      return holds_the_host(*causes.at(each.leader));
    });
    return {{causes.at(best) == &host_work && wait != remedies.end() ? wait->leader : best, plan}};
  }
  needed.plan = joined(needed.plan, followers);
  return remedies;
}

}  // namespace streams::analyze
