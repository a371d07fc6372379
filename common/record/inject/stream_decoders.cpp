/// @file
/// Decodes launches, and the calls on streams, events, graphs and contexts. Waits are taken from
/// here because CUPTI's event and synchronisation records can themselves add dependencies.
#include <algorithm>
#include <initializer_list>

#include "activities.hpp"
#include "decoders.hpp"
#include "driver.hpp"
#include "graphs.hpp"
#include "host_functions.hpp"
#include "journal_writer.hpp"
#include "kernel_arguments.hpp"

namespace streams::record {
namespace {

template <typename P>
void on_stream(const P& p, DecodedCall& call) {
  call.entry.stream = handle_of(p.hStream);
}

template <typename P>
void on_event(const P& p, DecodedCall& call) {
  call.entry.object = handle_of(p.hEvent);
}

template <typename P>
void on_stream_and_event(const P& p, DecodedCall& call) {
  on_stream(p, call);
  on_event(p, call);
}

void launch(const cuLaunchKernel_params& p, DecodedCall& call) {
  on_stream(p, call);
  call.entry.kernel = copy_arguments(p.f, p.kernelParams, p.extra, call.tail);
}

void launch_cooperative(const cuLaunchCooperativeKernel_params& p, DecodedCall& call) {
  on_stream(p, call);
  call.entry.kernel = copy_arguments(p.f, p.kernelParams, nullptr, call.tail);
}

void launch_configured(const cuLaunchKernelEx_params& p, DecodedCall& call) {
  on_stream(*p.config, call);
  call.entry.kernel = copy_arguments(p.f, p.kernelParams, p.extra, call.tail);
  for (unsigned i = 0; i < p.config->numAttrs; ++i) {
    const CUlaunchAttribute& attribute = p.config->attrs[i];
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION)
      call.entry.programmatic = attribute.value.programmaticStreamSerializationAllowed != 0;
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT ||
        attribute.id == CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT) {
      call.entry.signals_event = true;
    }
  }
}

template <typename P>
void on_value(const P& p, DecodedCall& call) {
  call.entry.stream = handle_of(p.stream);
  call.entry.object = p.addr;
  call.entry.value = p.value;
  call.entry.bytes = sizeof p.value;
  call.entry.flags = p.flags;
}

void record_with_flags(const cuEventRecordWithFlags_params& p, DecodedCall& call) {
  on_stream_and_event(p, call);
  call.entry.flags = p.flags;
}

void wait_for_event(const cuStreamWaitEvent_params& p, DecodedCall& call) {
  on_stream_and_event(p, call);
  call.entry.flags = p.Flags;
}

template <typename P>
void wrap(const CUpti_CallbackData& data) {
  wrap_host_function(*static_cast<P*>(const_cast<void*>(data.functionParams)), data.correlationId);
}

void create_stream(const cuStreamCreate_params& p, DecodedCall& call) {
  call.entry.stream = handle_of(*p.phStream);
  call.entry.flags = p.Flags;
  const Driver* const cuda = driver();
  CUgreenCtx green = nullptr;
  CUdevResource share{};
  if (cuda != nullptr && answers(cuda->green_context, *p.phStream, &green) && green != nullptr &&
      answers(cuda->green_resource, green, &share, CU_DEV_RESOURCE_TYPE_SM)) {
    call.entry.object = handle_of(green);
    call.entry.value = share.sm.smCount;
  }
}

template <typename P>
void create_ranked_stream(const P& p, DecodedCall& call) {
  create_stream({p.phStream, p.flags}, call);
  call.entry.priority = p.priority;
}

template <typename P>
void begin_capture(const P& p, DecodedCall& call) {
  on_stream(p, call);
  count_captures(+1);
}

void end_capture(const cuStreamEndCapture_params& p, DecodedCall& call) {
  on_stream(p, call);
  count_captures(-1);
}

void create_event(const cuEventCreate_params& p, DecodedCall& call) {
  call.entry.object = handle_of(*p.phEvent);
  call.entry.flags = p.Flags;
}

void elapsed_time(const cuEventElapsedTime_params& p, DecodedCall& call) {
  call.entry.object = handle_of(p.hStart);
  call.entry.value = handle_of(p.hEnd);
}

/// Small enough for any reader of JSON, and never 0.
std::uint64_t hash_of(const CUipcEventHandle& handle) {
  return (std::hash<std::string_view>()({handle.reserved, sizeof handle.reserved}) >> 12U) | 1U;
}

void export_event(const cuIpcGetEventHandle_params& p, DecodedCall& call) {
  call.entry.object = handle_of(p.event);
  call.entry.value = hash_of(*p.pHandle);
}

void open_event(const cuIpcOpenEventHandle_params& p, DecodedCall& call) {
  call.entry.object = handle_of(*p.phEvent);
  call.entry.value = hash_of(p.handle);
}

/// Every version of `cuCtxCreate` takes the place for the context first.
void create_context(CUcontext* const& made, DecodedCall& call) {
  std::uint32_t id = 0;
  cuptiGetContextId(*made, &id);
  call.entry.object = handle_of(*made);
  call.entry.value = id;
}

void destroy_context(const cuCtxDestroy_v2_params& p, DecodedCall& call) {
  call.entry.object = handle_of(p.ctx);
}

void sync_context(const ContextSynchronizeParameters& p, DecodedCall& call) {
  call.entry.object = handle_of(p.ctx);
  if (p.ctx != nullptr) call.entry.device = device_of(p.ctx).value_or(call.entry.device);
}

template <typename P>
void reset_device(const P& p, DecodedCall& call) {
  call.entry.device = static_cast<std::uint32_t>(p.dev);
  call.entry.context = 0;
}

/// A context takes its undelivered records and its kernels' handles with it.
void before_context_ends(const CUpti_CallbackData& /*data*/) {
  flush_activities(Flush::Finished);
  forget_kernels();
}

template <typename P>
void instantiate(const P& p, DecodedCall& call) {
  call.entry.object = handle_of(*p.phGraphExec);
  describe_graph(p.hGraph, call.entry.correlation);
}

template <typename P>
void update_graph(const P& p, DecodedCall& call) {
  call.entry.object = handle_of(p.hGraphExec);
  describe_graph(p.hGraph, call.entry.correlation);
}

/// Every function that changes a node of an executable graph takes that graph first.
void change_graph_node(const CUgraphExec& graph, DecodedCall& call) {
  call.entry.object = handle_of(graph);
}

void change_kernel_node(const cuGraphExecKernelNodeSetParams_v2_params& p, DecodedCall& call) {
  change_graph_node(p.hGraphExec, call);
  describe_change(p.hNode, *p.nodeParams, call.entry.correlation);
}

void change_copy_node(const cuGraphExecMemcpyNodeSetParams_params& p, DecodedCall& call) {
  change_graph_node(p.hGraphExec, call);
  describe_change(p.hNode, *p.copyParams, call.entry.correlation);
}

void change_memset_node(const cuGraphExecMemsetNodeSetParams_params& p, DecodedCall& call) {
  change_graph_node(p.hGraphExec, call);
  describe_change(p.hNode, *p.memsetParams, call.entry.correlation);
}

void change_child_graph(const cuGraphExecChildGraphNodeSetParams_params& p, DecodedCall& call) {
  change_graph_node(p.hGraphExec, call);
  describe_change(p.hNode, p.childGraph, call.entry.correlation);
}

template <typename P>
void add_graph_node(const P& p, DecodedCall& /*call*/) {
  if (p.nodeParams->type == CU_GRAPH_NODE_TYPE_CONDITIONAL)
    note_bodies(*p.phGraphNode, p.nodeParams->conditional);
}

void launch_graph(const cuGraphLaunch_params& p, DecodedCall& call) {
  on_stream(p, call);
  call.entry.object = handle_of(p.hGraph);
}

DecoderTable work_decoders() {
  DecoderTable table{
      STREAMS_DECODER(cuLaunchKernel, Launch, launch),
      STREAMS_DECODER(cuLaunchKernelEx, Launch, launch_configured),
      STREAMS_DECODER(cuLaunchCooperativeKernel, Launch, launch_cooperative),
      STREAMS_DECODER(cuLaunchHostFunc, HostFunction, on_stream),
      STREAMS_DECODER(cuStreamAddCallback, HostFunction, on_stream),
      STREAMS_DECODER(cuStreamAttachMemAsync, StreamOther, on_stream),
      STREAMS_DECODER(cuGraphUpload, StreamOther, on_stream),
      STREAMS_DECODER(cuGraphLaunch, LaunchGraph, launch_graph),
      STREAMS_DECODER(cuGraphInstantiate, InstantiateGraph, instantiate),
      STREAMS_DECODER(cuGraphInstantiate_v2, InstantiateGraph, instantiate),
      STREAMS_DECODER(cuGraphInstantiateWithFlags, InstantiateGraph, instantiate),
      STREAMS_DECODER(cuGraphInstantiateWithParams, InstantiateGraph, instantiate),
      STREAMS_DECODER(cuGraphExecUpdate, UpdateGraph, update_graph),
      STREAMS_DECODER(cuGraphExecUpdate_v2, UpdateGraph, update_graph),
      STREAMS_DECODER(cuGraphExecKernelNodeSetParams_v2, ChangeGraphNode, change_kernel_node),
      STREAMS_DECODER(cuGraphExecMemcpyNodeSetParams, ChangeGraphNode, change_copy_node),
      STREAMS_DECODER(cuGraphExecMemsetNodeSetParams, ChangeGraphNode, change_memset_node),
      STREAMS_DECODER(cuGraphExecChildGraphNodeSetParams, ChangeGraphNode, change_child_graph),
      STREAMS_DECODER(cuGraphAddNode, AddGraphNode, add_graph_node),
      STREAMS_DECODER(cuGraphAddNode_v2, AddGraphNode, add_graph_node),
  };
  table.at("cuLaunchHostFunc").prepare = wrap<cuLaunchHostFunc_params>;
  table.at("cuStreamAddCallback").prepare = wrap<cuStreamAddCallback_params>;
  table.emplace("cuLaunchHostFunc_v2", table.at("cuLaunchHostFunc"));  // It appends a parameter.
  return table;
}

DecoderTable ordering_decoders() {
  return {
      STREAMS_DECODER(cuStreamCreate, CreateStream, create_stream),
      STREAMS_DECODER(cuStreamCreateWithPriority, CreateStream, create_ranked_stream),
      {"cuGreenCtxStreamCreate",
       {Verb::CreateStream, decode_as<GreenStreamParameters, create_ranked_stream>}},
      STREAMS_DECODER(cuStreamDestroy, DestroyStream, on_stream),
      STREAMS_DECODER(cuStreamDestroy_v2, DestroyStream, on_stream),
      STREAMS_DECODER(cuStreamSynchronize, SyncStream, on_stream),
      STREAMS_DECODER(cuStreamQuery, QueryStream, on_stream),
      STREAMS_DECODER(cuStreamWaitEvent, WaitEvent, wait_for_event),
      STREAMS_DECODER(cuStreamWriteValue32_v2, WriteValue, on_value),
      STREAMS_DECODER(cuStreamWriteValue64_v2, WriteValue, on_value),
      STREAMS_DECODER(cuStreamWaitValue32_v2, WaitValue, on_value),
      STREAMS_DECODER(cuStreamWaitValue64_v2, WaitValue, on_value),
      STREAMS_DECODER(cuStreamBeginCapture, BeginCapture, begin_capture),
      STREAMS_DECODER(cuStreamBeginCapture_v2, BeginCapture, begin_capture),
      STREAMS_DECODER(cuStreamBeginCaptureToGraph, BeginCapture, begin_capture),
      STREAMS_DECODER(cuStreamEndCapture, EndCapture, end_capture),
      STREAMS_DECODER(cuEventCreate, CreateEvent, create_event),
      STREAMS_DECODER(cuIpcGetEventHandle, ExportEvent, export_event),
      STREAMS_DECODER(cuIpcOpenEventHandle, OpenEvent, open_event),
      STREAMS_DECODER(cuEventDestroy, DestroyEvent, on_event),
      STREAMS_DECODER(cuEventDestroy_v2, DestroyEvent, on_event),
      STREAMS_DECODER(cuEventRecord, RecordEvent, on_stream_and_event),
      STREAMS_DECODER(cuEventRecordWithFlags, RecordEvent, record_with_flags),
      STREAMS_DECODER(cuEventSynchronize, SyncEvent, on_event),
      STREAMS_DECODER(cuEventQuery, QueryEvent, on_event),
      STREAMS_DECODER(cuEventElapsedTime, ElapsedTime, elapsed_time),
      {"cuEventElapsedTime_v2",
       {Verb::ElapsedTime, decode_as<cuEventElapsedTime_params, elapsed_time>}},
  };
}

DecoderTable context_decoders() {
  const auto unload = [](const CUpti_CallbackData&) { forget_kernels(); };
  DecoderTable table{
      {"cuCtxSynchronize", {Verb::SyncDevice}},
      {"cuCtxSynchronize_v2",
       {Verb::SyncDevice, decode_as<ContextSynchronizeParameters, sync_context>}},
      STREAMS_DECODER(cuCtxDestroy_v2, SyncDevice, destroy_context),
      STREAMS_DECODER(cuDevicePrimaryCtxReset, SyncDevice, reset_device),
      STREAMS_DECODER(cuDevicePrimaryCtxReset_v2, SyncDevice, reset_device),
      {"cuModuleUnload", {Verb::Other, nullptr, unload}},
      {"cuLibraryUnload", {Verb::Other, nullptr, unload}},
  };
  for (const char* const name : {"cuCtxCreate_v2", "cuCtxCreate_v3", "cuCtxCreate_v4"})
    table[name] = {Verb::CreateContext, decode_as<CUcontext*, create_context>};
  for (const char* const name :
       {"cuCtxDestroy_v2", "cuDevicePrimaryCtxReset", "cuDevicePrimaryCtxReset_v2"})
    table.at(name).prepare = before_context_ends;
  return table;
}

}  // namespace

DecoderTable stream_decoders() {
  DecoderTable table = work_decoders();
  table.merge(ordering_decoders());
  table.merge(context_decoders());
  return table;
}

const Decoder* fallback_decoder(std::string_view function) {
  static constexpr Decoder unmodelled{Verb::Unmodelled};
  static constexpr Decoder unseen{Verb::Unseen};
  static constexpr Decoder node_change{Verb::ChangeGraphNode,
                                       decode_as<CUgraphExec, change_graph_node>};
  static constexpr Decoder may_fail{Verb::Other};
  const auto starts_with_any = [&](std::initializer_list<std::string_view> prefixes) {
    return std::any_of(prefixes.begin(), prefixes.end(), [&](std::string_view prefix) {
      return function.substr(0, prefix.size()) == prefix;
    });
  };
  if (starts_with_any({"cuStreamWaitValue", "cuStreamWriteValue", "cuStreamBatchMemOp",
                       "cuWaitExternalSemaphores", "cuSignalExternalSemaphores", "cuCtxRecordEvent",
                       "cuCtxWaitEvent", "cuGreenCtxRecordEvent", "cuGreenCtxWaitEvent", "cuMemcpy",
                       "cuMemset", "cuLaunch", "cuGraphLaunch", "cuMemPrefetch", "cuMemDiscard",
                       "cuMemBatch"})) {
    return &unmodelled;
  }
  if (starts_with_any({"cuIpcOpenMemHandle", "cuMemPoolImportPointer",
                       "cuExternalMemoryGetMappedBuffer", "cuGraphicsResourceGetMappedPointer"})) {
    return &unseen;
  }
  if (function == "cuGraphNodeSetEnabled" ||
      (starts_with_any({"cuGraphExec"}) && function.find("NodeSet") != std::string_view::npos)) {
    return &node_change;
  }
  const bool loads =
      starts_with_any({"cuCtxCreate", "cuGreenCtxCreate", "cuModuleLoad", "cuLibraryLoad"});
  return loads ? &may_fail : nullptr;
}

}  // namespace streams::record
