/// @file
/// What an attempt at a challenge has to keep.
#include "playground/challenge.hpp"

#include <algorithm>
#include <map>

#include "support/quantities.hpp"

namespace streams::playground {
namespace {

/// By buffer: what is done to it, in order. Under the empty name: all other work, sorted.
std::map<std::string, std::vector<std::string>> work_of(const Program& program) {
  std::map<std::string, std::vector<std::string>> work;
  for (const Buffer& buffer : program.buffers())
    work[buffer.name].push_back(std::to_string(buffer.bytes));
  bool in_loop = false;
  for (const Line& call : program.calls) {
    if (call.verb == Verb::For || call.verb == Verb::End) in_loop = !in_loop;
    if (call.buffer().empty() && call[Field::Microseconds].empty()) continue;
    std::string what(verb_forms().at(static_cast<std::size_t>(call.verb)).word);
    what.append(call[Field::Microseconds]).append(call[Field::Grid]);
    std::vector<std::string>& list = work[std::string(call.buffer())];
    list.insert(list.end(), in_loop && call.buffer().empty() ? program.chunks() : 1, what);
  }
  std::sort(work[""].begin(), work[""].end());
  return work;
}

bool is_mistake(const analyze::Finding& finding) {
  const bool is_race =
      finding.id == analyze::FindingId::Race || finding.id == analyze::FindingId::HostRace;
  return finding.severity >= (is_race ? analyze::Severity::Warning : analyze::Severity::Error);
}

}  // namespace

Verdict judge(const Program& challenge, const Program& attempt, const Run& run,
              const analyze::Report& report) {
  for (const Verb fixed : {Verb::Card, Verb::Connections}) {
    if (attempt[fixed].words != challenge[fixed].words)
      return {false, "Keep the card and its connections as they were."};
  }
  if (work_of(attempt) != work_of(challenge)) {
    return {false, "Keep all the copies, kernels and host work, and their order on each buffer."};
  }
  const auto mistake = std::find_if(report.findings.begin(), report.findings.end(), is_mistake);
  if (mistake != report.findings.end())
    return {false, "Not yet: mend the " + std::string(name(mistake->id)) + " finding."};
  const trace::Time goal = std::chrono::microseconds(challenge[Verb::Goal].number(Field::Goal));
  const bool met = run.job.time.duration() < goal;
  return {met, std::string(met ? "Solved" : "Not yet") + ": it takes " +
                   support::duration_text(run.job.time.duration()) +
                   " with no race, and the goal is under " + support::duration_text(goal) + "."};
}

}  // namespace streams::playground
