/// @file
/// The mock driver's launches, streams, events and graphs.
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <thread>
#include <utility>

#include "device.hpp"

/// An executable graph: clones of the nodes that do work, in an order that they can run in.
struct CUgraphExec_st : CUgraph_st {};

namespace mock {
namespace {

/// Handles are never freed.
template <typename Object>
Object* make() {
  static std::deque<Object> objects;
  return &objects.emplace_back();
}

std::vector<CUstream> streams;
CUstream destroyed_stream = nullptr;

/// Like the real driver, it hands the handle of a destroyed stream out again.
CUstream new_stream() {
  if (destroyed_stream != nullptr) return std::exchange(destroyed_stream, nullptr);
  streams.push_back(make<CUstream_st>());
  streams.back()->channel = streams.size();
  return streams.back();
}

void wait_for(const CUstream_st& stream) {
  while (now() < stream.busy_until) usleep(50);
}

void wait_for_device() {
  wait_for(stream_of(nullptr));
  for (CUstream stream : streams) wait_for(*stream);
}

void join(CUstream_st& stream, const CUevent_st& event) {
  stream.busy_until = std::max(stream.busy_until, event.busy_until);
  if (event.capture == nullptr) return;
  stream.capture = event.capture;
  stream.frontier.insert(stream.frontier.end(), event.frontier.begin(), event.frontier.end());
}

CUgraph end_capture(CUstream origin) {
  CUgraph graph = origin->capture;
  for (CUstream stream : streams) {
    stream->capture = nullptr;
    stream->frontier.clear();
  }
  return graph;
}

void clone_into(CUgraph clones, CUgraph graph) {
  for (CUgraphNode node : graph->nodes) {
    if (node->type == CU_GRAPH_NODE_TYPE_GRAPH) clone_into(clones, node->child);
    CUgraphNode clone = clones->nodes.emplace_back(make<CUgraphNode_st>());
    *clone = *node;
    clone->id = (clones->number << 32U) | (clones->nodes.size() - 1);
    CUpti_GraphData data{clones, graph, clone, node, node->type};
    const CUpti_ResourceData resource{nullptr, {}, &data};
    if (tools().callback != nullptr && tools().announces_clones) {
      tools().callback(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED, &resource);
    }
  }
}

CUgraphExec instantiate(CUgraph graph) {
  CUgraphExec executable = make<CUgraphExec_st>();
  executable->number = new_graph()->number;
  clone_into(executable, graph);
  return executable;
}

void run_graph(CUgraphExec graph, CUstream stream) {
  for (CUgraphNode node : graph->nodes) {
    if (node->kernel != nullptr) launch(node->kernel, 1, 32, stream, nullptr, node->id);
    if (node->type == CU_GRAPH_NODE_TYPE_MEMCPY) copy(node->copy, stream, node->id);
    if (node->type != CU_GRAPH_NODE_TYPE_CONDITIONAL) continue;
    // Like the real driver's, a body's records name no call, and are numbered after all other
    // nodes.
    const std::uint64_t id = (graph->number << 32U) | graph->nodes.size();
    std::thread([&] {
      for (int round = 0; round < node->rounds; ++round)
        launch(node->child->nodes.at(0)->kernel, 1, 32, stream, nullptr, id);
    }).join();
  }
}

CUresult describe_parameter(CUfunction kernel, size_t index, size_t* offset, size_t* bytes) {
  if (index == 0) ++kernel->questions;
  if (index >= kernel->parameter_bytes.size()) return CUDA_ERROR_INVALID_VALUE;
  *offset = *bytes = 0;
  for (std::size_t i = 0; i <= index; ++i) {
    const std::size_t alignment = std::min<std::size_t>(kernel->parameter_bytes[i], 8);
    *offset = (*offset + *bytes + alignment - 1) / alignment * alignment;
    *bytes = kernel->parameter_bytes[i];
  }
  return CUDA_SUCCESS;
}

}  // namespace

CUgraph new_graph() {
  static std::uint64_t count = 0;
  CUgraph graph = make<CUgraph_st>();
  graph->number = ++count;
  return graph;
}

CUgraphNode add_node(CUgraph graph, CUgraphNodeType type, std::vector<CUgraphNode> dependencies) {
  CUgraphNode node = make<CUgraphNode_st>();
  *node = {type, (graph->number << 32U) | graph->nodes.size(), std::move(dependencies)};
  return graph->nodes.emplace_back(node);
}

}  // namespace mock

CUresult cuLaunchKernel(CUfunction f, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
                        unsigned by, unsigned bz, unsigned shared, CUstream stream,
                        void** arguments, void** extra) {
  TRACED(cuLaunchKernel, return mock::launch(f, gx, bx, stream, arguments), f, gx, gy, gz, bx, by,
         bz, shared, stream, arguments, extra);
}

CUresult cuLaunchKernel_ptsz(CUfunction f, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
                             unsigned by, unsigned bz, unsigned shared, CUstream stream,
                             void** arguments, void** extra) {
  TRACED(cuLaunchKernel_ptsz, return mock::launch(f, gx, bx, stream, arguments), f, gx, gy, gz, bx,
         by, bz, shared, stream, arguments, extra);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* c, CUfunction f, void** arguments, void** extra) {
  TRACED(cuLaunchKernelEx, return mock::launch(f, c->gridDimX, c->blockDimX, c->hStream, arguments),
         c, f, arguments, extra);
}

CUresult cuFuncGetParamInfo(CUfunction f, size_t index, size_t* offset, size_t* bytes) {
  TRACED(cuFuncGetParamInfo,
         return f->from_runtime ? CUDA_ERROR_INVALID_HANDLE
                                : mock::describe_parameter(f, index, offset, bytes),
         f, index, offset, bytes);
}

CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t* offset, size_t* bytes) {
  auto* const f = reinterpret_cast<CUfunction>(kernel);
  TRACED(cuKernelGetParamInfo,
         return f->from_runtime ? mock::describe_parameter(f, index, offset, bytes)
                                : CUDA_ERROR_INVALID_HANDLE,
         kernel, index, offset, bytes);
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
  TRACED(cuLaunchHostFunc, std::thread(p.fn, p.userData).join(), stream, function, data);
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback function, void* data,
                             unsigned flags) {
  TRACED(cuStreamAddCallback, std::thread(p.callback, stream, CUDA_SUCCESS, p.userData).join(),
         stream, function, data, flags);
}

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority) {
  TRACED(cuStreamCreateWithPriority, *stream = mock::new_stream(), stream, flags, priority);
}

CUresult cuStreamDestroy(CUstream stream) {
  TRACED(cuStreamDestroy_v2, mock::destroyed_stream = stream, stream);
}

CUresult cuStreamSynchronize(CUstream stream) {
  TRACED(cuStreamSynchronize, mock::wait_for(mock::stream_of(stream)), stream);
}

CUresult cuStreamQuery(CUstream stream) {
  TRACED(cuStreamQuery, if (mock::now() < stream->busy_until) return CUDA_ERROR_NOT_READY, stream);
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  TRACED(cuStreamWaitEvent, mock::join(mock::stream_of(stream), *event), stream, event, flags);
}

CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr address, cuuint32_t value,
                             unsigned flags) {
  TRACED(cuStreamWaitValue32_v2, , stream, address, value, flags);
}

CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr address, cuuint32_t value,
                              unsigned flags) {
  TRACED(cuStreamWriteValue32_v2, , stream, address, value, flags);
}

CUresult cuGreenCtxStreamCreate(CUstream* stream, CUgreenCtx green, unsigned flags, int priority) {
  TRACED(cuGreenCtxStreamCreate, (*stream = mock::new_stream())->green = green, stream, green,
         flags, priority);
}

CUresult cuStreamGetGreenCtx(CUstream stream, CUgreenCtx* green) {
  *green = stream->green;
  return CUDA_SUCCESS;
}

CUresult cuGreenCtxGetDevResource(CUgreenCtx green, CUdevResource* share,
                                  CUdevResourceType /*type*/) {
  share->sm.smCount = reinterpret_cast<std::uintptr_t>(green);
  return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  TRACED(cuEventCreate, *event = mock::make<CUevent_st>(), event, flags);
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  TRACED(cuEventRecord, *event = {mock::stream_of(stream)}, event, stream);
}

CUresult cuCtxSynchronize() {
  streams::record::ContextSynchronizeParameters current{nullptr};
#if CUDA_VERSION >= 13000
  constexpr CUpti_CallbackId id = CUPTI_DRIVER_TRACE_CBID_cuCtxSynchronize_v2;
#else
  constexpr CUpti_CallbackId id = CUPTI_DRIVER_TRACE_CBID_cuCtxSynchronize;
#endif
  return mock::traced(CUPTI_CB_DOMAIN_DRIVER_API, id, &current, [] {
    mock::wait_for_device();
    return CUDA_SUCCESS;
  });
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  TRACED(cuStreamBeginCapture_v2, stream->capture = mock::new_graph(), stream, mode);
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  TRACED(cuStreamEndCapture, *graph = mock::end_capture(stream), stream, graph);
}

CUresult cuGraphInstantiate(CUgraphExec* executable, CUgraph graph, unsigned long long flags) {
  TRACED(cuGraphInstantiateWithFlags, *executable = mock::instantiate(graph), executable, graph,
         flags);
}

CUresult cuGraphExecUpdate(CUgraphExec executable, CUgraph graph,
                           CUgraphExecUpdateResultInfo* info) {
  TRACED(cuGraphExecUpdate_v2, , executable, graph, info);
}

CUresult cuGraphLaunch(CUgraphExec graph, CUstream stream) {
  TRACED(cuGraphLaunch, mock::run_graph(graph, stream), graph, stream);
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  if (nodes != nullptr) std::copy_n(graph->nodes.begin(), *count, nodes);
  *count = graph->nodes.size();
  return CUDA_SUCCESS;
}

CUresult cuGraphGetEdges_v2(CUgraph graph, CUgraphNode* from, CUgraphNode* to,
                            CUgraphEdgeData* /*kinds*/, size_t* count) {
  *count = 0;
  for (CUgraphNode node : graph->nodes) {
    for (CUgraphNode dependency : node->dependencies) {
      if (from != nullptr) std::tie(from[*count], to[*count]) = std::pair(dependency, node);
      ++*count;
    }
  }
  return CUDA_SUCCESS;
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* type) {
  *type = node->type;
  return CUDA_SUCCESS;
}

CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* launch) {
  launch->func = node->kernel;
  launch->kernelParams = node->argument_pointers.data();
  return CUDA_SUCCESS;
}

CUresult cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D* copy) {
  *copy = node->copy;
  return CUDA_SUCCESS;
}

CUresult cuGraphMemsetNodeGetParams(CUgraphNode /*node*/, CUDA_MEMSET_NODE_PARAMS* /*fill*/) {
  return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph* graph) {
  *graph = node->child;
  return CUDA_SUCCESS;
}

CUresult cuGraphEventRecordNodeGetEvent(CUgraphNode node, CUevent* event) {
  *event = node->event;
  return CUDA_SUCCESS;
}

CUresult cuGraphMemAllocNodeGetParams(CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS* block) {
  block->dptr = node->block;
  block->bytesize = 4096;
  return CUDA_SUCCESS;
}

CUresult cuGraphMemFreeNodeGetParams(CUgraphNode node, CUdeviceptr* block) {
  *block = node->block;
  return CUDA_SUCCESS;
}

CUresult cuGraphAddNode_v2(CUgraphNode* node, CUgraph graph, const CUgraphNode* after,
                           const CUgraphEdgeData* edges, size_t count, CUgraphNodeParams* what) {
  *node = mock::add_node(graph, what->type, {after, after + count});
  (*node)->child = mock::new_graph();
  what->conditional.phGraph_out = &(*node)->child;
  TRACED(cuGraphAddNode_v2, , node, graph, after, edges, count, what);
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec graph, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS* launch) {
  TRACED(cuGraphExecKernelNodeSetParams_v2, , graph, node, launch);
}

CUresult cuGraphExecChildGraphNodeSetParams(CUgraphExec graph, CUgraphNode node, CUgraph child) {
  TRACED(cuGraphExecChildGraphNodeSetParams, , graph, node, child);
}

CUresult cuIpcGetEventHandle(CUipcEventHandle* handle, CUevent event) {
  static char count = 0;
  TRACED(cuIpcGetEventHandle, *handle = {{++count}}, handle, event);
}

CUresult cuIpcOpenEventHandle(CUevent* event, CUipcEventHandle handle) {
  TRACED(cuIpcOpenEventHandle, *event = mock::make<CUevent_st>(), event, handle);
}
