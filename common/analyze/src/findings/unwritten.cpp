/// @file
/// Memory that nothing wrote: read by a kernel or a copy, or left so by a download.
#include <fmt/format.h>

#include <algorithm>

#include "findings/faults.hpp"
#include "findings/findings.hpp"
#include "findings/folding.hpp"
#include "findings/wording.hpp"

namespace streams::analyze {
namespace {

constexpr std::string_view size_in_bytes = "Give it the size in bytes: count * sizeof(T).";

bool is_download(const Node& work) {
  return work.is(OperationKind::Copy) &&
         direction(work.operation->transfer) == trace::Direction::Download;
}

Finding unwritten_finding(const WorkGraph& graph, const trace::Fault& fault,
                          const Garbage& garbage) {
  const bool is_kernel = graph.nodes[graph.node_of(fault)].is(OperationKind::Kernel);
  Finding finding{FindingId::UnwrittenRead,
                  garbage.is_delivered ? Severity::Error : Severity::Note};
  const std::string culprit = culprit_text(graph, fault, finding);
  finding.message = sentence(fmt::format("{}{} reads memory from {} that nothing has written: {}.",
                                         culprit, at_text(graph.trace, fault.site),
                                         related_text(graph.trace, fault, finding), fault.detail));
  finding.fix = is_kernel
                    ? "New device memory is not cleared. Copy the input into this very buffer or "
                      "cudaMemset it first, with the size in bytes: count * sizeof(T)."
                    : "If those bytes are results, check that the kernel covers them all, and "
                      "that this is the buffer which it writes.";
  if (garbage.short_write != no_node) {
    finding.message += " " + sentence(node_text(graph, garbage.short_write)) + " ends there";
    if (garbage.element_bytes > 0) {
      finding.message +=
          fmt::format(", as if it was given the count of {}-byte elements", garbage.element_bytes);
    }
    finding.message += ".";
    finding.fix = fmt::format("Make that copy or memset cover all that is read. {}", size_in_bytes);
    involve(finding, graph, garbage.short_write);
  }
  if (is_kernel) {
    finding.message += garbage.is_delivered
                           ? " What the kernel makes of those bytes reaches the host."
                           : " Nothing that the kernel writes from them is downloaded. That is "
                             "harmless in a benchmark or in padding, but not if they decide what "
                             "it does.";
  }
  finding.lesson = "01_first_stream";
  return finding;
}

/// By process: the first node that failed or raced, and so left memory unwritten for all after it.
std::vector<NodeIndex> first_troubles(const Analysis& analysis) {
  const WorkGraph& graph = analysis.graph;
  const trace::Trace& trace = graph.trace;
  std::vector<NodeIndex> first_trouble(trace.processes.size(), no_node);
  const auto note_trouble = [&](const trace::Call& call) {
    NodeIndex& first = first_trouble[index(trace[call.thread].process)];
    first = std::min(first, graph.first_node(call.id));
  };
  for (const trace::Call& call : trace.calls) {
    if (call.outcome == trace::Outcome::Failed) note_trouble(call);
  }
  for (const trace::Fault& fault : trace.faults) {
    if (fault.call && !fault.error.empty()) note_trouble(trace[*fault.call]);
  }
  for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
    if (analysis.hazards.at_fault[node]) note_trouble(*graph.nodes[node].call);
  }
  return first_trouble;
}

/// A download of the first quarter or eighth of a buffer, as if it was given a count.
struct ShortDownload {
  NodeIndex node = no_node;
  std::uint64_t element_bytes = 0;
  std::uint64_t end_on_host = 0;
  bool is_computed = false;  ///< A kernel had written the buffer's last byte.
  bool is_used = false;      ///< Some download, or a later kernel, reads that byte.
};

/// By the address of the buffer's last byte.
std::map<std::uint64_t, ShortDownload> short_downloads(const WorkGraph& graph) {
  constexpr std::uint64_t fewest_bytes = 32;
  std::set<std::pair<std::uint64_t, std::uint64_t>> blocks;
  for (const trace::Allocation& block : graph.trace.allocations) {
    blocks.emplace(block.address, block.bytes);
  }
  std::map<std::uint64_t, ShortDownload> found;
  for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
    const Node& work = graph.nodes[node];
    if (!is_download(work) || work.operation->transfer.bytes < fewest_bytes) continue;
    std::uint64_t begin = UINT64_MAX;
    std::uint64_t end_on_host = 0;
    work.for_each_access([&](const trace::Access& access) {
      if (access.mode == trace::AccessMode::Write)
        end_on_host = std::max(end_on_host, access.end());
      if (access.mode == trace::AccessMode::Read && access.count == 1) {
        begin = std::min(begin, access.address);
      }
    });
    for (const std::uint64_t element : {4, 8}) {
      const std::uint64_t whole = element * work.operation->transfer.bytes;
      if (blocks.count({begin, whole}) == 0) continue;
      found.try_emplace(begin + whole - 1, ShortDownload{node, element, end_on_host});
    }
  }
  for (NodeIndex node = 0; node < graph.nodes.size() && !found.empty(); ++node) {
    const Node& work = graph.nodes[node];
    work.for_each_access([&](const trace::Access& access) {
      const auto last = found.find(access.end() - 1);
      if (last == found.end()) return;
      ShortDownload& download = last->second;
      if (access.mode == trace::AccessMode::Read) {
        download.is_used =
            download.is_used || node > download.node || !work.is(OperationKind::Kernel);
      } else if (node < download.node) {
        download.is_computed = work.is(OperationKind::Kernel);
      }
    });
  }
  return found;
}

/// Where the host reads on, past the end of a download.
const trace::HostAction* read_past(const WorkGraph& graph, const ShortDownload& download) {
  const Node& copy = graph.nodes[download.node];
  const std::uint64_t bytes = copy.operation->transfer.bytes;
  const Stretch whole{download.end_on_host - bytes,
                      download.end_on_host + ((download.element_bytes - 1) * bytes)};
  const auto holds_whole = [&](const trace::Allocation& block) {
    return block.address <= whole.begin && whole.end <= block.address + block.bytes;
  };
  const std::vector<trace::Allocation>& blocks = graph.trace.allocations;
  if (std::none_of(blocks.begin(), blocks.end(), holds_whole)) return nullptr;
  for (const trace::HostAction& action : graph.trace.host_actions) {
    for (const trace::Access& access : action.accesses) {
      if (action.after >= copy.call->id && access.mode == trace::AccessMode::Read &&
          access.address < whole.end && download.end_on_host < access.end()) {
        return &action;
      }
    }
  }
  return nullptr;
}

Finding short_download_finding(const WorkGraph& graph, const ShortDownload& download) {
  const trace::HostAction* const read = read_past(graph, download);
  Finding finding{FindingId::UnwrittenRead, read != nullptr ? Severity::Error : Severity::Warning};
  finding.message = sentence(fmt::format(
      "{} leaves most of a kernel's output on the device, as if it was given the count of {}-byte "
      "elements.",
      node_text(graph, download.node), download.element_bytes));
  if (read != nullptr) {
    finding.message +=
        fmt::format(" The host{} reads past its end.", place_text(graph.trace, read->site));
    involve(finding, read->site);
  }
  finding.fix = size_in_bytes;
  finding.lesson = "01_first_stream";
  return finding;
}

}  // namespace

void add_unwritten_reads(const Analysis& analysis, Report& report) {
  const WorkGraph& graph = analysis.graph;
  const trace::Trace& trace = graph.trace;
  const std::vector<NodeIndex> first_trouble = first_troubles(analysis);
  Folding<Line> folding(report);
  for (const bool is_delivered : {true, false}) {
    for (const trace::Fault& fault : trace.faults) {
      const NodeIndex node = graph.node_of(fault);
      if (fault.kind != trace::FaultKind::UnwrittenRead || node == no_node) continue;
      const trace::Call& call = trace[*fault.call];
      const Garbage& garbage = analysis.hazards.garbage.at(node);
      if (!analysis.includes(call) || garbage.is_delivered != is_delivered ||
          node >= first_trouble[index(trace[call.thread].process)]) {
        continue;
      }
      const std::size_t place = folding.add(line_of(trace, graph.source_of(node).site), [&] {
        return unwritten_finding(graph, fault, garbage);
      });
      add_case(report.findings[place], graph, node, garbage.short_write);
    }
  }
  if (!trace.origin.simulated && !is_watched(trace)) return;
  for (const auto& entry : short_downloads(graph)) {
    const ShortDownload& download = entry.second;
    const trace::Call& source = graph.source_of(download.node);
    if (!download.is_computed || download.is_used || !analysis.includes(source)) continue;
    const std::size_t place = folding.add(line_of(trace, source.site),
                                          [&] { return short_download_finding(graph, download); });
    add_case(report.findings[place], graph, download.node);
  }
}

}  // namespace streams::analyze
