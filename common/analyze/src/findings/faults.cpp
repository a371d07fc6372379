/// @file
/// Findings from Fault records.
#include "findings/faults.hpp"

#include <fmt/format.h>

#include "findings/error_advice.hpp"
#include "findings/findings.hpp"
#include "findings/folding.hpp"
#include "findings/wording.hpp"
#include "support/text.hpp"

namespace streams::analyze {
namespace {

using trace::Fault;
using trace::FaultKind;

std::string_view matching_free(std::string_view allocator) {
  if (allocator == "cudaHostRegister") return "cudaHostUnregister, and then as it was allocated";
  if (allocator == "cudaMallocAsync") return "cudaFreeAsync or cudaFree";
  return allocator.find("Host") != std::string_view::npos ? "cudaFreeHost" : "cudaFree";
}

void word_wrong_free(const trace::Trace& trace, const Fault& fault, Finding& finding) {
  finding.lesson = "04_pinned_memory";
  if (!fault.related) {
    finding.message += fmt::format(" cannot free {}.", fault.detail);
    finding.fix =
        "Give what malloc allocated to free, and what new allocated to delete. A variable needs "
        "neither.";
    return;
  }
  if (!fault.call) finding.message += at_text(trace, fault.site) + " calls free or delete, and";
  finding.message += fmt::format(" cannot free {}, which came from {}.", fault.detail,
                                 related_text(trace, fault, finding));
  finding.fix = fmt::format("Free it with {}.", matching_free(trace[*fault.related].name.view()));
}

void word_freed(const WorkGraph& graph, const Fault& fault, Finding& finding) {
  finding.id = FindingId::StalePointer;
  finding.message += fmt::format("{} {} that {} has freed.", at_text(graph.trace, fault.site),
                                 fault.detail, related_text(graph.trace, fault, finding));
  const NodeIndex node = graph.node_of(fault);
  finding.fix = stale_pointer_fix(node != no_node ? &graph.nodes[node] : nullptr);
  finding.lesson = node != no_node && graph.nodes[node].graph_node != nullptr
                       ? "24_changing_graphs"
                       : "18_stream_ordered_alloc";
}

void word_out_of_scope(const WorkGraph& graph, const Fault& fault, Finding& finding) {
  const NodeIndex node = graph.node_of(fault);
  const bool is_function = node != no_node && graph.nodes[node].is(OperationKind::HostFunction);
  finding.id = FindingId::StalePointer;
  finding.message += fmt::format(" {}.", fault.detail);
  finding.fix = is_function ? "Allocate its data with new and let the host function delete it, or "
                              "keep the variable alive until you have synchronized."
                            : "A graph keeps the address, and uses it at each launch. Give each "
                              "copy a buffer of its own that lives as long as the graph.";
  finding.lesson = is_function ? "12_callbacks" : "19_graphs";
}

void word_kernel_fault(const WorkGraph& graph, const Fault& fault, Finding& finding) {
  finding.message += fmt::format("{} stopped with {}: {}.", at_text(graph.trace, fault.site),
                                 fault.error.view(), fault.detail);
  finding.fix = advice_on("", fault.error.view()).fix;
  const auto says = [&](const char* part) { return fault.detail.find(part) != std::string::npos; };
  if (says("another device")) {
    finding.fix =
        "Launch it on the device that has the memory, or give this one access: with "
        "cudaMemPoolSetAccess for what cudaMallocAsync gave you, and with "
        "cudaDeviceEnablePeerAccess for the rest.";
    finding.lesson = "20_multi_gpu";
  } else if (says("ordinary host memory")) {
    finding.fix =
        "Give the kernel memory from cudaMalloc, cudaMallocManaged or cudaMallocHost. That holds "
        "for the pointers inside a struct too.";
  } else if (says("shared memory")) {
    finding.fix =
        "Keep the index inside the shared array. The launch's third argument is the size of "
        "dynamic shared memory in bytes: count * sizeof(T).";
  }
  for (const Fault& read : graph.trace.faults) {
    if (read.kind != FaultKind::UnwrittenRead || read.call != fault.call) continue;
    finding.message +=
        fmt::format(" Before that{} it read memory from {} that nothing had written.",
                    at_text(graph.trace, read.site), related_text(graph.trace, read, finding));
    finding.fix = "If that memory holds an index or a pointer, write it first. " + finding.fix;
    return;
  }
}

/// The first work that was issued after a kernel or a stream that waits, and never started.
void word_unstarted(const WorkGraph& graph, NodeIndex waiter, Finding& finding) {
  for (NodeIndex node = waiter + 1; node < graph.nodes.size(); ++node) {
    const trace::Call& call = *graph.nodes[node].call;
    const bool is_work = call.kind == CallKind::Launch || call.kind == CallKind::Copy ||
                         call.kind == CallKind::Memset || call.kind == CallKind::HostFunction ||
                         call.kind == CallKind::StreamOther;
    if (!is_work || graph.nodes[node].operation != nullptr) continue;
    std::string why;
    if (call.loads_module) why = ": its kernel must be loaded first, which waits for the device";
    for (const Prerequisite& link : graph.start_after[node]) {
      if (link.from != waiter || link.strength != Strength::Guaranteed) continue;
      why = fmt::format(link.reason == Reason::StreamOrder ? ": it is behind that {} in its stream"
                                                           : ": it has to wait for that {}",
                        graph.source_of(waiter).kind == CallKind::Launch ? "kernel" : "call");
    }
    finding.message += fmt::format(" {} has not started{}.", sentence(node_text(graph, node)), why);
    return involve(finding, graph, node);
  }
}

}  // namespace

std::string culprit_text(const WorkGraph& graph, const Fault& fault, Finding& finding) {
  involve(finding, fault.site);
  if (fault.call) involve(finding, graph.trace[*fault.call].site);
  if (const NodeIndex node = graph.node_of(fault); node != no_node) {
    involve(finding, graph, node);
    return node_text(graph, node);
  }
  if (!fault.call) return "the host";
  involve(finding, graph.trace[*fault.call]);
  return call_text(graph.trace, graph.trace[*fault.call]);
}

std::string related_text(const trace::Trace& trace, const Fault& fault, Finding& finding) {
  if (!fault.related) return "an earlier call";
  involve(finding, trace[*fault.related]);
  return call_text(trace, trace[*fault.related]);
}

std::string at_text(const trace::Trace& trace, std::optional<trace::SiteId> site) {
  const std::string place = support::join(locations(trace, site), " from ");
  return place.empty() ? "" : ", at " + place + ",";
}

std::string stale_pointer_fix(const Node* user) {
  if (user != nullptr && user->graph_node != nullptr) {
    return "A graph keeps the addresses that it was captured with. Keep that buffer for as long as "
           "the graph is launched and copy new data into it, or capture the graph again.";
  }
  if (user != nullptr && user->is(OperationKind::HostFunction)) {
    return "Let the host function free its own data, or free it after you have synchronized.";
  }
  return "Free the buffer once, after its last use. If an object frees it, look for a copy of that "
         "object, whose destructor ran first.";
}

Finding fault_finding(const WorkGraph& graph, const Fault& fault) {
  Finding finding{FindingId::ApiError, Severity::Error};
  finding.message = sentence(culprit_text(graph, fault, finding));
  finding.lesson = "01_first_stream";
  if (fault.kind == FaultKind::WrongFree) {
    word_wrong_free(graph.trace, fault, finding);
  } else if (fault.kind == FaultKind::Freed) {
    word_freed(graph, fault, finding);
  } else if (fault.kind == FaultKind::OutOfScope) {
    word_out_of_scope(graph, fault, finding);
  } else if (fault.kind == FaultKind::DevicePointer) {
    finding.message += fmt::format("{} {}.", at_text(graph.trace, fault.site), fault.detail);
    finding.fix =
        "The host can use pinned and managed memory within its bounds, but never device memory: "
        "copy that with cudaMemcpy.";
  } else {
    word_kernel_fault(graph, fault, finding);
  }
  return finding;
}

Finding deadlock_finding(const WorkGraph& graph, const std::vector<const Fault*>& parties) {
  constexpr std::size_t most_named = 8;
  const trace::Trace& trace = graph.trace;
  Finding finding{FindingId::Deadlock, Severity::Error};
  finding.message = "Nothing can go on.";
  NodeIndex kernel = no_node;
  bool any_function = false;
  for (std::size_t i = 0; i < std::min(parties.size(), most_named); ++i) {
    const Fault& party = *parties[i];
    std::string text = label(trace[party.thread]);
    if (const NodeIndex node = graph.node_of(party); node != no_node) {
      const CallKind kind = graph.source_of(node).kind;
      const bool polls = kind == CallKind::Launch || kind == CallKind::StreamOther;
      if (polls) kernel = std::min(kernel, node);
      any_function = any_function || !polls;
      text = culprit_text(graph, party, finding);
    }
    involve(finding, party.site);
    text += " " + party.detail + place_text(trace, party.site);
    if (party.related) {
      const trace::Call& call = trace[*party.related];
      text += " " + related_text(trace, party, finding);
      if (call.stream) text += " for " + stream_text(trace[*call.stream]);
    }
    finding.message += " " + sentence(text) + ".";
  }
  if (parties.size() > most_named) {
    finding.message += fmt::format(" So do {} more.", parties.size() - most_named);
  }
  if (kernel != no_node) word_unstarted(graph, kernel, finding);
  finding.fix = parties.size() > 1
                    ? "Let one of them do what another waits for before it waits itself."
                    : "Nothing is left that would end that wait. Issue the work or give the signal "
                      "before it.";
  if (any_function) {
    finding.fix =
        "Release the lock, or give the signal, before any call that waits for the GPU: syncs, "
        "blocking copies and cudaFree all do. Better still, let a host function wait for nothing.";
  } else if (kernel != no_node) {
    finding.fix =
        "Set the flag before any call that waits for the GPU: syncs, blocking copies and cudaFree "
        "all do. Work that sets it needs a non-blocking stream of its own, and a kernel that does "
        "must have been loaded beforehand. Better still, order the work with events.";
  }
  finding.lesson = any_function ? "12_callbacks" : "14_hidden_syncs";
  return finding;
}

}  // namespace streams::analyze
