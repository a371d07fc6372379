/// @file
/// The wrappers around `cudaLaunchHostFunc` and `cudaStreamAddCallback` functions.
#include "host_functions.hpp"

#include <atomic>
#include <memory>

#include "driver.hpp"
#include "journal_writer.hpp"

namespace streams::record {
namespace {

std::atomic<int> open_captures{0};
thread_local std::uint32_t running_correlation = 0;

/// The user's function, on its way through the driver. One that never runs is never freed.
template <typename Function>
struct Wrapped {
  Function function;
  void* data;
  std::uint32_t correlation;
};

template <typename Function, typename... Leading>
void run_timed(void* pointer, Leading... leading) {
  const std::unique_ptr<Wrapped<Function>> wrapped(static_cast<Wrapped<Function>*>(pointer));
  running_correlation = wrapped->correlation;
  const Timestamp start = now();
  wrapped->function(leading..., wrapped->data);
  append(HostFunctionRunEntry{start, now(), wrapped->correlation});
  running_correlation = 0;
}

template <typename Function>
void swap_in(Function& function, void*& data, std::uint32_t correlation, Function wrapper) {
  if (passive() || function == nullptr || open_captures > 0) return;
  data = new Wrapped<Function>{function, data, correlation};
  function = wrapper;
}

}  // namespace

void wrap_host_function(cuLaunchHostFunc_params& parameters, std::uint32_t correlation) {
  swap_in<CUhostFn>(parameters.fn, parameters.userData, correlation,
                    [](void* data) { run_timed<CUhostFn>(data); });
}

void wrap_host_function(cuStreamAddCallback_params& parameters, std::uint32_t correlation) {
  swap_in<CUstreamCallback>(parameters.callback, parameters.userData, correlation,
                            [](CUstream stream, CUresult status, void* data) {
                              run_timed<CUstreamCallback>(data, stream, status);
                            });
}

void count_captures(int change) { open_captures += change; }

std::uint32_t running_host_function() { return running_correlation; }

}  // namespace streams::record
