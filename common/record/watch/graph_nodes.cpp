/// @file
/// Pairs clones with their originals: kernels by their order, in which the driver numbers their
/// grids, and copies and memsets by the order of their targets.
#include "graph_nodes.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "cuda_calls.hpp"
#include "notes.hpp"

namespace streams::record::watch {
namespace {

struct DescribedNode {
  trace::OperationKind kind{};
  Handle key = 0;
  Handle handle = 0;
  std::uint64_t blocks = 0;  ///< Of a kernel; 0 once that may have changed.
};

struct Executables {
  std::mutex mutex;
  std::map<Handle, std::vector<DescribedNode>> nodes;  ///< By kind and key.
};

std::vector<CUgraphNode>& described() {
  static thread_local auto* const own = new std::vector<CUgraphNode>;
  return *own;
}

void describe(CUgraphNode node, std::vector<DescribedNode>& nodes) {
  CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
  STREAMS_TRY(cuGraphNodeGetType, node, &type);
  if (type == CU_GRAPH_NODE_TYPE_KERNEL) {
    CUDA_KERNEL_NODE_PARAMS launch{};
    STREAMS_TRY(cuGraphKernelNodeGetParams, node, &launch);
    const trace::Extent grid{launch.gridDimX, launch.gridDimY, launch.gridDimZ};
    nodes.push_back({trace::OperationKind::Kernel, nodes.size(), handle_of(node), grid.volume()});
  } else if (type == CU_GRAPH_NODE_TYPE_MEMCPY) {
    CUDA_MEMCPY3D copy{};  // NOLINT(bugprone-invalid-enum-default-initialization)
    STREAMS_TRY(cuGraphMemcpyNodeGetParams, node, &copy);
    const bool to_host = copy.dstMemoryType == CU_MEMORYTYPE_HOST;
    const Handle target = (to_host ? handle_of(copy.dstHost) : copy.dstDevice) + copy.dstXInBytes;
    nodes.push_back({trace::OperationKind::Copy, target, handle_of(node)});
  } else if (type == CU_GRAPH_NODE_TYPE_MEMSET) {
    CUDA_MEMSET_NODE_PARAMS fill{};
    STREAMS_TRY(cuGraphMemsetNodeGetParams, node, &fill);
    nodes.push_back({trace::OperationKind::Memset, fill.dst, handle_of(node)});
  } else if (type == CU_GRAPH_NODE_TYPE_CONDITIONAL) {
    note_missed("the kernels in a graph's conditional nodes cannot be watched");
  } else if (type == CU_GRAPH_NODE_TYPE_GRAPH) {
    // The order of its clones is not known. This stands for no work, and so spoils any pairing.
    nodes.push_back({trace::OperationKind::HostFunction, 0, handle_of(node)});
  }
}

}  // namespace

void note_described(CUgraphNode node) { described().push_back(node); }

void follow_graph(const CallEntry& call) {
  const std::vector<CUgraphNode> handles = std::exchange(described(), {});
  std::vector<DescribedNode> nodes;
  if (call.verb == Verb::InstantiateGraph) {
    for (CUgraphNode handle : handles) describe(handle, nodes);
    std::stable_sort(nodes.begin(), nodes.end(), [](const auto& a, const auto& b) {
      return std::tie(a.kind, a.key) < std::tie(b.kind, b.key);
    });
  } else if (call.verb != Verb::UpdateGraph && call.verb != Verb::ChangeGraphNode) {
    return;
  }
  auto& executables = immortal<Executables>();
  const std::lock_guard lock(executables.mutex);
  std::vector<DescribedNode>& known = executables.nodes[call.object];
  for (DescribedNode& node : known) node.blocks = 0;
  if (call.verb == Verb::InstantiateGraph) known = std::move(nodes);
}

void name_nodes(Handle executable, std::vector<ActivityEntry>& records,
                const std::vector<Handle>& keys) {
  auto& executables = immortal<Executables>();
  const std::lock_guard lock(executables.mutex);
  const std::vector<DescribedNode>& nodes = executables.nodes[executable];
  std::set<Handle> originals;
  for (const DescribedNode& node : nodes) originals.insert(node.handle);
  const auto is_original = [&](const ActivityEntry& record) {
    return originals.count(record.node) > 0;
  };
  if (std::all_of(records.begin(), records.end(), is_original)) return;

  std::vector<std::size_t> order(records.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return std::tie(records[a].kind, keys[a]) < std::tie(records[b].kind, keys[b]);
  });
  const auto fits = [&](std::size_t i, const DescribedNode& node) {
    return records[i].kind == node.kind &&
           (node.blocks == 0 || node.blocks == records[i].shape.grid.volume());
  };
  const bool pairs = std::equal(order.begin(), order.end(), nodes.begin(), nodes.end(), fits);
  for (std::size_t i = 0; i < order.size(); ++i)
    records[order[i]].node = pairs ? nodes[i].handle : 0;
}

}  // namespace streams::record::watch
