/// @file
/// Classifies CUPTI's callback ids by name.
#include "api_table.hpp"

#include <algorithm>
#include <initializer_list>

namespace streams::record {
namespace {

/// Well past the last id of either domain in CUDA 13.
constexpr CUpti_CallbackId id_limit = 2048;

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

bool erase_text(std::string& name, std::string_view text) {
  const std::size_t at = name.find(text);
  if (at != std::string::npos) name.erase(at, text.size());
  return at != std::string::npos;
}

/// `cuMemAlloc_v2` is `cuMemAlloc`, and `__cudaLaunchKernel_v13000` is `cudaLaunchKernel`.
std::string spelled_name(std::string name) {
  name.erase(0, name.find_first_not_of('_'));
  return name.substr(0, name.find('_'));
}

void classify_runtime(ApiFunction& function) {
  // These only touch a thread's own state, and libraries and `<<<>>>` call them all the time.
  function.recorded =
      !is_one_of(function.name,
                 {"cudaGetLastError", "cudaPeekAtLastError", "cudaGetDevice", "cudaGetErrorString",
                  "cudaGetErrorName", "cudaPushCallConfiguration", "cudaPopCallConfiguration"});
  if (is_one_of(function.name, {"cudaDeviceSynchronize", "cudaDeviceReset"})) {
    function.decoder.verb = Verb::SyncDevice;
  } else if (is_one_of(function.name,
                       {"cudaStreamSynchronize", "cudaEventSynchronize", "cudaStreamQuery",
                        "cudaEventQuery", "cudaEventRecord", "cudaEventRecordWithFlags",
                        "cudaStreamWaitEvent", "cudaLaunchHostFunc", "cudaStreamAddCallback",
                        "cudaStreamBeginCapture"})) {
    function.decoder.verb = Verb::Unmodelled;
  }
}

void classify_driver(ApiFunction& function, const DecoderTable& table, const std::string& symbol) {
  const auto row = table.find(symbol);
  const Decoder* const decoder = row != table.end() ? &row->second : fallback_decoder(symbol);
  function.recorded = decoder != nullptr;
  if (decoder != nullptr) function.decoder = *decoder;
}

}  // namespace

std::deque<ApiFunction> list_functions(CUpti_CallbackDomain domain) {
  DecoderTable table = memory_decoders();
  table.merge(stream_decoders());

  std::deque<ApiFunction> functions(id_limit);
  for (CUpti_CallbackId id = 1; id < id_limit; ++id) {
    const char* name = nullptr;
    if (cuptiGetCallbackName(domain, id, &name) != CUPTI_SUCCESS || name == nullptr) continue;
    ApiFunction& function = functions[id];
    std::string symbol = name;
    function.per_thread = erase_text(symbol, "_ptsz") || erase_text(symbol, "_ptds");
    function.name = spelled_name(symbol);
    if (function.name.rfind("cu", 0) != 0) continue;
    if (domain == CUPTI_CB_DOMAIN_RUNTIME_API) {
      classify_runtime(function);
    } else {
      classify_driver(function, table, symbol);
    }
  }
  cuptiGetLastError();  // Asking past the last id must not look like the program's own error.
  return functions;
}

}  // namespace streams::record
