/// @file
/// CUDA takes one tool at a time, so a watched run cannot have CUPTI. This file gives the recorder
/// the few functions of CUPTI that it needs for the calls, on top of the Sanitizer API, whose
/// callbacks have the same numbers and the same parameters.
#include <sanitizer_callbacks.h>

#include <array>
#include <atomic>
#include <bitset>
#include <exception>

#include "callbacks.hpp"
#include "cuda_calls.hpp"
#include "graph_nodes.hpp"
#include "holding.hpp"
#include "host_accesses.hpp"
#include "kernels.hpp"
#include "work.hpp"

namespace streams::record::watch {
namespace {

constexpr std::size_t id_count = 2048;

struct Function {
  CUpti_CallbackDomain domain;
  CUpti_CallbackId id;
  const char* name;
};

constexpr Function functions[] = {
#include "callback_names.inc"
};

CUpti_CallbackFunc recorder = nullptr;
Sanitizer_SubscriberHandle subscription = nullptr;
std::array<const char*, id_count> driver_names{};
std::bitset<id_count> wanted_of_driver;
std::bitset<id_count> wanted_of_runtime;

std::bitset<id_count>* wanted_of(CUpti_CallbackDomain domain) {
  if (domain == CUPTI_CB_DOMAIN_DRIVER_API) return &wanted_of_driver;
  return domain == CUPTI_CB_DOMAIN_RUNTIME_API ? &wanted_of_runtime : nullptr;
}

/// A call and those inside it share a number.
std::uint32_t correlation_at(Sanitizer_ApiCallbackSite site) {
  static std::atomic<std::uint32_t> last{0};
  static thread_local std::uint32_t current = 0;
  if (site == SANITIZER_API_ENTER && enter_cuda()) current = ++last;
  return current;
}

/// A card that the Sanitizer API refuses fails the program's first call that needs it.
void check_for_refusal(const Sanitizer_CallbackData& call) {
  const auto* const status = static_cast<const CUresult*>(call.functionReturnValue);
  if (status != nullptr && *status == CUDA_ERROR_UNKNOWN && prepared_contexts() == 0)
    note_refusal(call.functionName + std::string(" gave error 999"));
}

void on_api(CUpti_CallbackDomain domain, CUpti_CallbackId id, const Sanitizer_CallbackData& call) {
  if (id >= id_count) return;
  const bool enters = call.callbackSite == SANITIZER_API_ENTER;
  CUpti_CallbackData data{enters ? CUPTI_API_ENTER : CUPTI_API_EXIT};
  data.correlationId = correlation_at(call.callbackSite);
  if ((*wanted_of(domain))[id]) {
    const char* const function = domain == CUPTI_CB_DOMAIN_DRIVER_API ? driver_names[id] : nullptr;
    if (function != nullptr) enters ? on_driver_entry(function, call) : hold_return(function);
    if (!enters) check_for_refusal(call);
    data.functionName = call.functionName;
    data.functionParams = call.functionParams;
    data.functionReturnValue = const_cast<void*>(call.functionReturnValue);
    data.symbolName = call.symbolName;
    data.context = call.context;
    data.contextUid = name_of(call.context).value_or(ContextName{}).number;
    recorder(nullptr, domain, id, &data);
    if (function != nullptr && enters) {
      if (auto* const queued = host_function_in(function, call)) hold_start(*queued);
    }
  }
  if (!enters) leave_cuda();
}

void dispatch(Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id, const void* data) {
  if (domain == SANITIZER_CB_DOMAIN_DRIVER_API || domain == SANITIZER_CB_DOMAIN_RUNTIME_API) {
    on_api(domain == SANITIZER_CB_DOMAIN_DRIVER_API ? CUPTI_CB_DOMAIN_DRIVER_API
                                                    : CUPTI_CB_DOMAIN_RUNTIME_API,
           id, *static_cast<const Sanitizer_CallbackData*>(data));
  } else if (domain == SANITIZER_CB_DOMAIN_RESOURCE) {
    on_resource(id, data);
  } else if (domain == SANITIZER_CB_DOMAIN_LAUNCH && id == SANITIZER_CBID_LAUNCH_BEGIN) {
    on_launch(*static_cast<const Sanitizer_LaunchData*>(data));
  } else if (domain == SANITIZER_CB_DOMAIN_GRAPHS &&
             id == SANITIZER_CBID_GRAPHS_NODE_LAUNCH_BEGIN) {
    on_node_launch(*static_cast<const Sanitizer_GraphNodeLaunchData*>(data));
  }
}

void SANITIZERAPI on_callback(void* /*user*/, Sanitizer_CallbackDomain domain,
                              Sanitizer_CallbackId id, const void* data) noexcept {
  if (is_own_call || !journal_is_open()) return;
  try {
    dispatch(domain, id, data);
  } catch (const std::exception& error) {
    note_missed(std::string("some work was not watched: ") + error.what());
  }
}

void observe(const DecodedCall& call) {
  try {
    on_call(call);
  } catch (const std::exception& error) {
    note_missed(std::string("some work was not watched: ") + error.what());
  }
}

void start_watching() {
  for (const Function& function : functions) {
    if (function.domain == CUPTI_CB_DOMAIN_DRIVER_API) driver_names.at(function.id) = function.name;
  }
  call_observer = observe;
  require(sanitizerSubscribe(&subscription, on_callback, nullptr), "sanitizerSubscribe");
  for (const Sanitizer_CallbackDomain domain :
       {SANITIZER_CB_DOMAIN_DRIVER_API, SANITIZER_CB_DOMAIN_RUNTIME_API,
        SANITIZER_CB_DOMAIN_RESOURCE, SANITIZER_CB_DOMAIN_LAUNCH, SANITIZER_CB_DOMAIN_GRAPHS}) {
    require(sanitizerEnableDomain(1, subscription, domain), "sanitizerEnableDomain");
  }
  append(SightEntry{Sight::Begun});
}

}  // namespace
}  // namespace streams::record::watch

namespace watch = streams::record::watch;

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* /*handle*/, CUpti_CallbackFunc callback,
                           void* /*user*/) {
  watch::recorder = callback;
  try {
    watch::start_watching();
    return CUPTI_SUCCESS;
  } catch (const std::exception& error) {
    watch::note_refusal(error.what());
    return CUPTI_ERROR_NOT_SUPPORTED;
  }
}

CUptiResult cuptiEnableDomain(uint32_t enable, CUpti_SubscriberHandle /*handle*/,
                              CUpti_CallbackDomain domain) {
  if (auto* const wanted = watch::wanted_of(domain)) enable != 0 ? wanted->set() : wanted->reset();
  return CUPTI_SUCCESS;
}

/// A call that is not wanted is not reported at all, which saves its time.
CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle /*handle*/,
                                CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  auto* const wanted = watch::wanted_of(domain);
  if (wanted == nullptr || id >= watch::id_count) return CUPTI_ERROR_INVALID_PARAMETER;
  wanted->set(id, enable != 0);
  sanitizerEnableCallback(enable, watch::subscription,
                          domain == CUPTI_CB_DOMAIN_DRIVER_API ? SANITIZER_CB_DOMAIN_DRIVER_API
                                                               : SANITIZER_CB_DOMAIN_RUNTIME_API,
                          id);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t id, const char** name) {
  for (const watch::Function& function : watch::functions) {
    if (function.domain != domain || function.id != id) continue;
    *name = function.name;
    return CUPTI_SUCCESS;
  }
  return CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiGetDeviceId(CUcontext context, uint32_t* device) {
  const auto name = watch::name_of(context);
  if (name) *device = name->device;
  return name ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_CONTEXT;
}

CUptiResult cuptiGetContextId(CUcontext context, uint32_t* id) {
  const auto name = watch::name_of(context);
  if (name) *id = name->number;
  return name ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_CONTEXT;
}

CUptiResult cuptiGetGraphNodeId(CUgraphNode node, uint64_t* id) {
  watch::note_described(node);
  *id = streams::record::handle_of(node);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult /*result*/, const char** /*text*/) {
  return CUPTI_ERROR_NOT_SUPPORTED;
}

CUptiResult cuptiGetLastError() { return CUPTI_SUCCESS; }
