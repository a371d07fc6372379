/// @file
/// Tries edits on a run, or on a sample of a long one.
#include "slowdowns/trials.hpp"

#include <algorithm>
#include <cmath>

#include "timing/replay.hpp"

namespace streams::analyze {
namespace {

/// A process with more calls than this is costed on a sample.
constexpr std::size_t most_calls = 16384;
constexpr std::size_t sample_passages = 6;
constexpr std::size_t passage_calls = 1024;

/// A steady state is costed on as many laps as have about this many calls, but on three at least.
constexpr std::size_t lap_calls = 4096;
constexpr std::size_t least_laps = 3;

/// Times beyond this do not fit the model's picoseconds.
constexpr Time longest_run = std::chrono::hours(24 * 30);

/// A loop of queries lasts as long as the work does, so only its last query counts, as a wait.
void forget_polling(WorkList& list) {
  std::map<trace::ThreadId, const trace::Call*> previous;
  for (Step& step : list.steps) {
    const trace::Call* const before = std::exchange(previous[step.call.thread], step.source);
    if (step.call.outcome == trace::Outcome::NotReady) step.cost = {};
    if (before != nullptr && before->outcome == trace::Outcome::NotReady &&
        before->kind == step.call.kind) {
      step.gap = {};
    }
  }
}

void forget_set_up(WorkList& list) {
  for (Step& step : list.steps) {
    if (step.in_main_part) continue;
    step.gap = {};
    if (step.tasks.empty()) step.cost = step.after_earlier.then = {};
  }
}

/// The copy and the sync of a read-back are one fault. The copies with which PyTorch loads a
/// model, before its first kernel, are none.
void leave_out_explained(Passage& passage) {
  static_assert(causes.front() == &read_back);
  const WorkList& list = passage.list;
  std::vector<bool> explained(list.steps.size());
  for (const Suspect& each : passage.suspects.front()) explained[each.step] = true;
  if (list.analysis->is_pytorch && list.laps == 0) {
    for (StepIndex i = 0; i < explained.size() && !list.steps[i].in_main_part; ++i)
      explained[i] = true;
  }
  for (std::size_t i = 1; i < causes.size(); ++i) {
    if (causes.at(i)->id == FindingId::LaunchBound) continue;
    std::vector<Suspect>& all = passage.suspects.at(i);
    all.erase(std::remove_if(all.begin(), all.end(),
                             [&](const Suspect& each) -> bool { return explained[each.step]; }),
              all.end());
  }
}

void make_host_instant(WorkList& list) {
  list.added_wait_cost = {};
  list.profile.latency = {};
  for (Step& step : list.steps) {
    step.gap = step.cost = {};
    step.after_earlier = step.after_own = {};
    step.dropped_sync.reset();
  }
}

}  // namespace

Passage::Passage(const Script& script, Span<CallId> calls, SetUp set_up, double stands_for,
                 std::size_t laps)
    : list(script.read(calls, laps)), weight(stands_for) {
  if (list.steps.empty()) return;
  for (Step& step : list.steps)
    step.work_follows = step.work_follows || laps > 1;  // The next lap's.
  forget_polling(list);
  if (set_up == SetUp::Free) forget_set_up(list);
  for (std::size_t i = 0; i < causes.size(); ++i) {
    if (script.analysis.knows_data || !causes.at(i)->needs_data)
      suspects.at(i) = causes.at(i)->find(list);
  }
  leave_out_explained(*this);
}

Nanos Passage::duration(const WorkList& changed) const {
  const Replay times = replay(changed);
  if (list.laps < 2) return weight * nanos(times.end);
  Time first_lap{};
  auto time = times.tasks.begin();
  for (auto step = changed.steps.begin();
       step != changed.steps.end() && step->source->id < timed_from; ++step) {
    for (const Task& task : step->tasks) {
      if (!task.job.is_marker()) first_lap = std::max(first_lap, time->end);
      ++time;
    }
  }
  return weight_of(list.steps.back().call) * nanos(times.end - first_lap);
}

double Passage::weight_of(const trace::Call& call) const {
  if (list.laps < 2) return weight;
  const auto laps = static_cast<double>(list.laps);
  return call.id < timed_from ? 0 : weight * laps / (laps - 1);
}

WorkList Passage::edited(const Plan& plan) const {
  WorkList copy = list;
  for (const auto& [cause, places] : plan) {
    Chosen chosen{std::vector<const Suspect*>(list.steps.size())};
    bool any = false;
    for (const Suspect& suspect : suspects.at(cause)) {
      if (places.count(place_of(suspect)) == 0) continue;
      chosen.by_origin[suspect.step] = &suspect;
      any = true;
    }
    if (!any) continue;
    causes.at(cause)->edit(copy, chosen);
    copy.added_wait_cost =
        model::ticks(list.profile.call.event_record + list.profile.call.stream_wait);
  }
  return copy;
}

std::vector<Script> scripts_of(const Analysis& analysis) {
  std::vector<Script> scripts;
  if (analysis.operations.empty() || analysis.summary.span > longest_run) return scripts;
  const auto process_of = [&](CallId call) {
    return analysis.trace[analysis.trace[call].thread].process;
  };
  const CallId* const end = analysis.calls.data() + analysis.calls.size();
  for (const CallId* first = analysis.calls.data(); first != end;) {
    const auto* const last = std::partition_point(
        first, end, [&](CallId call) { return process_of(call) == process_of(*first); });
    scripts.emplace_back(analysis, Span<CallId>{first, last});
    first = last;
  }
  return scripts;
}

void for_every_passage(const Analysis& analysis, const std::function<void(const Passage&)>& visit) {
  const std::size_t laps = analysis.loops.empty() ? 0 : analysis.loops.front().size();
  for (const Script& script : scripts_of(analysis)) {
    const CallId* const calls = script.calls.begin();
    for (std::size_t i = 0; i < script.calls.size(); i += most_calls) {
      const Span<CallId> part{calls + i, calls + std::min(script.calls.size(), i + most_calls)};
      visit(Passage(script, part, Passage::SetUp::Free, 1, laps));
    }
  }
}

Trials::Trials(const Analysis& analysis) {
  for (const Script& script : scripts_of(analysis)) {
    if (!analysis.loops.empty()) {
      add_laps(script, analysis.loops[passages.size()]);
    } else if (script.calls.size() > most_calls) {
      add_sample(script);
    } else {
      passages.emplace_back(script, script.calls, Passage::SetUp::Free);
    }
  }
}

/// Takes the consecutive laps whose period is nearest to that of them all.
void Trials::add_laps(const Script& script, const Loop& loop) {
  const std::size_t count =
      std::min(loop.size(), std::max(least_laps, lap_calls * loop.size() / script.calls.size()));
  const Time usual = mean_period({loop.data(), loop.data() + loop.size()});
  const auto error = [&](const Lap* first) {
    return std::chrono::abs(mean_period({first, first + count}) - usual);
  };
  const Lap* best = loop.data();
  for (std::size_t i = 0; i + count <= loop.size(); i += 1 + (count / 8)) {
    if (error(&loop[i]) < error(best)) best = &loop[i];
  }
  const auto place = [&](CallId call) {
    return script.calls.begin() + (index(call) - index(loop.front().first));
  };
  passages
      .emplace_back(script, Span<CallId>{place(best->first), place(best[count - 1].end)},
                    Passage::SetUp::Free,
                    static_cast<double>(loop.size()) / static_cast<double>(count), count)
      .timed_from = best->end;
  is_sample = is_sample || count < loop.size();
}

/// Samples at even steps of time, so that one long delay is as likely to be met as many short ones.
void Trials::add_sample(const Script& script) {
  is_sample = true;
  const Analysis& analysis = script.analysis;
  const CallId* const calls = script.calls.begin();
  const std::size_t count = script.calls.size();
  std::vector<Nanos> ends;  // Of each passage's work, in the main part's own time.
  Time reached = analysis.trace[calls[0]].time.start;
  Nanos total = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const trace::Call& call = analysis.trace[calls[i]];
    Time end = std::max(reached, call.time.end);
    if (enqueues(call))
      end = std::max(end, analysis.observed.nodes[analysis.graph.end_node(call.id) - 1].end);
    total += 1 + (script.in_main_part(call) ? nanos(end - reached) : 0);
    reached = end;
    if ((i + 1) % passage_calls == 0 || i + 1 == count) ends.push_back(total);
  }
  const Nanos spacing = total / sample_passages;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const Nanos start = i == 0 ? 0 : ends[i - 1];
    const double hits = std::floor((ends[i] / spacing) + 0.5) - std::floor((start / spacing) + 0.5);
    if (hits == 0) continue;
    const Span<CallId> part{calls + (i * passage_calls),
                            calls + std::min(count, (i + 1) * passage_calls)};
    passages.emplace_back(script, part, Passage::SetUp::Free, hits * spacing / (ends[i] - start));
  }
}

void Trials::take_as_made(const Plan& plan) { made.insert(plan.begin(), plan.end()); }

Nanos Trials::duration(const Plan& plan, Host host) {
  Plan all = made;
  all.insert(plan.begin(), plan.end());
  const auto [known, is_new] = durations_.try_emplace({all, host}, 0);
  if (!is_new) return known->second;
  for (const Passage& passage : passages) {
    WorkList list = passage.edited(all);
    if (host == Host::Instant) make_host_instant(list);
    known->second += passage.duration(list);
  }
  return known->second;
}

}  // namespace streams::analyze
