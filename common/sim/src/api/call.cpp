/// @file
/// Ties calls to the ordering rules, the model and the trace.
#include "api/call.hpp"

#include <algorithm>
#include <set>

#include "api/capture.hpp"
#include "api/node_work.hpp"
#include "gpu/gpu.hpp"
#include "host/deadlock.hpp"
#include "tracing/host_log.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

void require_unbroken(int device) {
  const cudaError_t fault = gpu(device).fault;
  require(fault == cudaSuccess, fault);
}

trace::Outcome outcome_of(cudaError_t status) {
  if (status == cudaSuccess) return trace::Outcome::Success;
  return status == cudaErrorNotReady ? trace::Outcome::NotReady : trace::Outcome::Failed;
}

template <typename Handle>
Failure bad_handle(const std::string& what,
                   const std::unordered_map<Handle, trace::CallId>& destroyers, Handle handle) {
  Failure failure{cudaErrorInvalidResourceHandle,
                  what + " has been destroyed, or was never created"};
  if (const auto destroyer = destroyers.find(handle); destroyer != destroyers.end()) {
    failure.fault.detail = what + " has been destroyed";
    failure.fault.related = destroyer->second;
  }
  return failure;
}

}  // namespace

void require_device(int device) {
  require(!context().forked, cudaErrorInitializationError);
  require(!context().devices.empty(), cudaErrorNoDevice);
  require(device >= 0 && device < static_cast<int>(context().devices.size()),
          cudaErrorInvalidDevice);
}

Call::Call(const char* name, const void* caller)
    : name_(name), caller_(caller), per_thread_(per_thread_caller != nullptr) {
  if (this_thread == nullptr) {
    fatal(std::string(name) + " was called on a thread that pthread_create did not start");
  }
  if (per_thread_) caller_ = std::exchange(per_thread_caller, nullptr);
  static_cast<void>(context());
  scheduler().catch_up();
  record.time.start = this_thread->clock;
  record.thread = this_thread->id;
  record.device = static_cast<trace::DeviceId>(current_device);
}

DeviceContext& Call::use_device() {
  if (running_host_function != nullptr) {
    throw Failure{cudaErrorNotPermitted, "a host function must not call CUDA"};
  }
  require_device(current_device);
  uses_device_ = true;
  DeviceContext& device = context().devices[current_device];
  if (!device.ready) device.ready = this_thread->clock + ticks(machine().call.context_creation);
  if (const trace::Interval creation{this_thread->clock, *device.ready};
      creation.duration() > Time()) {
    spend(creation.duration());
    sim::record(trace::Overhead{trace::OverheadKind::ContextCreation, creation, record.thread});
  }
  require_unbroken(current_device);
  return device;
}

Stream& Call::stream(cudaStream_t handle) {
  use_device();
  if (handle == nullptr) handle = per_thread_ ? cudaStreamPerThread : cudaStreamLegacy;
  Stream* found = nullptr;
  if (handle == cudaStreamLegacy) {
    found = &context().default_stream(trace::StreamKind::Legacy);
  } else if (handle == cudaStreamPerThread) {
    found = &context().default_stream(trace::StreamKind::PerThread);
  } else {
    found = context().streams.find(handle);
  }
  if (found == nullptr) throw bad_handle("the stream", context().streams.destroyers, handle);
  record.stream = found->id;
  require(found->green_context == nullptr ||
              context().green_contexts.find(found->green_context) != nullptr,
          "the stream's green context has been destroyed", cudaErrorContextIsDestroyed);
  return *found;
}

Event& Call::event(cudaEvent_t handle) {
  use_device();
  Event* const found = context().events.find(handle);
  if (found == nullptr) throw bad_handle("the event", context().events.destroyers, handle);
  record.event = found->id;
  return *found;
}

void Call::take_id() {
  if (std::exchange(has_id_, true)) return;
  record.id = static_cast<trace::CallId>(context().next_call++);
  note_call(record.id);
  this_thread->seen.forget();
  Tracer* const output = tracer();
  if (output == nullptr) return;
  record.name = output->name(name_);
  record.site = output->site(stack_from(caller_), file_, line_);
  if (running_host_function != nullptr) record.inside = running_host_function->call;
  output->begin_call(record);
}

void Call::take_id_unless_repeated(Time cost) {
  joined_poll_ =
      is_poll_ && tracer() != nullptr && tracer()->extend_polls(record, this_thread->clock + cost);
  if (!joined_poll_) take_id();
  spend(cost);
}

void Call::set_line(const char* file, std::uint32_t line) {
  file_ = file;
  line_ = line;
}

void Call::add_fault(trace::Fault fault) {
  fault.call = record.id;
  sim::record(fault);
}

const trace::Effect& Call::commit() {
  if (!effect_) {
    take_id();
    effect_ = context().ordering.apply(record);
  }
  return *effect_;
}

void Call::pay(profile::Duration cost) {
  commit();
  spend(ticks(cost));
}

void Call::wait_for(const WorkPtr& work, bool sleeps) {
  has_waited_ = true;
  if (work == nullptr || work->finished) return;
  if (Tracer* const output = tracer()) output->flush();
  const unsigned schedule = context().devices[current_device].flags & cudaDeviceScheduleMask;
  sleeps = sleeps || schedule == cudaDeviceScheduleBlockingSync;
  const Time before = this_thread->clock;
  this_thread->in_call = record.id;
  scheduler().park(work.get(), name_);
  this_thread->in_call.reset();
  if (sleeps) {
    scheduler().sleep_until(this_thread->clock + ticks(machine().latency.wake_blocking));
    this_thread->cpu_time +=
        std::min(this_thread->clock - before, ticks(machine().call.blocking_wait));
  } else {
    this_thread->cpu_time += this_thread->clock - before;
    spend(ticks(machine().latency.wake_spinning));
  }
}

void Call::wait_for_earlier_work(bool sleeps) {
  for (const trace::Edge& edge : commit().return_after) {
    // Loading a kernel holds up the kernel, not the thread that launches it.
    if (edge.reason == trace::Reason::ModuleLoad) continue;
    if (edge.from != record.id) wait_for(unfinished_work(edge), sleeps);
  }
}

void Call::wait(bool sleeps) {
  has_waited_ = true;
  wait_for_earlier_work(sleeps);
  require_unbroken(current_device);
}

cudaError_t Call::poll() {
  const std::vector<trace::Edge> edges = context().ordering.preview(record).return_after;
  const bool ready = std::none_of(edges.begin(), edges.end(), [](const trace::Edge& edge) {
    return unfinished_work(edge) != nullptr;
  });
  const cudaError_t status = ready ? cudaSuccess : cudaErrorNotReady;
  record.outcome = outcome_of(status);
  count_as_poll();
  take_id_unless_repeated(ticks(machine().call.query));
  if (!ready) note_idle_poll(name_, true, caller_);
  return status;
}

WorkPtr Call::make_ordered_work(const Stream& stream, Task task,
                                std::shared_ptr<model::Stream> lane) {
  const trace::Effect& effect = commit();
  WorkPtr work =
      make_work(std::move(task), record.id, stream.device, stream.priority, std::move(lane));
  for (const trace::Edge& edge : effect.start_after) {
    if (const WorkPtr earlier = unfinished_work(edge))
      (edge.programmatic ? model::Machine::follow_trigger : model::Machine::follow)(*work,
                                                                                    *earlier);
  }
  return work;
}

void Call::wait_for_room(const Work& work) {
  const model::Work* const ahead = timing_model().room_after(work);
  if (ahead == nullptr) return;
  const Time start = this_thread->clock;
  wait_for(WorkPtr(static_cast<const Work*>(ahead)->self));
  sim::record(
      trace::Overhead{trace::OverheadKind::QueueFull, {start, this_thread->clock}, record.thread});
}

WorkPtr Call::enqueue(Stream& stream, Task task, profile::Duration cost,
                      const std::function<void(const WorkPtr&)>& prepare) {
  if (is_capturing(stream)) {
    capture_node(*this, stream, work_of(std::move(task)));
    return nullptr;
  }
  WorkPtr work = make_ordered_work(stream, std::move(task), stream.lane);
  represent_call(work);
  stream.ends_with_marker = work->job.kind == model::Kind::Marker;
  if (!work->job.is_marker()) cost = stream.warmth.use(machine(), this_thread->clock, cost);

  // From here on another thread may run, and destroy the stream.
  const int others = context().threads_issuing++;
  spend(ticks(cost + machine().call.driver_lock * others));
  --context().threads_issuing;
  wait_for_earlier_work(false);
  if (prepare) prepare(work);
  timing_model().release(*work);

  const std::vector<trace::Edge>& edges = effect_->return_after;
  if (std::any_of(edges.begin(), edges.end(),
                  [&](const trace::Edge& edge) { return edge.from == record.id; })) {
    wait_for(work);
  }
  if (!edges.empty()) require_unbroken(current_device);
  wait_for_room(*work);
  return work;
}

cudaError_t Call::finish(cudaError_t status) {
  record.outcome = outcome_of(status);
  const bool failed = record.outcome == trace::Outcome::Failed;
  if (failed) last_error = status;
  if (failed && is_probe_) record.outcome = trace::Outcome::Probe;
  if (has_waited_) show_printed(gpu(current_device));
  is_poll_ = is_poll_ && !failed;
  if (!has_id_ && !joined_poll_) {
    if (!uses_device_ && !failed) return status;  // A mere question: free, and not in the trace.
    take_id_unless_repeated(ticks(machine().call.other));
  }
  if (!is_poll_) this_thread->idle_polls = 0;
  Tracer* const output = tracer();
  if (output == nullptr || joined_poll_) return status;
  if (status != cudaSuccess) record.error = output->name(cudaGetErrorName(status));
  record.time.end = this_thread->clock;
  output->end_call(record, is_poll_);
  if (has_waited_) output->flush();  // What the host knows to be done survives even SIGKILL.
  return status;
}

cudaError_t Call::finish(Failure failure) {
  if (failure.cause.empty()) return finish(failure.error);
  static auto* const reported = new std::set<std::tuple<const void*, std::uint32_t, cudaError_t>>;
  if (reported->emplace(line_ != 0 ? file_ : caller_, line_, failure.error).second) {
    const std::string place = line_ != 0 ? file_ + (":" + std::to_string(line_)) + ": " : "";
    report(name_ + (": " + place) + failure.cause);
  }
  finish(failure.error);
  if (failure.fault.detail.empty()) failure.fault.detail = failure.cause;
  add_fault(failure.fault);
  return failure.error;
}

}  // namespace streams::sim
