/// @file
/// How findings name things.
#include "findings/wording.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace streams::analyze {
namespace {

constexpr std::size_t most_involved = 1000;

}  // namespace

std::string shortened(std::string name) {
  constexpr std::size_t longest = 80;
  if (name.size() <= longest) return name;
  std::size_t cut = longest - 3;
  while (cut > 0 && (static_cast<unsigned char>(name[cut]) & 0xC0U) == 0x80U) --cut;  // In UTF-8.
  return name.erase(cut) + "...";
}

std::string place_text(const trace::Trace& trace, std::optional<trace::SiteId> site) {
  constexpr std::size_t most_shown = 4;
  std::vector<std::string> places = locations(trace, site);
  places.resize(std::min(places.size(), most_shown));
  std::vector<std::string> parts;
  if (site && !trace[*site].operator_name.empty())
    parts.push_back(shortened(trace[*site].operator_name));
  if (!places.empty() && !trace[*site].function.empty())
    places[0] = shortened(trace[*site].function) + " at " + places[0];
  if (!places.empty()) parts.push_back(support::join(places, " from "));
  return parts.empty() ? "" : " (" + support::join(parts, ", ") + ")";
}

std::string call_text(const trace::Trace& trace, const trace::Call& call) {
  return shortened(call.name.str()) + place_text(trace, call.site);
}

std::string stream_text(const trace::Stream& stream) {
  const bool needs_article = stream.kind == trace::StreamKind::Legacy && stream.name.empty();
  return (needs_article ? "the " : "") + shortened(label(stream));
}

std::string operation_text(const trace::Trace& trace, const trace::Operation& operation) {
  const trace::Call* call = operation.call ? &trace[*operation.call] : nullptr;
  std::string what = shortened(label(operation));
  if (operation.kind == OperationKind::Kernel || operation.kind == OperationKind::HostFunction) {
    const char* kind = operation.kind == OperationKind::Kernel ? "kernel " : "host function ";
    what = (operation.name.empty() ? "the " : kind) + what;
  } else if (call != nullptr && call->kind == CallKind::StreamOther) {
    what = shortened(call->name.str());
  } else if (operation.kind == OperationKind::Memset && call != nullptr &&
             call->kind == CallKind::Memset) {
    what =
        fmt::format("{} of {}", shortened(call->name.str()), bytes_text(operation.transfer.bytes));
  } else {
    what = fmt::format("the {} of {}", what, bytes_text(operation.transfer.bytes));
  }
  if (call != nullptr && call->graph && operation.node) {
    const std::vector<trace::GraphNode>& nodes = trace[*call->graph].nodes;
    if (*operation.node < nodes.size() && nodes[*operation.node].call) {
      what += place_text(trace, trace[*nodes[*operation.node].call].site) + " of the graph";
    }
  }
  return what + " in " + stream_text(trace[*operation.stream]) +
         (call != nullptr ? place_text(trace, call->site) : "");
}

std::string node_text(const WorkGraph& graph, NodeIndex node) {
  const Node& work = graph.nodes[node];
  if (work.operation != nullptr) return operation_text(graph.trace, *work.operation);
  const trace::Call& source = graph.source_of(node);
  std::string what = shortened(source.name.str());
  if (source.kind == CallKind::Launch) what = "the kernel";
  if (source.kind == CallKind::HostFunction) what = "the host function";
  if (&source != work.call) what += place_text(graph.trace, source.site) + " of the graph";
  return what + " in " + stream_text(graph.stream_of(node)) +
         place_text(graph.trace, work.call->site);
}

Line line_of(const trace::Trace& trace, std::optional<trace::SiteId> site) {
  if (!site) return {};
  const trace::Site& place = trace[*site];
  return {place.file, place.file.empty() ? index(*site) + 1 : place.line};
}

std::string sentence(std::string text) {
  if (!text.empty() && !support::starts_with(text, "cu") && !support::starts_with(text, "hip") &&
      text[0] >= 'a' && text[0] <= 'z') {
    text[0] = static_cast<char>(text[0] - 'a' + 'A');
  }
  return text;
}

void involve(Finding& finding, const trace::Call& call) {
  if (finding.calls.size() < most_involved) finding.calls.push_back(call.id);
}

void involve(Finding& finding, std::optional<trace::SiteId> site) {
  if (site && finding.sites.size() < most_involved) finding.sites.push_back(*site);
}

void involve(Finding& finding, const WorkGraph& graph, NodeIndex node) {
  if (node == no_node) return;
  if (graph.nodes[node].graph_node != nullptr) involve(finding, graph.source_of(node).site);
  involve(finding, *graph.nodes[node].call);
  if (graph.nodes[node].operation != nullptr && finding.operations.size() < most_involved) {
    finding.operations.push_back(graph.operation_index(node));
  }
}

Case case_of(const WorkGraph& graph, NodeIndex node, NodeIndex other) {
  const auto is_work = [&](NodeIndex each) {
    return each != no_node && graph.nodes[each].operation != nullptr;
  };
  Case found;
  if (is_work(node)) found.operation = graph.operation_index(node);
  if (!is_work(node) && node != no_node) found.call = graph.nodes[node].call->id;
  if (is_work(other) && other != node) found.other = graph.operation_index(other);
  return found;
}

void add_case(Finding& finding, const trace::Call& call) {
  involve(finding, call);
  finding.cases.push_back({call.id});
}

void add_case(Finding& finding, const WorkGraph& graph, NodeIndex node, NodeIndex other) {
  involve(finding, graph, node);
  finding.cases.push_back(case_of(graph, node, other));
}

}  // namespace streams::analyze
