/// @file
/// What every call of the runtime API goes through.
///
/// A call first checks its arguments, at the instant of its entry, and throws a Failure if one is
/// wrong. Then it commits itself to the ordering rules, and only after that may time pass.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "api/context.hpp"
#include "host/runtime_scope.hpp"

namespace streams::sim {

/// Ends a call with an error code.
struct Failure {
  cudaError_t error;
  std::string cause;   ///< Shown to the user, where the code alone would leave them guessing.
  trace::Fault fault;  ///< For the trace; of the kind Call, and with the cause, unless it is set.
};

/// Fails the call unless `condition` holds.
inline void require(bool condition, cudaError_t error = cudaErrorInvalidValue) {
  if (!condition) throw Failure{error, ""};
}

/// Fails the call, and says why, unless `condition` holds.
inline void require(bool condition, const char* cause, cudaError_t error = cudaErrorInvalidValue) {
  if (!condition) throw Failure{error, cause};
}

/// Fails a call that CUDA would accept. The analysis knows such a failure by its first words.
[[noreturn]] inline void refuse(const char* feature) {
  throw Failure{cudaErrorNotSupported, std::string("the simulator does not support ") + feature};
}

/// What an output argument points to. Fails the call if it is null.
template <typename T>
[[nodiscard]] T& output(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

/// Set by a per-thread entry point for the call that it forwards to: its own return address.
inline thread_local const void* per_thread_caller = nullptr;

/// One call in progress.
class Call {
 public:
  /// Enters the runtime. `name` is a string literal.
  Call(const char* name, const void* caller);

  /// Creates the current device's context if need be, and fails if a kernel has broken it.
  DeviceContext& use_device();

  /// The stream behind a handle, which becomes the call's stream.
  Stream& stream(cudaStream_t handle);

  /// The event behind a handle, which becomes the call's event.
  Event& event(cudaEvent_t handle);

  /// Gives the call its place in the order of calls, once, and returns what it has to wait for.
  const trace::Effect& commit();

  /// Commits, and takes time.
  void pay(profile::Duration cost);

  /// Commits, and waits for the work that the ordering rules name.
  /// @param sleeps whether the thread gives up its core meanwhile, whatever the device's flags.
  void wait(bool sleeps = false);

  /// Whether the work that the call asks about has finished. If not, its outcome is NotReady.
  [[nodiscard]] cudaError_t poll();

  /// Puts a task into a stream, or into its capture, and waits if the rules say so.
  /// @param prepare runs once the call has waited for earlier work, before the task can start.
  /// @returns null if it was captured.
  WorkPtr enqueue(Stream& stream, Task task, profile::Duration cost,
                  const std::function<void(const WorkPtr&)>& prepare = {});

  /// Commits, and makes work that waits for what the rules say, but is not yet released.
  [[nodiscard]] WorkPtr make_ordered_work(const Stream& stream, Task task,
                                          std::shared_ptr<model::Stream> lane);

  /// Blocks until `work` has finished.
  void wait_for(const WorkPtr& work, bool sleeps = false);

  /// Ends the call: sets the thread's last error, and writes the trace.
  cudaError_t finish(cudaError_t status);

  /// Ends the call with a failure.
  cudaError_t finish(Failure failure);

  /// Says that the call has this line, where the compiler knew it. `file` is a string literal.
  void set_line(const char* file, std::uint32_t line);

  /// Says that the call changes nothing in any stream, so that a loop of polls may hold it.
  void count_as_poll() { is_poll_ = true; }

  /// Says that the program asked whether this can be done, so that a failure is no mistake.
  void count_as_probe() { is_probe_ = true; }

  /// Puts a mistake of this call, which does not make it fail, into the trace.
  void add_fault(trace::Fault fault);

  trace::Call record;  ///< The call fills in the fields that its kind needs before it commits.

 private:
  void take_id();
  void take_id_unless_repeated(Time cost);
  void wait_for_earlier_work(bool sleeps);
  void wait_for_room(const Work& work);

  RuntimeScope scope_;
  const char* name_;
  const void* caller_;
  const char* file_ = "";
  std::uint32_t line_ = 0;
  bool per_thread_;
  bool is_poll_ = false;
  bool is_probe_ = false;
  bool uses_device_ = false;
  bool has_id_ = false;
  bool has_waited_ = false;
  bool joined_poll_ = false;  ///< Written as part of the loop of polls before it.
  std::optional<trace::Effect> effect_;
};

/// Runs `body(call)` as the API function `name`. The body returns nothing, or a status.
template <typename Body>
[[gnu::always_inline]] inline cudaError_t api(const char* name, Body body) {
  Call call(name, __builtin_return_address(0));
  try {
    if constexpr (std::is_void_v<decltype(body(call))>) {
      body(call);
      return call.finish(cudaSuccess);
    } else {
      return call.finish(body(call));
    }
  } catch (const Failure& failure) {
    return call.finish(failure);
  }
}

/// The same for a function that only reads a graph. It takes time, but is not in the trace.
template <typename Body>
[[gnu::always_inline]] inline cudaError_t graph_question(const char* name, Body body) {
  return api(name, [&](Call&) {
    body();
    add_busy_time(ticks(machine().call.other));
  });
}

/// Fails the call unless there is a device with this number.
void require_device(int device);

}  // namespace streams::sim
