/// @file
/// Events.
#include "api/call.hpp"
#include "api/capture.hpp"
#include "api/node_work.hpp"
#include "api/pools.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

void create_event(Call& call, cudaEvent_t& handle, unsigned flags) {
  call.use_device();
  constexpr unsigned known = cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
  const Event event{static_cast<trace::EventId>(context().next_event++), current_device, flags};
  const bool interprocess = (flags & cudaEventInterprocess) != 0;
  require((flags & ~known) == 0 && !(interprocess && event.keeps_time()));
  record(trace::Event{event.id, event.keeps_time(), (flags & cudaEventBlockingSync) != 0,
                      interprocess});
  handle = context().events.add(event);
  call.record.event = event.id;
}

void record_event(Call& call, cudaEvent_t handle, cudaStream_t stream_handle,
                  unsigned flags = cudaEventRecordDefault) {
  require(flags == cudaEventRecordDefault || flags == cudaEventRecordExternal);
  Stream& stream = call.stream(stream_handle);
  Event& event = call.event(handle);
  if (event.device != stream.device) {
    throw Failure{cudaErrorInvalidResourceHandle,
                  "the event and the stream belong to different devices"};
  }
  call.record.captured = is_capturing(stream);
  if (flags == cudaEventRecordExternal) {
    require(call.record.captured, cudaErrorIllegalState);
    call.record.kind = trace::CallKind::StreamOther;
    return capture_node(call, stream, event_work(call, cudaGraphNodeTypeEventRecord, handle));
  }
  call.record.kind = trace::CallKind::EventRecord;
  event.point = call.record.captured ? stream.point : CapturePoint{};
  if (call.record.captured) {
    event.record = nullptr;
    return;
  }
  call.enqueue(stream, Marker{event.keeps_time()}, machine().call.event_record,
               [&](const WorkPtr& work) {
                 if (Event* const still_there = context().events.find(handle))
                   still_there->record = work;
               });
}

cudaError_t elapsed_time(Call& call, float& milliseconds, cudaEvent_t start_handle,
                         cudaEvent_t end_handle) {
  const Event& end = call.event(end_handle);
  const Event& start = call.event(start_handle);
  call.record.kind = trace::CallKind::ElapsedTime;
  call.record.end_event = end.id;
  for (const Event* event : {&start, &end}) forbid_capture(*event, false);
  for (const Event* event : {&start, &end}) {
    require(event->record && event->keeps_time(), cudaErrorInvalidResourceHandle);
  }
  require(start.device == end.device, cudaErrorInvalidResourceHandle);
  const std::chrono::duration<float, std::milli> elapsed = end.record->end - start.record->end;
  const cudaError_t status = call.poll();
  if (status == cudaSuccess) milliseconds = elapsed.count();
  return status;
}

}  // namespace

extern "C" {

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return api(__func__, [&](Call& call) { create_event(call, output(event), cudaEventDefault); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api(__func__, [&](Call& call) { create_event(call, output(event), flags); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api(__func__, [&](Call& call) {
    call.event(event);
    context().events.erase(event);
    call.pay(machine().call.other);
    context().events.destroyers[event] = call.record.id;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return api(__func__, [&](Call& call) { record_event(call, event, stream); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return api(__func__, [&](Call& call) { record_event(call, event, stream, flags); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return api(__func__, [&](Call& call) {
    forbid_capture(call.event(event));
    forbid_unsafe_call();
    call.record.kind = trace::CallKind::EventQuery;
    return call.poll();
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t handle) {
  return api(__func__, [&](Call& call) {
    const Event& event = call.event(handle);
    forbid_capture(event);
    forbid_unsafe_call();
    call.record.kind = trace::CallKind::EventSync;
    synchronize(call, (event.flags & cudaEventBlockingSync) != 0);
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return api(__func__,
             [&](Call& call) { return elapsed_time(call, output(milliseconds), start, end); });
}

}  // extern "C"

}  // namespace streams::sim
