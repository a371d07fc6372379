/// @file
/// What several causes ask of a work list, or do to it.
#pragma once

#include <functional>

#include "slowdowns/cause.hpp"

namespace streams::analyze {

/// The operation that a node stands for: itself, or the last one before a marker in its stream.
[[nodiscard]] NodeIndex operation_at(const WorkGraph& graph, NodeIndex node);

/// The operation that a call was seen to wait for, or no_node.
[[nodiscard]] NodeIndex awaited_by(const Analysis& analysis, const trace::Call& call);

[[nodiscard]] bool shares_data(const Analysis& analysis, NodeIndex node, NodeIndex earlier);

/// Whether the step is one copy between host and device.
[[nodiscard]] bool crosses_link(const WorkList& list, const Step& step);

/// Whether a step's work can go to another stream, keeping only the order that its data needs.
[[nodiscard]] bool is_movable(const WorkList& list, const Step& step);

/// If a movable step follows independent work in its stream, blames that and returns true.
bool blame_stream_order(const WorkList& list, Suspect& suspect);

/// What recording adds to a graph's launch: CUPTI makes it as slow as one that uploads the graph.
[[nodiscard]] Time recording_cost(const WorkList& list, std::size_t graph_nodes);

/// Takes the call out. The host's work before it stays.
void drop(Step& step);

/// Makes a step that crosses_link() copy other bytes, at the profile's speeds.
void set_copy(const WorkList& list, Step& step, const trace::Transfer& transfer);

/// A new stream like the step's, but never a default stream.
[[nodiscard]] trace::StreamId add_stream_like(WorkList& list, const Step& step);

/// Deals steps out over new streams, a chain of dependent ones to each. They still follow, and are
/// followed by, what stays in their old stream. If each stream had a connection, each still has.
/// @param most_streams how many may replace one.
void spread(WorkList& list, std::size_t most_streams,
            const std::function<bool(const Step&)>& is_moved);

}  // namespace streams::analyze
