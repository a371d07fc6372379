/// @file
/// Launching and loading kernels, and asking about them.
#include "api/kernels.hpp"

#include "api/call.hpp"
#include "api/capture.hpp"
#include "api/limits.hpp"
#include "model/kernel_cost.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

const Kernel& kernel_of(const Kernel* found) {
  if (found == nullptr)
    throw Failure{cudaErrorInvalidDeviceFunction, "the function is not a __global__ function"};
  return *found;
}

std::string text_of(dim3 size) {
  return std::to_string(size.x) + " x " + std::to_string(size.y) + " x " + std::to_string(size.z);
}

std::uint64_t volume_of(dim3 size) { return std::uint64_t{size.x} * size.y * size.z; }

std::int64_t dynamic_shared_limit(const Kernel& kernel, const KernelState& state) {
  const auto declared = static_cast<std::int64_t>(kernel.static_shared_bytes);
  return state.max_dynamic_shared_bytes ? *state.max_dynamic_shared_bytes
                                        : limits::shared_per_block - declared;
}

int thread_limit(const Kernel& kernel) {
  const bool is_bounded =
      kernel.launch_bound > 0 && kernel.launch_bound < limits::threads_per_block;
  return is_bounded ? static_cast<int>(kernel.launch_bound) : limits::threads_per_block;
}

void check_configuration(const Launch& request, const KernelState& state) {
  const auto fail = [&](cudaError_t error, const std::string& cause) {
    throw Failure{error, request.kernel->name.str() + " did not run: " + cause};
  };
  const dim3 grid = request.grid;
  const dim3 block = request.block;
  if (block.x > limits::threads_per_block || block.y > limits::threads_per_block ||
      block.z > limits::block_z || volume_of(block) == 0 ||
      volume_of(block) > limits::threads_per_block) {
    fail(cudaErrorInvalidConfiguration,
         "a block has 1 to 1024 threads (at most 64 in z), not " + text_of(block));
  }
  if (grid.x > limits::grid_x || grid.y > limits::grid_y_and_z || grid.z > limits::grid_y_and_z ||
      volume_of(grid) == 0) {
    fail(cudaErrorInvalidConfiguration,
         "a grid has 1 to 2147483647 x 65535 x 65535 blocks, not " + text_of(grid));
  }
  if (const int most = thread_limit(*request.kernel); static_cast<int>(volume_of(block)) > most) {
    fail(cudaErrorInvalidValue, "its __launch_bounds__ allow " + std::to_string(most) +
                                    " threads in a block, not " + text_of(block));
  }
  const std::int64_t limit = dynamic_shared_limit(*request.kernel, state);
  if (limit < 0) fail(cudaErrorInvalidValue, "it declares more than 48 KiB of shared memory");
  if (request.dynamic_shared_bytes > static_cast<std::uint64_t>(limit)) {
    fail(cudaErrorInvalidValue, "it asks for " + std::to_string(request.dynamic_shared_bytes) +
                                    " bytes of dynamic shared memory, and may have " +
                                    std::to_string(limit));
  }
}

void note_launch_behind_marker() {
  static bool is_noted = false;
  if (std::exchange(is_noted, true)) return;
  record(trace::BlindSpot{
      "a programmatic launch follows an event or a wait; a GPU may start it before the kernel "
      "ahead "
      "of that ends, but here it waits, so a missing cudaGridDependencySynchronize is not found"});
}

bool needs_loading(const KernelState& state) { return !state.loaded && !context().eager_loading; }

/// Any call that names a kernel loads it, which is how a program keeps that out of its first
/// launch.
KernelState& load_kernel(Call& call, const Kernel& kernel) {
  KernelState& state = call.use_device().kernels[&kernel];
  if (needs_loading(state)) {
    state.loaded = true;
    call.pay(machine().call.module_load);
  }
  return state;
}

int occupancy(const Kernel& kernel, const KernelState& state, int threads,
              std::size_t dynamic_bytes) {
  const std::int64_t limit = dynamic_shared_limit(kernel, state);
  if (threads > limits::threads_per_block || limit < 0 ||
      dynamic_bytes > static_cast<std::uint64_t>(limit))
    return 0;
  return model::blocks_per_multiprocessor(machine().device, threads,
                                          kernel.static_shared_bytes + dynamic_bytes);
}

}  // namespace

Launch launch_of(const void* function, dim3 grid, dim3 block, std::size_t shared_bytes,
                 void* const* arguments) {
  Launch request{find_kernel(function), grid, block, shared_bytes};
  if (request.kernel != nullptr) request.arguments = copy_arguments(*request.kernel, arguments);
  return request;
}

KernelTask plan_kernel(Launch request, trace::Partition partition) {
  const Kernel& kernel = kernel_of(request.kernel);
  require(request.arguments != nullptr,
          "the kernel has parameters, and the array of arguments is null");
  check_configuration(request, context().devices[current_device].kernels[&kernel]);
  const int resident =
      model::blocks_per_multiprocessor(machine().device, volume_of(request.block),
                                       kernel.static_shared_bytes + request.dynamic_shared_bytes);
  const std::uint64_t room =
      std::uint64_t{1} * resident *
      (partition.number != 0 ? partition.multiprocessors : machine().device.multiprocessors);
  if (request.is_cooperative && volume_of(request.grid) > room) {
    throw Failure{cudaErrorCooperativeLaunchTooLarge,
                  kernel.name.str() + " did not run: the device holds " + std::to_string(room) +
                      " of its blocks at once, not " + std::to_string(volume_of(request.grid))};
  }
  return {std::move(request), resident, std::nullopt, partition};
}

void launch_kernel(Call& call, Launch request, std::optional<int> priority) {
  call.record.kind = trace::CallKind::Launch;
  call.record.programmatic = request.is_programmatic;
  call.set_line(request.file, request.line);
  Stream& stream = call.stream(request.stream);
  const bool is_captured = is_capturing(stream);
  const Kernel& kernel = kernel_of(request.kernel);
  if (stream.device != current_device) {
    throw Failure{cudaErrorInvalidResourceHandle,
                  "the stream belongs to another device than the current one"};
  }
  KernelState& state = context().devices[current_device].kernels[&kernel];
  KernelTask task;
  try {
    task = plan_kernel(std::move(request), stream.partition);
  } catch (const Failure&) {
    if (is_captured) stream.point.capture->invalidated = true;
    throw;
  }
  task.priority = priority;
  if (task.launch.is_programmatic && stream.ends_with_marker && !is_captured)
    note_launch_behind_marker();
  const bool loads = !is_captured && needs_loading(state);
  call.record.loads_module = loads;
  state.loaded = state.loaded || loads;

  const WorkPtr work =
      call.enqueue(stream, std::move(task), machine().call.launch, [&](const WorkPtr& /*issued*/) {
        if (!loads) return;
        call.pay(machine().call.module_load);
        record(trace::Overhead{trace::OverheadKind::ModuleLoad,
                               {call.record.time.start, this_thread->clock},
                               this_thread->id});
      });
  if (context().launch_blocking && work) {
    call.wait_for(work);
    call.wait();
  }
}

cudaError_t launch(Launch request) {
  const char* name = request.is_cooperative ? "cudaLaunchCooperativeKernel" : "cudaLaunchKernel";
  return api(name, [&](Call& call) { launch_kernel(call, std::move(request)); });
}

extern "C" {

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return api(__func__, [&](Call& call) {
    const Kernel& kernel = kernel_of(find_kernel(function));
    const KernelState& state = load_kernel(call, kernel);
    cudaFuncAttributes& result = output(attributes) = {};
    result.sharedSizeBytes = kernel.static_shared_bytes;
    result.maxThreadsPerBlock = thread_limit(kernel);
    result.numRegs = limits::registers_per_thread;
    result.ptxVersion = result.binaryVersion =
        machine().device.compute_major * 10 + machine().device.compute_minor;
    result.maxDynamicSharedSizeBytes = static_cast<int>(dynamic_shared_limit(kernel, state));
    result.preferredShmemCarveout = state.carveout;
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return api(__func__, [&](Call& call) {
    const Kernel& kernel = kernel_of(find_kernel(function));
    KernelState& state = load_kernel(call, kernel);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      require(value >= 0 &&
              value + kernel.static_shared_bytes <= machine().device.shared_per_block.bytes);
      state.max_dynamic_shared_bytes = value;
    } else {
      require(attribute == cudaFuncAttributePreferredSharedMemoryCarveout &&
              value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
      state.carveout = value;
    }
  });
}

// A preference, which a device is free to ignore, as the model does.
cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache preference) {
  return api(__func__, [&](Call& call) {
    require(static_cast<unsigned>(preference) <= cudaFuncCachePreferEqual);
    load_kernel(call, kernel_of(find_kernel(function)));
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int block_size,
                                                          size_t dynamic_shared_bytes) {
  return api(__func__, [&](Call& call) {
    const Kernel& kernel = kernel_of(find_kernel(function));
    require(block_size > 0);
    output(blocks) = occupancy(kernel, load_kernel(call, kernel), block_size, dynamic_shared_bytes);
  });
}

}  // extern "C"

}  // namespace streams::sim

namespace streams_sim {

using namespace streams::sim;

cudaError_t best_block_size(int* grid_size, int* block_size, const void* function,
                            size_t dynamic_shared_bytes, int block_size_limit) {
  return api("cudaOccupancyMaxPotentialBlockSize", [&](Call& call) {
    const Kernel& kernel = kernel_of(find_kernel(function));
    const KernelState& state = load_kernel(call, kernel);
    const bool limited = block_size_limit > 0 && block_size_limit < thread_limit(kernel);
    int most_threads = 0;
    output(grid_size) = output(block_size) = 0;
    for (int threads = limited ? block_size_limit : thread_limit(kernel); threads > 0;
         threads = (threads - 1) / limits::warp * limits::warp) {
      const int blocks = occupancy(kernel, state, threads, dynamic_shared_bytes);
      if (blocks * threads <= most_threads) continue;
      most_threads = blocks * threads;
      *block_size = threads;
      *grid_size = blocks * machine().device.multiprocessors;
    }
  });
}

}  // namespace streams_sim
