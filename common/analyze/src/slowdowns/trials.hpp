/// @file
/// Tries edits on a run, or on a sample of a long one.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "slowdowns/cause.hpp"

namespace streams::analyze {

/// Where in the source a suspect's leader stands.
using Place = std::pair<trace::Optional<trace::SiteId>, CallKind>;

[[nodiscard]] inline Place place_of(const Suspect& suspect) {
  return {suspect.leader->site, suspect.leader->kind};
}

/// The edits to make: by index into `causes`, the places at which to make each.
using Plan = std::map<std::size_t, std::set<Place>>;

/// Consecutive calls, which stand for `weight` times as many, and their suspects.
struct Passage {
  enum class SetUp : std::uint8_t { Free, Kept };

  Passage(const Script& script, Span<CallId> calls, SetUp set_up, double stands_for = 1,
          std::size_t laps = 0);

  [[nodiscard]] WorkList edited(const Plan& plan) const;

  /// How long a replay of `list`, edited or not, takes for all that the passage stands for.
  [[nodiscard]] Nanos duration(const WorkList& changed) const;

  /// How many calls of the run one of its own stands for.
  [[nodiscard]] double weight_of(const trace::Call& call) const;

  WorkList list;
  double weight;
  /// In a steady state, the first call after the first lap. That lap only brings the device's
  /// queues to their usual depth, and is not timed.
  CallId timed_from{};
  std::array<std::vector<Suspect>, causes.size()> suspects;
};

/// One for each process in the window.
[[nodiscard]] std::vector<Script> scripts_of(const Analysis& analysis);

/// Goes through the whole of a long run, a passage at a time.
void for_every_passage(const Analysis& analysis, const std::function<void(const Passage&)>& visit);

/// Only differences between two trials are reported, so that the model's own error cancels.
class Trials {
 public:
  enum class Host : std::uint8_t { AsItWas, Instant };

  explicit Trials(const Analysis& analysis);

  /// Until the last operation ends, added up over the processes.
  [[nodiscard]] Nanos duration(const Plan& plan, Host host = Host::AsItWas);

  [[nodiscard]] Nanos saving(const Plan& plan) { return duration({}) - duration(plan); }

  /// See WorkList::frees_side_copies.
  [[nodiscard]] bool frees_side_copies() const {
    return std::any_of(passages.begin(), passages.end(),
                       [](const Passage& each) { return each.list.frees_side_copies; });
  }

  /// Makes these edits in every later trial.
  void take_as_made(const Plan& plan);

  std::vector<Passage> passages;
  Plan made;
  bool is_sample = false;

 private:
  void add_sample(const Script& script);
  void add_laps(const Script& script, const Loop& loop);

  std::map<std::pair<Plan, Host>, Nanos> durations_;
};

}  // namespace streams::analyze
