/// @file
/// How findings name things.
#pragma once

#include <string>
#include <string_view>

#include "order/work_graph.hpp"
#include "support/quantities.hpp"

namespace streams::analyze {

using support::bytes_text;
using support::count_text;
using support::duration_text;

/// A name cut to a readable length: template arguments can run to pages.
[[nodiscard]] std::string shortened(std::string name);

/// " (main.cu:42)", " (buffer.hpp:9 from main.cu:42)", " (aten::item, train.py:7)", or nothing.
[[nodiscard]] std::string place_text(const trace::Trace& trace, std::optional<trace::SiteId> site);

/// "cudaFree (main.cu:42)".
[[nodiscard]] std::string call_text(const trace::Trace& trace, const trace::Call& call);

/// "stream 3" or "the default stream".
[[nodiscard]] std::string stream_text(const trace::Stream& stream);

/// "kernel add in stream 3 (main.cu:42)" or "the 4 MiB upload in stream 1 (main.cu:40)".
[[nodiscard]] std::string operation_text(const trace::Trace& trace,
                                         const trace::Operation& operation);

/// The same for a node; a marker goes by its call.
[[nodiscard]] std::string node_text(const WorkGraph& graph, NodeIndex node);

/// A line of the source, whatever the way there. Faults of one line are folded into one finding.
using Line = std::pair<std::string_view, std::size_t>;
[[nodiscard]] Line line_of(const trace::Trace& trace, std::optional<trace::SiteId> site);

/// `text` with a capital first letter, unless it begins with the name of a call.
[[nodiscard]] std::string sentence(std::string text);

/// Adds a call, a place or a node's work to what a finding involves.
void involve(Finding& finding, const trace::Call& call);
void involve(Finding& finding, std::optional<trace::SiteId> site);
void involve(Finding& finding, const WorkGraph& graph, NodeIndex node);

/// A case about a node's work, or about its call if it is a marker. Either node may be no_node.
[[nodiscard]] Case case_of(const WorkGraph& graph, NodeIndex node, NodeIndex other = no_node);

/// Adds a case to a finding, and involves its call or its node.
void add_case(Finding& finding, const trace::Call& call);
void add_case(Finding& finding, const WorkGraph& graph, NodeIndex node, NodeIndex other = no_node);

}  // namespace streams::analyze
