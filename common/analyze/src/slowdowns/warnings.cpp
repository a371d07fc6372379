/// @file
/// Turns each remedy into a finding.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "findings/findings.hpp"
#include "slowdowns/costing.hpp"
#include "support/text.hpp"
#include "timing/replay.hpp"

namespace streams::analyze {
namespace {

constexpr std::size_t most_listed = 6;

/// The longest delay from the place in the source that adds up to the most.
const Suspect& worst_of(const std::vector<const Suspect*>& suspects) {
  std::map<Place, std::pair<Time, const Suspect*>> totals;
  const std::pair<Time, const Suspect*>* largest = nullptr;
  for (const Suspect* suspect : suspects) {
    auto& total = totals[{suspect->call->site, suspect->call->kind}];
    total.first += suspect->delay;
    if (total.second == nullptr || suspect->delay > total.second->delay) total.second = suspect;
    if (largest == nullptr || total.first > largest->first) largest = &total;
  }
  return *largest->second;
}

/// The median, weighted by delay: one slow launch says little about a thousand.
const Suspect& typical_of(std::vector<const Suspect*> suspects) {
  std::stable_sort(suspects.begin(), suspects.end(),
                   [](const Suspect* a, const Suspect* b) { return a->delay > b->delay; });
  Time left{};
  for (const Suspect* suspect : suspects) left += suspect->delay;
  for (const Suspect* suspect : suspects) {
    left -= 2 * suspect->delay;
    if (left <= Time{}) return *suspect;
  }
  return *suspects.back();
}

/// "a, b and c", or "a, b and 3 more".
std::string listed(std::vector<std::string> items, std::size_t most = most_listed) {
  if (items.size() > most) {
    const std::size_t more = items.size() - most + 1;
    items.resize(most - 1);
    items.push_back(fmt::format("{} more", more));
  }
  const std::string last = items.back();
  items.pop_back();
  return items.empty() ? last : support::join(items, ", ") + " and " + last;
}

void add_once(std::vector<std::string>& items, const std::string& item) {
  if (!item.empty() && std::find(items.begin(), items.end(), item) == items.end())
    items.push_back(item);
}

Case case_of(const Analysis& analysis, FindingId id, const Suspect& suspect) {
  constexpr std::array of_calls{FindingId::PageableCopy, FindingId::HostSync,
                                FindingId::ImplicitSync, FindingId::LaunchBound,
                                FindingId::GraphRebuilt, FindingId::PoolTrim};
  Case found = case_of(analysis.graph, suspect.node, suspect.other);
  if (!found.operation || std::count(of_calls.begin(), of_calls.end(), id) > 0)
    found.call = suspect.call->id;
  return found;
}

/// Adds the suspects that lost time, but for the first case, which is there. The edit may change
/// others too, but they are not at fault.
void add_cases(const Passage& passage, const Plan::value_type& edit, Finding& finding) {
  const Case named = finding.cases.front();
  for (const Suspect& suspect : passage.suspects.at(edit.first)) {
    if (suspect.delay <= Time{} || edit.second.count(place_of(suspect)) == 0) continue;
    const Case found = case_of(*passage.list.analysis, finding.id, suspect);
    if (found.call != named.call || found.operation != named.operation)
      finding.cases.push_back(found);
  }
}

/// One edit in words. Adds the calls that it changes to the finding.
Advice describe_edit(const Analysis& analysis, const Trials& trials, const Plan::value_type& edit,
                     Finding& finding) {
  const Cause& cause = *causes.at(edit.first);
  std::vector<const Suspect*> suspects;
  double count = 0;
  for (const Passage& passage : trials.passages) {
    for (const Suspect& suspect : passage.suspects.at(edit.first)) {
      if (edit.second.count(place_of(suspect)) == 0) continue;
      suspects.push_back(&suspect);
      if (suspect.delay > Time{}) count += passage.weight_of(*suspect.call);
    }
  }
  // A framework's other calls are only incidental to its launches.
  std::vector<const Suspect*> launches;
  std::copy_if(suspects.begin(), suspects.end(), std::back_inserter(launches),
               [&](const Suspect* each) {
                 return analysis.is_foreign && &cause == &launch_bound && each->node != no_node &&
                        analysis.graph.nodes[each->node].operation != nullptr;
               });
  const Suspect& worst = cause.id == FindingId::LaunchBound
                             ? typical_of(launches.empty() ? suspects : launches)
                             : worst_of(suspects);
  if (finding.calls.empty()) finding.count = std::max<std::size_t>(1, std::llround(count));
  if (finding.cases.empty()) finding.cases.push_back(case_of(analysis, cause.id, worst));
  involve(finding, worst.call->site);
  involve(finding, analysis.graph, worst.node);
  involve(finding, analysis.graph, worst.other);
  std::set<trace::Optional<trace::SiteId>> sites;
  std::vector<std::string> lines;
  for (const Suspect* suspect : suspects) {
    involve(finding, *suspect->call);
    involve(finding, analysis.graph, suspect->node != no_node ? suspect->node : suspect->other);
    const bool is_changed =
        suspect->call == suspect->leader || &cause == &whole_job || &cause == &small_copies;
    if (is_changed && sites.insert(suspect->call->site).second) {
      const std::string line = location(analysis.trace, suspect->call->site);
      add_once(lines, line.empty() && suspect->call->site
                          ? analysis.trace[*suspect->call->site].operator_name
                          : line);
    }
  }
  Advice advice = cause.advise({analysis, worst, trials.frees_side_copies()});
  advice.message = sentence(advice.message);
  // A framework launches from every line of the program.
  if (lines.size() > 1 && !(analysis.is_foreign && &cause == &launch_bound))
    advice.fix += fmt::format(" This concerns {}.", listed(lines));
  return advice;
}

/// Where data is not known, only that a sync may have been needed can be said.
std::string cautions(const Analysis& analysis, const Trials& trials, const Plan& plan,
                     bool on_device, bool on_host) {
  const auto drops_a_wait = [](const Plan::value_type& edit) {
    const FindingId id = causes.at(edit.first)->id;
    return id == FindingId::HostSync || id == FindingId::ImplicitSync;
  };
  if (std::none_of(plan.begin(), plan.end(), drops_a_wait)) return {};
  std::string text;
  if (trials.frees_side_copies()) {
    text += fmt::format(
        " A copy in a stream of its own then needs a {} that the kernels beside it leave alone: "
        "take turns between two, with an event for each.",
        analysis.is_pytorch ? "tensor" : "buffer");
  }
  if (on_device) {
    text += fmt::format(" Other streams may rely on that wait: make them wait with {}.",
                        analysis.is_pytorch ? "wait_stream" : "cudaStreamWaitEvent");
  }
  return text +
         (on_host ? " The host must still wait before it touches what the GPU is using." : "");
}

/// The waits without which the edited program would race, and the connections that it needs.
std::string further_needs(const Analysis& analysis, const Trials& trials, const Plan& plan) {
  constexpr std::size_t most_waits = 3;
  std::vector<std::string> on_device;
  std::vector<std::string> on_host;
  std::size_t connections = 0;
  std::set<
      std::tuple<std::string_view, trace::Optional<trace::SiteId>, trace::Optional<trace::SiteId>>>
      seen;
  for (const Passage& passage : trials.passages) {
    const WorkList list = passage.edited(plan);
    if (list.connections > passage.list.connections)
      connections = std::max(connections, list.connections);
    const trace::Trace& trace = list.analysis->trace;
    const std::vector<Order> orders = arrange(list);
    for (StepIndex i = 0; i < orders.size(); ++i) {
      const trace::Call& call = *list.steps[i].source;
      const auto add = [&](std::vector<std::string>& waits, const char* form, StepIndex need) {
        const trace::Call& earlier = *list.steps[need].source;
        if (!seen.emplace(form, call.site, earlier.site).second) return;
        add_once(waits, fmt::format(fmt::runtime(form), call_text(trace, call),
                                    call_text(trace, earlier)));
      };
      for (const StepIndex need : orders[i].added_waits) {
        if (!list.steps[i].tasks.empty()) add(on_device, "{0} for {1}", need);
        if (list.steps[i].tasks.empty() && !enqueues(call)) add(on_host, "{1} at {0}", need);
      }
      for (const Point& need : orders[i].added_syncs) {
        add(on_host, "{1} before it uses that data ahead of {0}", need.step);
      }
    }
  }
  std::string text;
  if (!analysis.knows_data)
    return cautions(analysis, trials, plan, !on_device.empty(), !on_host.empty());
  if (!on_device.empty()) {
    text += fmt::format(" To avoid a race, make these wait with cudaStreamWaitEvent: {}.",
                        listed(on_device, most_waits));
  }
  if (!on_host.empty())
    text += fmt::format(" The host must still wait for {}.", listed(on_host, most_waits));
  const auto adds_connections = [](const Plan::value_type& edit) {
    return causes.at(edit.first) == &shared_queue;
  };
  if (connections > 0 && std::none_of(plan.begin(), plan.end(), adds_connections)) {
    text += fmt::format(" For that many streams, set CUDA_DEVICE_MAX_CONNECTIONS={}.", connections);
  }
  return text;
}

/// A timed run shows only a kernel's arguments, unless a watched run has lent it the bytes.
bool rests_on_arguments(const Analysis& analysis, const Plan& plan) {
  const auto reorders = [](const Plan::value_type& edit) {
    const Cause& cause = *causes.at(edit.first);
    return cause.needs_data || cause.id == FindingId::HostSync ||
           cause.id == FindingId::ImplicitSync;
  };
  bool has_kernels = false;
  for (const trace::Operation& operation : analysis.trace.operations) {
    if (operation.kind != OperationKind::Kernel) continue;
    if (!operation.accesses.empty()) return false;
    has_kernels = true;
  }
  return has_kernels && analysis.knows_data && !analysis.trace.origin.simulated &&
         std::any_of(plan.begin(), plan.end(), reorders);
}

Finding warning_for(const Analysis& analysis, Trials& trials, const Remedy& remedy) {
  Finding finding{causes.at(remedy.leader)->id, Severity::Warning,
                  to_time(trials.saving(remedy.plan))};
  const Plan::value_type& first = *remedy.plan.find(remedy.leader);
  Advice advice = describe_edit(analysis, trials, first, finding);
  finding.message = std::move(advice.message);
  finding.fix = (remedy.plan.size() > 1 ? "Step 1: " : "") + advice.fix;
  finding.lesson = std::move(advice.lesson);
  for (const auto& edit : remedy.plan) {
    if (edit.first == remedy.leader) continue;
    advice = describe_edit(analysis, trials, edit, finding);
    const FindingId id = finding.costed_with.emplace_back(causes.at(edit.first)->id);
    finding.fix += fmt::format(" Step {} ({}): {} {}", finding.costed_with.size() + 1, name(id),
                               advice.message, advice.fix);
  }
  finding.fix += further_needs(analysis, trials, remedy.plan);
  if (rests_on_arguments(analysis, remedy.plan)) {
    finding.fix +=
        " This is safe only if the kernels share no data beyond their arguments, which are all "
        "that this trace shows; `streamscope run --races` checks that.";
  }
  if (remedy.plan.size() > 1) {
    const Nanos alone = trials.saving({first});
    finding.message += alone < nanos(least_cost)
                           ? " The steps of the fix pay only together."
                           : fmt::format(" The first step of the fix saves {} by itself.",
                                         duration_text(to_time(alone)));
  }
  return finding;
}

void add_warnings(const Analysis& analysis, Trials& trials, const Plan& plan, Cases cases,
                  Report& report) {
  const std::size_t first = report.findings.size();
  std::vector<std::string> earlier;
  for (const auto& edit : trials.made) {
    const Cause* const cause = causes.at(edit.first);
    add_once(earlier,
             cause == &host_work ? "the host's longer work" : std::string(name(cause->id)));
  }
  const std::vector<Remedy> remedies = remedies_of(analysis, trials, plan);
  const bool has_a_wait = std::any_of(remedies.begin(), remedies.end(), [](const Remedy& each) {
    return holds_the_host(*causes.at(each.leader));
  });
  for (const Remedy& remedy : remedies) {
    Finding& finding = report.findings.emplace_back(warning_for(analysis, trials, remedy));
    std::vector<std::string> others;
    for (const Remedy& other : remedies) {
      if (&other != &remedy) add_once(others, std::string(name(causes.at(other.leader)->id)));
    }
    if (!others.empty()) {
      finding.message += fmt::format(" Fixed together with {}, it saves {}.", listed(others),
                                     duration_text(to_time(trials.saving(plan))));
    }
    finding.is_remainder =
        (!trials.made.empty() && causes.at(trials.made.begin()->first) != &host_work) ||
        (finding.id == FindingId::LaunchBound && has_a_wait);
    if (!trials.made.empty())
      finding.message += fmt::format(" This is what is left once {} fixed.",
                                     listed(earlier) + (earlier.size() > 1 ? " are" : " is"));
    if (trials.is_sample) finding.message += " The figures are estimated from a sample of the run.";
  }
  const auto add_cases_of = [&](const Passage& passage) {
    for (std::size_t i = 0; i < remedies.size(); ++i) {
      add_cases(passage, *remedies[i].plan.find(remedies[i].leader), report.findings[first + i]);
    }
  };
  if (cases == Cases::All && trials.is_sample && !remedies.empty()) {
    for_every_passage(analysis, add_cases_of);
    for (std::size_t i = first; i < report.findings.size(); ++i)
      report.findings[i].count = report.findings[i].cases.size();
  } else {
    std::for_each(trials.passages.begin(), trials.passages.end(), add_cases_of);
  }
}

}  // namespace

void add_slowdowns(const Analysis& analysis, Report& report, Cases cases) {
  Trials trials(analysis);
  for (const Round round : rounds_for(analysis)) {
    const Plan plan = best_plan(analysis, trials, round);
    add_warnings(analysis, trials, plan, cases, report);
    trials.take_as_made(plan);
  }
  note_blocking_pageable_copies(analysis, report);
}

}  // namespace streams::analyze
