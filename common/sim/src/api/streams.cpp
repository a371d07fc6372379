/// @file
/// Streams and host functions.
#include "api/call.hpp"
#include "api/capture.hpp"
#include "api/driver.hpp"
#include "api/node_work.hpp"
#include "api/pools.hpp"

namespace streams::sim {
namespace {

void create_stream(Call& call, cudaStream_t& handle, unsigned flags, int priority) {
  call.use_device();
  require(flags == cudaStreamDefault || flags == cudaStreamNonBlocking);
  const auto kind =
      flags == cudaStreamNonBlocking ? trace::StreamKind::NonBlocking : trace::StreamKind::Blocking;
  handle = context().streams.add(context().make_stream(current_device, kind, priority));
  call.stream(handle);
  call.pay(machine().call.create_stream);
}

void destroy_stream(Call& call, cudaStream_t stream) {
  abandon_capture(call.stream(stream));
  require(context().streams.erase(stream), cudaErrorInvalidResourceHandle);
  call.pay(machine().call.destroy_stream);
  context().streams.destroyers[stream] = call.record.id;
}

void synchronize_stream(Call& call, cudaStream_t stream) {
  forbid_capture(call.stream(stream));
  forbid_unsafe_call();
  call.record.kind = trace::CallKind::StreamSync;
  synchronize(call);
}

/// A stream that may be asked about: a GPU refuses that while it is being captured.
const Stream& stream_to_ask(Call& call, cudaStream_t handle) {
  const Stream& stream = call.stream(handle);
  if (capture_of(stream.point) != nullptr) forbid_capture(stream);
  return stream;
}

void enqueue_host_task(Call& call, Stream& stream, HostTask task) {
  call.record.kind = trace::CallKind::HostFunction;
  call.enqueue(stream, std::move(task), machine().call.host_function);
}

}  // namespace

extern "C" {

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return api(__func__,
             [&](Call& call) { create_stream(call, output(stream), cudaStreamDefault, 0); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return api(__func__, [&](Call& call) { create_stream(call, output(stream), flags, 0); });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return api(__func__, [&](Call& call) { create_stream(call, output(stream), flags, priority); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api(__func__, [&](Call& call) { destroy_stream(call, stream); });
}

CUresult cuStreamDestroy(CUstream stream) {
  return driver_api(__func__, [&](Call& call) { destroy_stream(call, stream); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api(__func__, [&](Call& call) {
    output(flags) = stream_to_ask(call, stream).kind == trace::StreamKind::NonBlocking
                        ? cudaStreamNonBlocking
                        : cudaStreamDefault;
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return api(__func__, [&](Call& call) { output(priority) = call.stream(stream).priority; });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return api(__func__, [&](Call& call) { output(device) = stream_to_ask(call, stream).device; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return api(__func__,
             [&](Call& call) { output(id) = trace::index(stream_to_ask(call, stream).id) + 1; });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    forbid_capture(call.stream(stream));
    forbid_unsafe_call();
    call.record.kind = trace::CallKind::StreamQuery;
    return call.poll();
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api(__func__, [&](Call& call) { synchronize_stream(call, stream); });
}

CUresult cuStreamSynchronize(CUstream stream) {
  return driver_api(__func__, [&](Call& call) { synchronize_stream(call, stream); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream_handle, cudaEvent_t event_handle,
                                unsigned flags) {
  return api(__func__, [&](Call& call) {
    Stream& stream = call.stream(stream_handle);
    const Event& event = call.event(event_handle);
    require(flags == cudaEventWaitDefault || flags == cudaEventWaitExternal);
    if (flags == cudaEventWaitExternal) {
      require(is_capturing(stream), cudaErrorIllegalState);
      call.record.kind = trace::CallKind::StreamOther;
      return capture_node(call, stream, event_work(call, cudaGraphNodeTypeWaitEvent, event_handle));
    }
    call.record.kind = trace::CallKind::StreamWait;
    call.record.captured = is_capturing(stream) || event.point.capture != nullptr;
    if (call.record.captured) return wait_in_capture(stream, event);
    call.enqueue(stream, Marker{}, machine().call.stream_wait);
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* user_data) {
  return api(__func__, [&](Call& call) {
    Stream& target = call.stream(stream);
    enqueue_host_task(call, target, plan_host_function(function, user_data));
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback,
                                  void* user_data, unsigned flags) {
  return api(__func__, [&](Call& call) {
    Stream& stream = call.stream(handle);
    require(flags == 0 && callback != nullptr);
    forbid_capture(stream);
    enqueue_host_task(
        call, stream,
        {[=](cudaError_t status) { callback(handle, status, user_data); },
         reinterpret_cast<const void*>(callback), true, user_data, LentFrame::around(user_data)});
  });
}

}  // extern "C"

}  // namespace streams::sim
