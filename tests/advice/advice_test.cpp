/// @file
/// Runs random programs on the simulator, replays them, follows their advice and runs them again.
#include <gmock/gmock.h>

#include "analyze/print.hpp"
#include "exact_replay.hpp"
#include "follow_advice.hpp"
#include "random_script.hpp"
#include "slowdowns/costing.hpp"
#include "traced_run.hpp"

namespace streams::analyze {
namespace {

using scripted::Action;

trace::Trace run(const std::vector<Action>& script) {
  const support::TemporaryFolder folder;
  const std::string path = (folder.path() / "script").string();
  support::write_file(
      path, {reinterpret_cast<const char*>(script.data()), script.size() * sizeof(Action)});
  return tests::traced_run({SCRIPTED_PROGRAM, path});
}

void replay_script(unsigned seed) {
  expect_exact_replay(run(scripted::RandomScript(seed, true).actions), seed);
}

/// From the job's first call to the end of its last operation.
Nanos job_time(const Analysis& analysis) {
  const Time first_start = analysis.trace.operations[analysis.operations.front()].time.start;
  return nanos(first_start + analysis.summary.span -
               analysis.trace[analysis.calls.front()].time.start);
}

std::size_t races_in(const Report& report) {
  return static_cast<std::size_t>(
      std::count_if(report.findings.begin(), report.findings.end(), [](const Finding& each) {
        return each.id == FindingId::Race || each.id == FindingId::HostRace;
      }));
}

/// Returns the finding that was followed, if there was one.
std::optional<FindingId> expect_advice_to_work(unsigned seed) {
  const std::vector<Action> script = scripted::RandomScript(seed, false).actions;
  const trace::Trace trace = run(script);
  const std::optional<trace::Window> job = find_window(trace, "job");
  const Report report = explain(trace, job);
  SCOPED_TRACE(testing::Message() << "seed " << seed << "\n" << to_text(trace, report));
  EXPECT_EQ(races_in(report), 0U);
  if (!report.has(Severity::Warning)) return std::nullopt;
  const Finding& top = report.findings.front();

  const Analysis analysis(trace, job);
  Trials trials(analysis);
  const std::vector<Remedy> remedies =
      remedies_of(analysis, trials, best_plan(analysis, trials, Round::All));
  const auto remedy = std::find_if(remedies.begin(), remedies.end(), [&](const Remedy& each) {
    return causes.at(each.leader)->id == top.id && to_time(trials.saving(each.plan)) == top.cost;
  });
  if (remedy == remedies.end()) return std::nullopt;  // A warning about timing events.
  const Script calls = scripts_of(analysis).at(0);
  const Passage whole(calls, calls.calls, Passage::SetUp::Kept);
  const trace::Trace fixed =
      run(scripted::AdviceFollower(script, whole.list, whole.edited(remedy->plan)).actions);

  const Report after = explain(fixed);
  EXPECT_EQ(races_in(after), 0U) << to_text(fixed, after);
  const Nanos saved = job_time(analysis) - job_time(Analysis(fixed, find_window(fixed, "job")));
  EXPECT_NEAR(saved, nanos(top.cost), 0.1 * nanos(top.cost));
  return top.id;
}

/// Returns how often each finding came first.
std::map<std::string_view, int> expect_advice_to_work(unsigned first, unsigned end) {
  std::map<std::string_view, int> followed;
  for (unsigned seed = first; seed < end; ++seed) {
    if (const std::optional<FindingId> id = expect_advice_to_work(seed)) ++followed[name(*id)];
  }
  std::cout << testing::PrintToString(followed) << "\n";
  return followed;
}

constexpr unsigned quick_seeds = 40;
constexpr unsigned slow_seeds = 600;

TEST(RandomRuns, ReplayToTheNanosecond) {
  for (unsigned seed = 0; seed < quick_seeds; ++seed) replay_script(seed);
}

TEST(RandomRuns, GainWhatTheirTopAdvicePromisesAndNoRace) {
  EXPECT_GE(expect_advice_to_work(0, quick_seeds).size(), 5U);
}

TEST(SlowRandomRuns, ReplayToTheNanosecond) {
  for (unsigned seed = quick_seeds; seed < slow_seeds; ++seed) replay_script(seed);
}

TEST(SlowRandomRuns, GainWhatTheirTopAdvicePromisesAndNoRace) {
  EXPECT_GE(expect_advice_to_work(quick_seeds, slow_seeds).size(), 10U);
}

}  // namespace
}  // namespace streams::analyze
