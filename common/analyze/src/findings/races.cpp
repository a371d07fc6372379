/// @file
/// Words the races, and the early waits that cause some of them.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "findings/faults.hpp"
#include "findings/findings.hpp"
#include "findings/folding.hpp"
#include "findings/wording.hpp"

namespace streams::analyze {
namespace {

constexpr std::size_t most_races_of_one_severity = 20;

std::string_view verb(const Touch& touch) {
  constexpr std::array<std::string_view, 4> verbs{"reads", "writes", "may write", "frees"};
  if (touch.synchronizing && touch.writes() && !touch.stores()) return "atomically updates";
  return touch.exact || touch.is_of_tensor() || touch.writes() ? verbs.at(index(touch.mode))
                                                               : "may read";
}

std::string overlap_text(const Conflict& conflict) {
  const std::optional<Stretch> shared = first_overlap(conflict.earlier, conflict.later);
  if (conflict.earlier.is_of_tensor() && conflict.later.is_of_tensor()) return "the same tensor";
  if (!conflict.earlier.exact || !conflict.later.exact || !shared) return "the same buffer";
  return "the same " + bytes_text(shared->end - shared->begin);
}

std::string host_text(const trace::Trace& trace, const Race& race) {
  return race.call != nullptr ? call_text(trace, *race.call)
                              : "the host" + place_text(trace, race.action->site);
}

/// Why volatile or atomic accesses, which look safe, are not.
std::string_view remark_on_flags(const Conflict& conflict) {
  const Touch& a = conflict.earlier;
  const Touch& b = conflict.later;
  if (a.looks() || b.looks()) {
    return " A volatile or atomic read is a wait only if it sees the new value, and this one never "
           "did.";
  }
  if (a.writes() && b.writes() && (a.stores() || b.stores()))
    return " volatile does not order writes.";
  if (a.stores() || b.stores()) return "";
  return a.synchronizing || b.synchronizing ? " An atomic is safe only against other atomics." : "";
}

/// Says so if the earlier side is a call that looks finished when it returns, and is not.
bool word_early_return(const WorkGraph& graph, NodeIndex node, Finding& finding) {
  const trace::Call& call = *graph.nodes[node].call;
  if (!call.synchronous) return false;
  const bool is_staged = call.transfer.from == trace::MemoryKind::Pageable;
  if (!is_staged && direction(call.transfer) != trace::Direction::OnDevice) return false;
  finding.message += fmt::format(
      is_staged ? " {} returns once it has staged a pageable source, which can be before the "
                  "device has the data."
                : " On device memory, {} returns before its work is done.",
      shortened(call.name.str()));
  return true;
}

void word_device_race(const WorkGraph& graph, const Race& race, Finding& finding) {
  const auto& [earlier, later] = race.conflict;
  finding.message =
      fmt::format("{} {}, and {} {}, {}. {}{}", node_text(graph, earlier.node), verb(earlier),
                  node_text(graph, later.node), verb(later), overlap_text(race.conflict),
                  race.hidden || race.clash == Clash::HostFunctions
                      ? "Only a wait that CUDA does not promise orders them."
                      : "Nothing orders them.",
                  remark_on_flags(race.conflict));
  const NodeIndex first = earlier.node;
  const NodeIndex second = later.node;
  const std::string from = stream_text(graph.stream_of(first));
  const std::string to = stream_text(graph.stream_of(second));
  const bool in_one_graph = graph.nodes[first].call == graph.nodes[second].call;
  const bool returns_early = word_early_return(graph, first, finding);
  if (race.clash == Clash::HostFunctions) {
    finding.fix =
        "Drivers run host functions one at a time, in any order. Guard the data with a "
        "mutex or make it atomic.";
  } else if (in_one_graph && (graph.nodes[first].frees() || graph.nodes[second].frees())) {
    finding.fix = "Make the node that frees the block depend on every node that uses it.";
  } else if (in_one_graph && (graph.nodes[first].allocates() || graph.nodes[second].allocates())) {
    finding.fix = "Make every node that uses the block depend on the node that allocates it.";
  } else if (in_one_graph &&
             (graph.nodes[first].tests_condition() || graph.nodes[second].tests_condition())) {
    finding.fix =
        "Make the conditional node depend on the kernel that calls cudaGraphSetConditional.";
  } else if (earlier.mode == trace::AccessMode::Free || later.mode == trace::AccessMode::Free) {
    finding.fix = fmt::format(
        "Free the block in {}, after its last use. Or make the stream that frees it wait for that "
        "use with cudaStreamWaitEvent.",
        later.mode == trace::AccessMode::Free ? from : to);
  } else if (in_one_graph) {
    finding.fix =
        "Make the second node of the graph depend on the first, or give each its own buffer.";
  } else if (graph.nodes[first].call->thread != graph.nodes[second].call->thread) {
    finding.fix = fmt::format(
        "Two threads issue them. Let one synchronize {} and then signal the other, with a join, a "
        "lock or an atomic that both use. Or give each its own buffer.",
        from);
  } else if (returns_early) {
    finding.fix = fmt::format(
        "Use the call's Async form in {}. Or record an event in {} after it, and make {} wait for "
        "that with cudaStreamWaitEvent.",
        to, from, to);
  } else {
    finding.fix = fmt::format(
        "Record an event in {} after its part, and make {} wait for it with cudaStreamWaitEvent "
        "before its own. Or give each its own buffer.",
        from, to);
  }
}

/// Replaces what word_device_race() wrote, where PyTorch has other words.
void word_race_in_pytorch(const WorkGraph& graph, const Conflict& conflict, Finding& finding) {
  const auto& [earlier, later] = conflict;
  if (graph.nodes[earlier.node].call == graph.nodes[later.node].call) return;
  const std::string from = stream_text(graph.stream_of(earlier.node));
  const std::string to = stream_text(graph.stream_of(later.node));
  if (later.manner == trace::Manner::NewTensor) {
    finding.message = fmt::format(
        "{} {} a tensor that is then freed. The caching allocator hands its memory out again, and "
        "{} overwrites it. Nothing orders them.",
        node_text(graph, earlier.node), verb(earlier), node_text(graph, later.node));
    finding.fix = fmt::format(
        "If the freed tensor was made in another stream, call record_stream on it with {}. Or make "
        "{} wait for {} with wait_stream before it writes.",
        from, to, from);
    finding.lesson = "28_caching_allocator";
    return;
  }
  finding.fix = fmt::format("Make {} wait for {} with wait_stream, between the two.", to, from);
  if (!later.is_of_tensor() && later.writes())
    finding.fix += " If the first one's tensor had been freed by then, call record_stream on it.";
}

void word_early_access(const WorkGraph& graph, const Conflict& conflict, Finding& finding) {
  const auto& [earlier, later] = conflict;
  finding.message = fmt::format(
      "{} {}, and {} {}, {}. The second is a programmatic dependent launch, so it may start while "
      "the first runs, and it does this without having called cudaGridDependencySynchronize.",
      node_text(graph, earlier.node), verb(earlier), node_text(graph, later.node), verb(later),
      overlap_text(conflict));
  finding.fix =
      "Call cudaGridDependencySynchronize in the second kernel before it uses that memory.";
}

void word_host_race(const Analysis& analysis, const Race& race, Finding& finding) {
  const WorkGraph& graph = analysis.graph;
  const auto& [earlier, later] = race.conflict;
  const trace::Call& issue = *graph.nodes[earlier.node].call;
  finding.message =
      fmt::format("{} {} memory that {} {}, and {}{}", host_text(graph.trace, race), verb(later),
                  node_text(graph, earlier.node), verb(earlier),
                  race.hidden ? "only a wait that CUDA does not promise comes between."
                              : "nothing has waited for that.",
                  remark_on_flags(race.conflict));
  const std::string stream = stream_text(graph.stream_of(earlier.node));
  finding.fix = analysis.is_pytorch
                    ? fmt::format(
                          "A copy with non_blocking=True returns before it has run. Call "
                          "synchronize() on {} first, or on a torch.cuda.Event recorded after that "
                          "work; or use another pinned tensor.",
                          stream)
                    : fmt::format(
                          "Call cudaStreamSynchronize on {} first, or cudaEventSynchronize on an "
                          "event recorded after "
                          "that work.",
                          stream);
  if (race.call != nullptr && race.call->source_read == trace::SourceRead::AtCall) {
    finding.message += " The batch's attributes have its source read at the call.";
    finding.fix = "Give that copy cudaMemcpySrcAccessOrderStream.";
  } else if (race.call != nullptr && race.call->kind == CallKind::Copy) {
    finding.message += " A pageable source is read at the call, not in stream order.";
    finding.fix = "Pin the buffer with cudaMallocHost, so that the copy reads it in stream order.";
  } else if (race.action != nullptr && race.action->after < issue.id) {
    finding.fix =
        "Another thread issues that work. Let it wait for this one first, with a join, a "
        "lock or an atomic that both use.";
  } else if (graph.nodes[earlier.node].is(OperationKind::HostFunction)) {
    finding.fix += " Or give each host function data of its own, or guard the data with a mutex.";
  }
}

/// Whether the host freed memory before a host function or a graph's node came to use it.
bool was_freed_in_time(const WorkGraph& graph, const Race& race) {
  const Node& work = graph.nodes[race.conflict.earlier.node];
  return race.action != nullptr && race.conflict.later.mode == trace::AccessMode::Free &&
         (work.is(OperationKind::HostFunction) || work.graph_node != nullptr) &&
         work.operation != nullptr && race.action->time < work.operation->time.end;
}

void word_stale_pointer(const WorkGraph& graph, const Race& race, Finding& finding) {
  const auto& [earlier, later] = race.conflict;
  const bool is_freed_by_host = later.node == no_node;
  const Touch& use = is_freed_by_host ? earlier : later;
  finding.id = FindingId::StalePointer;
  finding.message =
      fmt::format("{} {} memory after {} has freed it.", node_text(graph, use.node), verb(use),
                  is_freed_by_host ? host_text(graph.trace, race) : node_text(graph, earlier.node));
  const Node& user = graph.nodes[use.node];
  finding.fix = stale_pointer_fix(&user);
  finding.lesson =
      user.is(OperationKind::HostFunction) ? "12_callbacks" : "18_stream_ordered_alloc";
  if (user.graph_node != nullptr) finding.lesson = "24_changing_graphs";
}

/// `consequence` ends the sentence that says that the work is in no launch of the graph.
void word_escape(const WorkGraph& graph, NodeIndex escaped, const trace::Call& captured,
                 const std::string& consequence, Finding& finding) {
  const std::string stream =
      captured.stream ? stream_text(graph.trace[*captured.stream]) : "the captured stream";
  finding.id = FindingId::CaptureEscape;
  finding.message = fmt::format(
      "{} was issued during the capture of {}, but outside it. It ran once, at that time, and is "
      "in no launch of the graph, {}.",
      node_text(graph, escaped), stream, consequence);
  finding.fix = fmt::format(
      "Issue it in {}; a copy or a memset needs its Async form for that. If it is meant to run "
      "once, move it to before cudaStreamBeginCapture.",
      stream);
  finding.lesson = "19_graphs";
}

void word_escape(const WorkGraph& graph, const Conflict& conflict, Finding& finding) {
  const auto& [escaped, node] = conflict;
  word_escape(graph, escaped.node, graph.source_of(node.node),
              fmt::format("though it {} memory that {} {}", verb(escaped),
                          node_text(graph, node.node), verb(node)),
              finding);
}

/// Bytes that two nodes are known to share, and that one of them writes.
std::optional<Conflict> shared_data(const WorkGraph& graph, NodeIndex first, NodeIndex second) {
  std::optional<Conflict> found;
  graph.nodes[first].for_each_access([&](const trace::Access& one) {
    graph.nodes[second].for_each_access([&](const trace::Access& other) {
      if (one.certainty != trace::Certainty::Exact || other.certainty != trace::Certainty::Exact)
        return;
      const Conflict pair{Touch(one, first), Touch(other, second)};
      if (!found && (pair.earlier.writes() || pair.later.writes()) &&
          first_overlap(pair.earlier, pair.later))
        found = pair;
    });
  });
  return found;
}

/// An escape that left no race to see: all the work escaped, or its data was overwritten before the
/// graph ran.
std::optional<Finding> hidden_escape(const Analysis& analysis) {
  if (analysis.captures.empty()) return std::nullopt;
  const WorkGraph& graph = analysis.graph;
  std::map<CallId, NodeIndex> first_runs;  // Of each captured call.
  for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
    const trace::GraphNode* const source = graph.nodes[node].graph_node;
    if (source != nullptr && source->call) first_runs.emplace(*source->call, node);
  }
  const auto is_captured_work = [](const trace::Call& call) {
    return call.captured && call.kind != CallKind::EventRecord &&
           call.kind != CallKind::StreamWait && call.kind != CallKind::Other;
  };
  for (const OperationIndex operation : analysis.operations) {
    const NodeIndex node = graph.node_of_operation[operation];
    if (node == no_node) continue;
    const trace::Call& call = *graph.nodes[node].call;
    const Capture* const capture = analysis.captures.during(call);
    if (capture == nullptr || capture->begin->thread != call.thread || capture->end == nullptr ||
        capture->end->outcome != trace::Outcome::Success) {
      continue;
    }
    Finding finding{FindingId::CaptureEscape, Severity::Error};
    if (std::none_of(capture->begin, capture->end, is_captured_work)) {
      word_escape(graph, node, *capture->begin, "which is empty", finding);
    }
    for (auto run = first_runs.lower_bound(capture->begin->id);
         finding.message.empty() && run != first_runs.end() && capture->spans(run->first); ++run) {
      if (const auto conflict = shared_data(graph, node, run->second))
        word_escape(graph, *conflict, finding);
    }
    if (finding.message.empty()) continue;
    finding.message = sentence(finding.message);
    involve(finding, graph, node);
    return finding;
  }
  return std::nullopt;
}

/// Freeing a buffer waits for its work, and a copy or a memset for itself where its host memory is
/// pageable or managed. Every driver does both, and most programs rely on it.
bool relies_on_own_wait(const WorkGraph& graph, const Race& race) {
  if (!race.hidden || race.conflict.later.node != no_node) return false;
  if (race.call != nullptr && race.call->kind == CallKind::Free) return true;
  const NodeIndex node = race.conflict.earlier.node;
  const Span<Prerequisite> waits = graph.return_after[index(graph.nodes[node].call->id)];
  return std::any_of(waits.begin(), waits.end(),
                     [&](Prerequisite wait) { return wait.from == node; });
}

/// A library such as Thrust has launched work and freed its memory, within one call of the user's.
bool is_librarys_own(const WorkGraph& graph, const Race& race) {
  return relies_on_own_wait(graph, race) && race.call != nullptr &&
         race.call->kind == CallKind::Free && !location(graph.trace, race.call->site).empty() &&
         race.call->site == graph.nodes[race.conflict.earlier.node].call->site;
}

void mark_as_unverified(const WorkGraph& graph, const Race& race, Finding& finding) {
  const bool exact = race.conflict.earlier.exact && race.conflict.later.exact;
  finding.severity = Severity::Note;
  finding.verified = false;
  finding.message = "Unverified: " + finding.message;
  if (is_watched(graph.trace)) {
    finding.message +=
        exact ? " They also share a flag or a counter, and a watched run cannot tell whether one "
                "waits there for the other. `streamscope sim` sees that."
              : " The bytes of one side are known only roughly; a smaller input may tell.";
    return;
  }
  if (graph.trace.origin.simulated) {
    finding.message += " The accesses are too scattered to be listed; a smaller input would tell.";
    return;
  }
  finding.message += exact
                         ? " Two threads issued them, and a GPU trace does not show locks or joins."
                         : " A GPU trace shows a kernel's arguments, not what it touches.";
  finding.message += " `streamscope sim` sees that.";
}

Finding race_finding(const Analysis& analysis, const Race& race) {
  const WorkGraph& graph = analysis.graph;
  const bool on_host = race.conflict.later.node == no_node;
  Finding finding{on_host ? FindingId::HostRace : FindingId::Race};
  finding.severity = race.hidden ? Severity::Warning : Severity::Error;
  finding.count = race.repeats.size();
  finding.lesson = "16_races";
  if (race.clash == Clash::Escaped) {
    word_escape(graph, race.conflict, finding);
  } else if (race.clash == Clash::Early) {
    word_early_access(graph, race.conflict, finding);
    finding.lesson = "26_dependent_launch";
  } else if (race.clash == Clash::AfterFree || was_freed_in_time(graph, race)) {
    word_stale_pointer(graph, race, finding);
  } else if (on_host) {
    word_host_race(analysis, race, finding);
  } else {
    word_device_race(graph, race, finding);
    if (analysis.is_pytorch) word_race_in_pytorch(graph, race.conflict, finding);
  }
  if (race.clash == Clash::HostFunctions) finding.severity = Severity::Note;
  if (relies_on_own_wait(graph, race)) {
    finding.severity = Severity::Note;
    finding.message += " Every driver makes that wait, so this works.";
  }
  finding.message = sentence(finding.message);
  if (race.action != nullptr) involve(finding, race.action->site);
  if (race.clash == Clash::Escaped)
    involve(finding, graph.source_of(race.conflict.earlier.node).site);
  if (race.call != nullptr) involve(finding, *race.call);
  for (const Race::Repeat& repeat : race.repeats) {
    add_case(finding, graph, repeat.earlier, repeat.later);
    involve(finding, graph, repeat.later);
    Case& added = finding.cases.back();
    if (repeat.call != nullptr) added.call = repeat.call->id;
    if (repeat.later != no_node && !added.other) added.call = graph.nodes[repeat.later].call->id;
    if (repeat.action != nullptr)
      added.host_action =
          static_cast<std::uint32_t>(repeat.action - graph.trace.host_actions.data());
  }
  if (!race.verified) mark_as_unverified(graph, race, finding);
  return finding;
}

/// The nearest operation in a marker's stream, a few nodes after it (+1) or before it (-1).
NodeIndex operation_beside(const WorkGraph& graph, NodeIndex marker, int step) {
  constexpr int furthest = 64;
  NodeIndex node = marker;
  for (int tries = 0; tries < furthest; ++tries) {
    node += static_cast<NodeIndex>(step);
    if (node >= graph.nodes.size()) break;
    const Node& work = graph.nodes[node];
    if (work.operation != nullptr && work.stream() == graph.nodes[marker].stream()) return node;
  }
  return no_node;
}

/// On a GPU, launches that share a pointer may pass for chunks of one job, and so for no race. They
/// are one if the early wait stood between them and they still ran at the same time.
std::optional<Race> overlap_left_by(const Analysis& analysis, const EarlyWait& early) {
  const WorkGraph& graph = analysis.graph;
  const NodeIndex waiter = operation_beside(graph, early.wait, +1);
  const NodeIndex producer = operation_beside(graph, early.record, -1);
  if (graph.trace.origin.simulated || waiter == no_node || producer == no_node) return std::nullopt;
  const trace::Interval a = graph.nodes[waiter].operation->time;
  const trace::Interval b = graph.nodes[producer].operation->time;
  const Span<NodeIndex> shared = analysis.hazards.depends_on[std::max(waiter, producer)];
  if (waiter == producer || a.end <= b.start || b.end <= a.start ||
      !std::binary_search(shared.begin(), shared.end(), std::min(waiter, producer))) {
    return std::nullopt;
  }
  Race race;
  race.conflict.earlier.node = std::min(waiter, producer);
  race.conflict.later.node = std::max(waiter, producer);
  race.conflict.earlier.exact = false;
  race.conflict.later.exact = false;
  race.verified = false;
  return race;
}

/// The race, if any, between the stream that waited too early and the one that recorded too late.
const Race* race_left_by(const Analysis& analysis, const EarlyWait& early,
                         const std::vector<bool>& awaited) {
  if (early.record == no_node) return nullptr;
  const trace::StreamId a = analysis.graph.nodes[early.wait].stream();
  const trace::StreamId b = analysis.graph.nodes[early.record].stream();
  const auto found = analysis.hazards.races_by_streams.find({std::min(a, b), std::max(a, b)});
  if (found == analysis.hazards.races_by_streams.end()) return nullptr;
  const Race& race = found->second;
  NodeIndex waiter = race.conflict.earlier.node;
  NodeIndex producer = race.conflict.later.node;
  if (analysis.graph.nodes[waiter].stream() != a) std::swap(waiter, producer);
  // A ring waits for that record on its next lap, so a merely possible race does not convict it.
  const bool convincing = race.verified || !awaited[early.record];
  return convincing && waiter > early.wait && producer < early.record ? &race : nullptr;
}

Finding early_wait_finding(const WorkGraph& graph, const EarlyWait& early, const Race* race) {
  Finding finding{FindingId::WaitBeforeRecord, race != nullptr ? Severity::Error : Severity::Note};
  finding.lesson = "11_stream_waits";
  finding.message = node_text(graph, early.wait) + " orders nothing: its event ";
  finding.message += early.record == no_node
                         ? "is never recorded."
                         : "is recorded only later, by " + node_text(graph, early.record) + ".";
  finding.fix =
      "Call cudaEventRecord before cudaStreamWaitEvent: a wait binds to the latest record "
      "at the time of the call.";
  if (race == nullptr) {
    finding.message += " No race was found to follow; the first lap of a ring does this.";
    return finding;
  }
  finding.verified = race->verified;
  finding.message += fmt::format(
      " That leaves {} and {} unordered on {}.", node_text(graph, race->conflict.earlier.node),
      node_text(graph, race->conflict.later.node), overlap_text(race->conflict));
  involve(finding, graph, race->conflict.earlier.node);
  involve(finding, graph, race->conflict.later.node);
  return finding;
}

/// Returns the pairs of nodes whose races it has explained.
std::set<std::pair<NodeIndex, NodeIndex>> add_early_waits(const Analysis& analysis,
                                                          Report& report) {
  std::set<std::pair<NodeIndex, NodeIndex>> explained;
  const WorkGraph& graph = analysis.graph;
  std::vector<bool> awaited(graph.nodes.size());
  for (const Prerequisite& link : graph.start_after.items()) {
    if (link.reason == Reason::EventWait) awaited[link.from] = true;
  }
  Folding<std::pair<std::optional<trace::SiteId>, bool>> folding(report);
  for (const EarlyWait& early : graph.early_waits) {
    const trace::Call& call = *graph.nodes[early.wait].call;
    if (!analysis.includes(call)) continue;
    const Race* race = race_left_by(analysis, early, awaited);
    std::optional<Race> overlap;
    if (race == nullptr && early.record != no_node && !awaited[early.record]) {
      overlap = overlap_left_by(analysis, early);
      if (overlap) race = &*overlap;
    }
    const std::size_t place = folding.add({call.site, race != nullptr},
                                          [&] { return early_wait_finding(graph, early, race); });
    add_case(report.findings[place], call);
    if (race == nullptr) continue;
    const auto& [earlier, later] = race->conflict;
    explained.emplace(earlier.node, later.node);
    Case& added = report.findings[place].cases.back();
    added = case_of(graph, earlier.node, later.node);
    added.call = call.id;
  }
  return explained;
}

std::string look_in_vain_text(const WorkGraph& graph, const Conflict& conflict) {
  const auto& [look, write] = conflict;
  return fmt::format(
      "{} looks at a flag or a counter before {} writes it, and sees none of its writes; that "
      "counts as deliberate, but if it needs the value it must wait",
      look.node != no_node
          ? node_text(graph, look.node)
          : "the host" + place_text(graph.trace, graph.trace.host_actions[look.host].site),
      node_text(graph, write.node));
}

}  // namespace

void add_races(const Analysis& analysis, Report& report) {
  if (const std::optional<Conflict>& look = analysis.hazards.look_in_vain) {
    report.unchecked.push_back(look_in_vain_text(analysis.graph, *look));
  }
  const auto explained = add_early_waits(analysis, report);
  std::array<std::size_t, 3> counts{};
  std::size_t unlisted = 0;
  for (const Race& race : analysis.hazards.races) {
    if (explained.count({race.conflict.earlier.node, race.conflict.later.node}) > 0) continue;
    if (is_librarys_own(analysis.graph, race)) continue;
    if (analysis.is_pytorch && relies_on_own_wait(analysis.graph, race)) continue;
    Finding finding = race_finding(analysis, race);
    if (++counts.at(index(finding.severity)) <= most_races_of_one_severity) {
      report.findings.push_back(std::move(finding));
    } else {
      ++unlisted;
    }
  }
  if (report.find(FindingId::CaptureEscape) == nullptr) {
    if (std::optional<Finding> escape = hidden_escape(analysis))
      report.findings.push_back(std::move(*escape));
  }
  if (unlisted == 0) return;
  report.unchecked.push_back(
      fmt::format("{} more pairs of places race or may race, and are not listed", unlisted));
}

}  // namespace streams::analyze
