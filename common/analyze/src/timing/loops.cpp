/// @file
/// Cuts a process's work into steps, at the profiler's marks or else where it repeats.
#include "timing/loops.hpp"

#include <algorithm>
#include <map>

#include "support/text.hpp"

namespace streams::analyze {
namespace loops_parts {
namespace {

/// Two laps of this many calls are not alike by chance. Shorter ones must come three times.
constexpr std::size_t long_lap = 20;

/// A call that issued work.
struct Issue {
  CallId call{};
  std::uint64_t signature = 0;  ///< Of what the work is, whatever its size or stream.
  Time end{};
  Time computing{};  ///< Its kernels' durations.
  std::size_t operations_before = 0;
};

/// Places in a list of issues: each lap's first, and the last lap's end.
using Cuts = std::vector<std::size_t>;

std::vector<Issue> issues_in(const WorkGraph& graph, Span<trace::Call> calls) {
  std::vector<Issue> issues;
  std::size_t operations = 0;
  for (const trace::Call& call : calls) {
    for (NodeIndex node = graph.first_node(call.id); node != graph.end_node(call.id); ++node) {
      const trace::Operation* const work = graph.nodes[node].operation;
      if (work == nullptr) continue;
      if (issues.empty() || issues.back().call != call.id)
        issues.push_back({call.id, 0, {}, {}, operations});
      ++operations;
      issues.back().signature +=
          std::hash<std::string_view>()(work->name.view()) *
          (1 + (8 * index(work->kind)) + (2 * index(direction(work->transfer))));
      issues.back().end = std::max(issues.back().end, work->time.end);
      if (work->kind == OperationKind::Kernel) issues.back().computing += work->time.duration();
    }
  }
  return issues;
}

/// A graph's launch counts for all its nodes, but the very last for one.
std::size_t operations_between(const std::vector<Issue>& issues, std::size_t first,
                               std::size_t end) {
  const auto before = [&](std::size_t place) {
    return place < issues.size() ? issues[place].operations_before
                                 : issues.back().operations_before + 1;
  };
  return before(end) - before(first);
}

/// Cuts at every return of one pair of neighbours, and takes the pair whose like laps cover most.
/// Long laps may differ a little, since libraries choose their kernels by the data's shape.
Cuts where_it_repeats(const std::vector<Issue>& issues, std::size_t from) {
  std::vector<std::uint64_t> sums{0};
  std::map<std::pair<std::uint64_t, std::uint64_t>, Cuts> returns;
  for (std::size_t i = 0; i < issues.size(); ++i) {
    sums.push_back(sums.back() + issues[i].signature);
    if (i >= from && i + 1 < issues.size())
      returns[{issues[i].signature, issues[i + 1].signature}].push_back(i);
  }
  const auto are_alike = [&](std::size_t first, std::size_t second, std::size_t end) {
    const auto [shorter, longer] = std::minmax({second - first, end - second});
    return sums[second] - sums[first] == sums[end] - sums[second] ||
           (shorter >= long_lap && 10 * longer <= 11 * shorter);
  };
  Cuts best{0};
  const auto merit = [&](const Cuts& cuts) {
    return std::pair(operations_between(issues, cuts.front(), cuts.back()), cuts.back());
  };
  for (const auto& [pair, places] : returns) {
    for (std::size_t first = 0, last = 1; last < places.size(); first = last++) {
      while (last + 1 < places.size() &&
             are_alike(places[last - 1], places[last], places[last + 1]))
        ++last;
      Cuts cuts(places.begin() + first, places.begin() + last + 1);
      const std::size_t end = std::min(issues.size(), (2 * places[last]) - places[last - 1]);
      if (are_alike(places[last - 1], places[last], end)) cuts.push_back(end);
      const bool repeats = cuts.size() > 3 || (cuts.size() == 3 && cuts[1] - cuts[0] >= long_lap);
      if (repeats && merit(cuts) > merit(best)) best = std::move(cuts);
    }
  }
  return best;
}

Cuts at_marks(const trace::Trace& trace, const std::vector<Issue>& issues) {
  Cuts cuts;
  const auto first_at = [&](Time time) -> std::size_t {
    return std::partition_point(
               issues.begin(), issues.end(),
               [&](const Issue& each) { return trace[each.call].time.start < time; }) -
           issues.begin();
  };
  for (const trace::Range& range : trace.ranges) {
    if (!support::starts_with(range.name, "ProfilerStep#") ||
        trace[range.thread].process != trace[trace[issues.front().call].thread].process) {
      continue;
    }
    if (cuts.empty()) cuts.push_back(first_at(range.time.start));
    if (first_at(range.time.end) > cuts.back()) cuts.push_back(first_at(range.time.end));
  }
  // The profiler's own last step holds only what came after the loop.
  const std::size_t n = cuts.size();
  if (n > 2 && 2 * (cuts[n - 1] - cuts[n - 2]) < cuts[n - 2] - cuts[n - 3]) cuts.pop_back();
  return cuts;
}

/// A loop is only one phase of a program if it has less than half of the work since `from`, if much
/// follows it, or if what precedes it computes for longer than tuning would.
bool is_the_main_part(const Cuts& cuts, const std::vector<Issue>& issues, std::size_t from) {
  constexpr int margin = 4;
  const auto computing = [&](std::size_t first, std::size_t end) {
    Time total{};
    for (std::size_t i = first; i < end; ++i) total += issues[i].computing;
    return total;
  };
  const Time within = computing(cuts.front(), cuts.back());
  return 2 * operations_between(issues, cuts.front(), cuts.back()) >=
             operations_between(issues, from, issues.size()) &&
         computing(0, cuts.front()) / margin < within &&
         computing(cuts.back(), issues.size()) <= (within / margin) + computing(cuts[0], cuts[1]);
}

/// Laps of about the same length must also hold mostly the same work.
bool ends_in_like_laps(const Cuts& cuts, const std::vector<Issue>& issues) {
  const auto end = cuts.end();
  std::map<std::uint64_t, std::int64_t> surplus;
  for (std::size_t i = end[-3]; i < end[-1]; ++i)
    surplus[issues[i].signature] += i < end[-2] ? 1 : -1;
  std::size_t unmatched = 0;
  for (const auto& [signature, count] : surplus) unmatched += std::abs(count);
  return 3 * unmatched <= end[-1] - end[-3];
}

/// The place after the last loading of code that a fair stretch of work follows.
std::size_t end_of_tuning(const std::vector<Issue>& issues, Span<trace::Call> calls) {
  std::size_t end = 0;
  std::size_t since_load = 0;
  std::size_t place = 0;
  for (const trace::Call& call : calls) {
    if (place < issues.size() && issues[place].call == call.id) ++place;
    if (loads_code(call)) since_load = place;
    if (place >= since_load + long_lap) end = since_load;
  }
  return end;
}

/// A compiler's tuning repeats too, and can issue more work than the steps that follow it.
Cuts main_loop(const std::vector<Issue>& issues, Span<trace::Call> calls) {
  const auto loop_from = [&](std::size_t from) {
    Cuts cuts = where_it_repeats(issues, from);
    return is_the_main_part(cuts, issues, from) && ends_in_like_laps(cuts, issues) ? cuts : Cuts();
  };
  const std::size_t tuned = end_of_tuning(issues, calls);
  Cuts whole = loop_from(0);
  if (tuned == 0 || (!whole.empty() && whole.end()[-2] >= tuned)) return whole;
  Cuts later = loop_from(tuned);
  return later.empty() ? whole : later;
}

Loop laps_at(const Cuts& cuts, const std::vector<Issue>& issues, Span<trace::Call> calls) {
  const auto call_at = [&](std::size_t place) {
    return place < issues.size() ? issues[place].call
                                 : static_cast<CallId>(index((calls.end() - 1)->id) + 1);
  };
  Loop laps;
  Time reached =
      (calls.begin() + (index(call_at(cuts.front())) - index(calls.begin()->id)))->time.start;
  for (std::size_t i = 0; i + 1 < cuts.size(); ++i) {
    const Time before = reached;
    for (std::size_t k = cuts[i]; k < cuts[i + 1]; ++k) reached = std::max(reached, issues[k].end);
    laps.push_back({call_at(cuts[i]), call_at(cuts[i + 1]), reached - before});
  }
  return laps;
}

/// Warm-up lasts until the last early lap that is slow, or that loads or allocates as the last lap
/// no longer does.
void drop_warm_up(const trace::Trace& trace, Loop& laps) {
  const auto sets_up = [&](const Lap& lap) {
    return std::any_of(trace.calls.begin() + index(lap.first), trace.calls.begin() + index(lap.end),
                       [](const trace::Call& call) {
                         return call.loads_module || call.kind == CallKind::Allocate;
                       });
  };
  std::vector<Time> periods;
  for (const Lap& lap : laps) periods.push_back(lap.period);
  const auto usual = periods.begin() + ((periods.size() - 1) / 2);
  std::nth_element(periods.begin(), usual, periods.end());
  const bool always_sets_up =
      sets_up(laps[laps.size() - std::min<std::size_t>(2, (laps.size() + 1) / 2)]);
  const auto is_warm_up = [&](const Lap& lap) {
    return lap.period - *usual > *usual / 2 || (!always_sets_up && sets_up(lap));
  };
  constexpr std::size_t most_cold_laps = 3;  // A later slow lap is part of the steady state.
  std::size_t warm = 0;
  for (std::size_t i = 0; i < laps.size() / 2 && i < warm + most_cold_laps; ++i) {
    if (is_warm_up(laps[i]) && (i == warm || sets_up(laps[i]) || laps[i].period > 10 * *usual))
      warm = i + 1;
  }
  laps.erase(laps.begin(), laps.begin() + warm);
}

}  // namespace
}  // namespace loops_parts

std::vector<Loop> find_loops(const WorkGraph& graph) {
  using namespace loops_parts;
  const trace::Trace& trace = graph.trace;
  std::vector<Loop> loops;
  const trace::Call* const end = trace.calls.data() + trace.calls.size();
  for (Span<trace::Call> calls{trace.calls.data(), trace.calls.data()}; calls.last != end;) {
    calls.first = calls.last;
    calls.last = std::partition_point(calls.first, end, [&](const trace::Call& call) {
      return trace[call.thread].process == trace[calls.first->thread].process;
    });
    const std::vector<Issue> issues = issues_in(graph, calls);
    if (issues.empty()) continue;
    Cuts cuts = at_marks(trace, issues);
    if (cuts.size() < 2) cuts = main_loop(issues, calls);
    if (cuts.empty()) return {};
    drop_warm_up(trace, loops.emplace_back(laps_at(cuts, issues, calls)));
  }
  return loops;
}

bool loads_code(const trace::Call& call) {
  return call.loads_module || support::starts_with(call.name.view(), "cuModuleLoad") ||
         support::starts_with(call.name.view(), "cuLibraryLoad");
}

Time mean_period(Span<Lap> laps) {
  if (laps.size() > 1) ++laps.first;
  Time total{};
  for (const Lap& lap : laps) total += lap.period;
  return total / static_cast<Time::rep>(laps.size());
}

}  // namespace streams::analyze
