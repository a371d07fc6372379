/// @file
/// `cudaGraphDebugDotPrint`: a graph's nodes and edges, for Graphviz.
#include <cstdio>

#include "api/call.hpp"

namespace streams::sim {
namespace {

std::string label_of(const NodeWork& work) {
  static const std::map<cudaGraphNodeType, const char*> names{
      {cudaGraphNodeTypeMemcpy, "copy"},
      {cudaGraphNodeTypeMemset, "memset"},
      {cudaGraphNodeTypeHost, "host function"},
      {cudaGraphNodeTypeGraph, "child graph"},
      {cudaGraphNodeTypeEmpty, "empty"},
      {cudaGraphNodeTypeWaitEvent, "event wait"},
      {cudaGraphNodeTypeEventRecord, "event record"},
      {cudaGraphNodeTypeMemAlloc, "allocation"},
      {cudaGraphNodeTypeMemFree, "free"},
      {cudaGraphNodeTypeConditional, "conditional"}};
  const auto* const kernel = std::get_if<KernelTask>(&work.task);
  return kernel != nullptr ? kernel->launch.kernel->name.str() : names.at(work.type);
}

/// A graph within a node is a box of its own, which bears the node's number.
std::string drawing_of(const Graph& graph, const std::string& prefix) {
  std::string text;
  for (const auto& [key, node] : graph.nodes) {
    const std::string number = prefix + std::to_string(key);
    text += "\"" + number + "\" [label=\"" + number + ": " + label_of(node.work) + "\"];\n";
    for (const NodeKey earlier : node.after) {
      text += "\"" + prefix + std::to_string(earlier) + "\" -> \"" + number + "\";\n";
    }
    for (std::size_t i = 0; i < node.bodies.size(); ++i) {
      const std::string body = number + "." + std::to_string(i);
      text += "subgraph \"cluster " + body + "\" {\nlabel=\"" + body + "\";\n" +
              drawing_of(graph_at(node.bodies[i]), body + ".") + "}\n";
    }
  }
  return text;
}

}  // namespace

extern "C" cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path,
                                              unsigned /*flags*/) {
  return graph_question(__func__, [&] {
    require(path != nullptr);
    const std::string text = "digraph dot {\n" + drawing_of(graph_at(graph), "") + "}\n";
    std::FILE* const file = std::fopen(path, "w");
    require(file != nullptr, "the file cannot be opened", cudaErrorOperatingSystem);
    const bool is_written = std::fputs(text.c_str(), file) >= 0;
    require(std::fclose(file) == 0 && is_written, "the file cannot be written",
            cudaErrorOperatingSystem);
  });
}

}  // namespace streams::sim
