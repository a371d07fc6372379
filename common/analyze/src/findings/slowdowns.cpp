/// @file
/// Joins each costly cause with the calls behind it.
#include <fmt/format.h>

#include <algorithm>

#include "findings/advice.hpp"
#include "findings/findings.hpp"
#include "findings/wording.hpp"
#include "support/text.hpp"
#include "timing/costing.hpp"

namespace streams::analyze {
namespace {

/// The longest delay from the place in the source that adds up to the most.
const Suspect& worst_of(const std::vector<Suspect>& suspects) {
  struct Total {
    Nanos delay = 0;
    const Suspect* worst = nullptr;
  };
  std::map<std::pair<std::optional<trace::SiteId>, CallKind>, Total> totals;
  const Total* largest = nullptr;
  for (const Suspect& suspect : suspects) {
    Total& total = totals[{suspect.call->site, suspect.call->kind}];
    total.delay += nanos(suspect.delay);
    if (total.worst == nullptr || suspect.delay > total.worst->delay) total.worst = &suspect;
    if (largest == nullptr || total.delay > largest->delay) largest = &total;
  }
  return *largest->worst;
}

/// The median, weighted by delay: one slow launch says little about a thousand.
Suspect typical_of(std::vector<Suspect> suspects) {
  std::sort(suspects.begin(), suspects.end(), [](const Suspect& a, const Suspect& b) {
    return std::pair(a.delay, b.call->id) > std::pair(b.delay, a.call->id);
  });
  Time total{};
  for (const Suspect& suspect : suspects) total += suspect.delay;
  Time so_far{};
  for (const Suspect& suspect : suspects) {
    so_far += suspect.delay;
    if (2 * so_far >= total) return suspect;
  }
  return suspects.back();
}

std::string names_text(const std::vector<FindingId>& ids) {
  std::vector<std::string> names;
  names.reserve(ids.size());
  for (const FindingId id : ids) names.emplace_back(name(id));
  std::string last = std::move(names.back());
  names.pop_back();
  return names.empty() ? last : support::join(names, ", ") + " and " + last;
}

Finding slowdown(const Analysis& analysis, const CostedCause& cause,
                 const std::vector<Suspect>& suspects) {
  const Suspect worst =
      cause.id == FindingId::LaunchBound ? typical_of(suspects) : worst_of(suspects);
  Advice advice = advise(analysis, cause.id, worst);
  Finding finding{cause.id, Severity::Warning, cause.cost, cause.hidden_by};
  finding.message = std::move(advice.message);
  finding.fix = std::move(advice.fix);
  finding.lesson = std::move(advice.lesson);
  if (!cause.hidden_by.empty()) {
    finding.message += fmt::format(" Fixing this pays only together with {}; all together save {}.",
                                   names_text(cause.hidden_by), duration_text(cause.total));
  } else if (!cause.others.empty()) {
    finding.message += fmt::format(" Fixed together with {}, it saves {}.",
                                   names_text(cause.others), duration_text(cause.total));
  }
  involve(finding, analysis.graph, worst.node);
  involve(finding, analysis.graph, worst.other);
  std::vector<bool> counted(analysis.trace.calls.size());
  finding.count = 0;
  for (const Suspect& suspect : suspects) {
    if (counted[index(suspect.call->id)]) continue;
    counted[index(suspect.call->id)] = true;
    ++finding.count;
    involve(finding, *suspect.call);
    involve(finding, analysis.graph, suspect.node != no_node ? suspect.node : suspect.other);
  }
  return finding;
}

/// A blocking copy of pageable memory is how most programs set up, so it is no more than a note.
void note_blocking_pageable_copies(const Analysis& analysis, Report& report) {
  if (report.find(FindingId::PageableCopy) != nullptr) return;
  std::vector<Suspect> copies;
  Time cost{};
  for (const trace::Call* call : analysis.calls) {
    if (call->kind != CallKind::Copy || !enqueues(*call) || !call->synchronous) continue;
    const NodeIndex node = analysis.graph.first_node(call->id);
    if (!is_pageable(call->transfer) || analysis.graph.nodes[node].operation == nullptr ||
        direction(call->transfer) == trace::Direction::OnHost) {
      continue;
    }
    cost += to_time(analysis.usage_of(node).work - pinned_time(analysis, node));
    copies.push_back({call, node, no_node, call->time.duration()});
  }
  if (cost < analysis.threshold()) return;
  report.findings.push_back(slowdown(analysis, {FindingId::PageableCopy, cost}, copies));
  report.findings.back().severity = Severity::Note;
}

}  // namespace

void add_slowdowns(const Analysis& analysis, Report& report) {
  Replay replay(analysis);
  Suspects suspects;
  for (const Script& script : replay.scripts()) find_suspects(script, suspects);
  Causes present;
  for (const auto& [id, instances] : suspects) present = present.with(id);
  for (const CostedCause& cause : cost_causes(analysis, replay, present)) {
    report.findings.push_back(slowdown(analysis, cause, suspects.at(cause.id)));
  }
  note_blocking_pageable_copies(analysis, report);
}

}  // namespace streams::analyze
