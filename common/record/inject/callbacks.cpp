/// @file
/// Turns the callbacks around a runtime call and the driver call inside it into one journal entry.
#include "callbacks.hpp"

#include <pthread.h>

#include <exception>
#include <utility>

#include "api_table.hpp"
#include "call_stacks.hpp"
#include "driver.hpp"
#include "graphs.hpp"
#include "host_functions.hpp"
#include "journal_writer.hpp"
#include "python_stacks.hpp"
#include "pytorch.hpp"

namespace streams::record {
namespace {

/// A call that orders nothing and succeeds is kept only if it took this many nanoseconds.
constexpr Timestamp noticeable = 20'000;
/// "Not ready" answers less than this many nanoseconds apart are one polling loop.
constexpr Timestamp polling_pause = 20'000;

struct ApiFunctions {
  std::deque<ApiFunction> runtime = list_functions(CUPTI_CB_DOMAIN_RUNTIME_API);
  std::deque<ApiFunction> driver = list_functions(CUPTI_CB_DOMAIN_DRIVER_API);
};

NameId name_of(ApiFunction& function) {
  if (function.name_id.load() == NameId{}) function.name_id = intern(function.name);
  return function.name_id;
}

/// `cudaError_t` and `CUresult` are both 32-bit enums.
std::uint32_t status_of(const CUpti_CallbackData& data) {
  const auto* const status = static_cast<const std::uint32_t*>(data.functionReturnValue);
  return status == nullptr ? 0 : *status;
}

NameId error_name(std::uint32_t status) {
  const char* name = nullptr;
  if (status == CUDA_SUCCESS || status == CUDA_ERROR_NOT_READY || driver() == nullptr) return {};
  driver()->error_name(static_cast<CUresult>(status), &name);
  return name == nullptr ? NameId{} : intern(name);
}

/// What one thread is in the middle of. Only the outermost call of each API counts.
class ThreadCalls {
 public:
  void on_runtime(ApiFunction& function, const CUpti_CallbackData& data) {
    if (!function.recorded) return;
    if (data.callbackSite == CUPTI_API_ENTER) {
      if (runtime_depth_++ == 0) runtime_begin_ = now();
      return;
    }
    if (!leaves_outermost(runtime_depth_)) return;
    const Timestamp end = now();
    const std::uint32_t status = status_of(data);
    if (!held_) {
      const Verb verb = status == CUDA_SUCCESS ? function.decoder.verb : Verb::Other;
      if (verb == Verb::Other && !worth_keeping(status, end - runtime_begin_)) return;
      start(data, verb);
    }
    CallEntry& entry = call_.entry;
    entry.name = name_of(function);
    entry.begin = runtime_begin_;
    entry.end = end;
    entry.runtime_correlation = data.correlationId;
    entry.status = status;
    write();
  }

  void on_driver(ApiFunction& function, const CUpti_CallbackData& data) {
    if (!function.recorded) return;
    const Decoder& decoder = function.decoder;
    if (data.callbackSite == CUPTI_API_ENTER) {
      if (driver_depth_++ > 0) return;
      if (decoder.prepare != nullptr) decoder.prepare(data);
      driver_begin_ = timed_by_runtime(decoder) ? runtime_begin_ : now();
      return;
    }
    if (!leaves_outermost(driver_depth_)) return;
    const Timestamp end = timed_by_runtime(decoder) ? runtime_begin_ : now();
    const std::uint32_t status = status_of(data);
    const bool answered = status == CUDA_SUCCESS || status == CUDA_ERROR_NOT_READY;
    // A faulty capture ends all the same: the only failure with an effect.
    const bool is_faulty = status == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
                           status == CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
    const bool has_effect = answered || (decoder.verb == Verb::EndCapture && is_faulty);
    // The runtime reports what went wrong inside it, if anything did, in its own result.
    if (runtime_depth_ > 0 && (!has_effect || decoder.verb == Verb::Other)) return;

    if (held_) write();
    start(data, has_effect ? decoder.verb : Verb::Other);
    CallEntry& entry = call_.entry;
    entry.name = name_of(function);
    entry.begin = driver_begin_;
    entry.end = end;
    entry.status = status;
    entry.per_thread = function.per_thread;
    if (has_effect && decoder.decode != nullptr) decoder.decode(data.functionParams, call_);
    if (has_effect && call_observer != nullptr) call_observer(call_);
    if (runtime_depth_ == 0) write();
  }

  /// Set while a callback runs: the driver calls that it makes are not the program's.
  bool busy = false;

 private:
  /// Recording starts inside the program's first call, so one exit comes without an entry.
  static bool leaves_outermost(int& depth) {
    if (depth == 0) return false;
    return --depth == 0;
  }

  /// A launch takes the times of the runtime call around it, which spares two readings of the
  /// clock.
  [[nodiscard]] bool timed_by_runtime(const Decoder& decoder) const {
    return decoder.verb == Verb::Launch && runtime_depth_ > 0 && !held_;
  }

  static bool worth_keeping(std::uint32_t status, Timestamp duration) {
    return status != CUDA_SUCCESS || duration >= noticeable || running_host_function() != 0;
  }

  void start(const CUpti_CallbackData& data, Verb verb) {
    if (data.context != nullptr && data.contextUid != context_) {
      context_ = data.contextUid;
      device_ = device_of(data.context).value_or(device_);
    }
    call_.tail.clear();
    call_.entry = {};
    call_.entry.verb = verb;
    call_.entry.thread = this_thread_id();
    call_.entry.context = data.context == nullptr ? 0 : context_;
    call_.entry.device = device_;
    call_.entry.correlation = data.correlationId;
    call_.entry.inside = running_host_function();
    held_ = true;
  }

  void write() {
    held_ = false;
    CallEntry& entry = call_.entry;
    const bool not_ready = entry.status == CUDA_ERROR_NOT_READY;
    if (not_ready && poll_ != nullptr && poll_->name == entry.name &&
        entry.begin - poll_->end < polling_pause) {
      poll_->end = entry.end;
      return;
    }
    entry.error = error_name(entry.status);
    const RunningOperator running = running_operator();
    entry.invocation = running.invocation;
    entry.stack = python_stacks_.current(running.name);
    if (entry.stack == StackId{})
      entry.stack = stacks_.current(static_cast<std::uint32_t>(entry.name), name_stack);
    CallEntry* const written = append(entry, call_.tail);
    poll_ = not_ready ? written : nullptr;
  }

  int runtime_depth_ = 0;
  int driver_depth_ = 0;
  Timestamp runtime_begin_ = 0;
  Timestamp driver_begin_ = 0;
  DecodedCall call_;
  bool held_ = false;          ///< `call_` waits for the runtime call around it to return.
  CallEntry* poll_ = nullptr;  ///< The thread's last entry, if that answered "not ready".
  std::uint32_t context_ = ~0U;
  std::uint32_t device_ = 0;
  support::CallStacks<StackId> stacks_;
  PythonStacks python_stacks_;
};

/// Not a plain `thread_local`: the main thread's would be destroyed before the program's static
/// destructors, which may still call CUDA.
ThreadCalls& this_threads_calls() {
  static thread_local ThreadCalls* calls = nullptr;
  if (calls != nullptr) return *calls;
  static const pthread_key_t owner = [] {
    pthread_key_t key{};
    pthread_key_create(&key, [](void*) { delete std::exchange(calls, nullptr); });
    return key;
  }();
  calls = new ThreadCalls;
  pthread_setspecific(owner, calls);
  return *calls;
}

void note_fatal_error(const CUpti_StateData& state) {
  const char* const message = state.notification.message;
  append(NoticeEntry{Notice::Stopped},
         message != nullptr ? std::string(message) : describe(state.notification.result));
}

void dispatch(ThreadCalls& calls, CUpti_CallbackDomain domain, CUpti_CallbackId id,
              const void* data) {
  auto& functions = immortal<ApiFunctions>();
  if (domain == CUPTI_CB_DOMAIN_RUNTIME_API) {
    calls.on_runtime(functions.runtime.at(id), *static_cast<const CUpti_CallbackData*>(data));
  } else if (domain == CUPTI_CB_DOMAIN_DRIVER_API) {
    calls.on_driver(functions.driver.at(id), *static_cast<const CUpti_CallbackData*>(data));
  } else if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
    note_cloned_node(*static_cast<const CUpti_ResourceData*>(data));
  } else if (domain == CUPTI_CB_DOMAIN_STATE) {
    note_fatal_error(*static_cast<const CUpti_StateData*>(data));
  }
}

void CUPTIAPI on_callback(void* /*user*/, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                          const void* data) noexcept {
  if (!journal_is_open()) return;  // A forked child.
  ThreadCalls& calls = this_threads_calls();
  if (calls.busy && domain != CUPTI_CB_DOMAIN_STATE) return;
  const bool was_busy = std::exchange(calls.busy, true);
  try {
    dispatch(calls, domain, id, data);
  } catch (const std::exception&) {
    count_lost_entry();
  }
  calls.busy = was_busy;
}

/// A function that CUPTI will not switch off again costs time, and does no other harm.
CUptiResult enable_domain(CUpti_SubscriberHandle subscriber, CUpti_CallbackDomain domain,
                          const std::deque<ApiFunction>& functions) {
  const CUptiResult result = cuptiEnableDomain(1, subscriber, domain);
  for (CUpti_CallbackId id = 0; id < functions.size(); ++id) {
    const bool unwanted = !functions[id].recorded && !functions[id].name.empty();
    if (unwanted) cuptiEnableCallback(0, subscriber, domain, id);
  }
  return result;
}

}  // namespace

CUptiResult subscribe(CUpti_SubscriberHandle& subscriber) {
  return cuptiSubscribe(&subscriber, on_callback, nullptr);
}

CUptiResult enable_callbacks(CUpti_SubscriberHandle subscriber) {
  const auto& functions = immortal<ApiFunctions>();
  // A trace can do without these two: graph nodes are then matched by their position, and a
  // CUPTI that gave up shows as work without times.
  cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                      CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED);
  cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_STATE, CUPTI_CBID_STATE_FATAL_ERROR);
  const CUptiResult result =
      enable_domain(subscriber, CUPTI_CB_DOMAIN_DRIVER_API, functions.driver);
  if (result != CUPTI_SUCCESS) return result;
  return enable_domain(subscriber, CUPTI_CB_DOMAIN_RUNTIME_API, functions.runtime);
}

}  // namespace streams::record
