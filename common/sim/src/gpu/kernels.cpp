/// @file
/// Gathers what a kernel's waves did.
#include "gpu/kernels.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "gpu/dependent_launch.hpp"
#include "gpu/gpu.hpp"
#include "gpu/kernel_runners.hpp"
#include "host/deadlock.hpp"
#include "memory/managed.hpp"
#include "memory/written.hpp"
#include "model/kernel_cost.hpp"
#include "tracing/access_set.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {

/// What the waves of one kernel have done so far.
struct KernelProgress {
  AccessSet accesses;
  std::string printed;
  std::optional<KernelFault> fault;
  AccessOrder order;
  bool has_read_unwritten = false;
  std::uint64_t faulted_bytes = 0;
  std::map<std::uint64_t, trace::Waves> waves;  ///< By first block; only if there is a trace.
};

namespace {

trace::Extent extent_of(dim3 size) { return {size.x, size.y, size.z}; }

/// Runs on the kernel's own thread, while those who wait for it still do.
void record_kernel_fault(const Work& work, const KernelFault& fault) {
  if (fault.is_deadlock) {
    note_kernel_poll(fault.instruction);
    record_deadlock();
    return note_kernel_poll(nullptr);
  }
  trace::Fault described{trace::FaultKind::Kernel, fault.message};
  described.error = cudaGetErrorName(fault.error);
  if (fault.freed) {
    described.kind = trace::FaultKind::Freed;
    described.detail = "uses memory";
    described.related = memory().who_freed(*fault.freed);
  }
  record_fault(work, described, fault.instruction);
}

/// Whether other work could change the wave's time. If not, the kernel's own time says it all.
bool depends_on_company(const model::Job& job, const model::Wave& wave,
                        const model::WaveCost& cost) {
  if (wave.blocks < job.amount || cost.faulted + cost.pinned_read + cost.pinned_written > 0) {
    return true;
  }
  const double least_share = static_cast<double>(wave.blocks) / job.blocks_per_multiprocessor /
                             machine().device.multiprocessors;
  const Time alone = model::wave_time(machine(), cost, wave.blocks, 1);
  const Time crowded = model::wave_time(machine(), cost, wave.blocks, least_share);
  return crowded - alone > (alone / 50) + machine().kernel.overhead;
}

void run_wave(Work& work, model::Wave& wave) {
  KernelProgress& kernel = *work.kernel;
  const GridEnvironment environment{wave.start, machine().device.clock_mhz,
                                    tracer() != nullptr ? &kernel.order : nullptr,
                                    machine().device.cache.bytes};
  const Launch& launch = std::get<KernelTask>(work.task).launch;
  DependentWave dependent(work, wave);
  GridResult result;
  if (!kernel.fault) result = run_blocks(launch, wave.first_block, wave.blocks, environment);

  for (const trace::Access& access : result.accesses) kernel.accesses.add(access);
  kernel.printed += result.printed;
  if (result.unwritten_read && !std::exchange(kernel.has_read_unwritten, true)) {
    record_fault(work, unwritten_read_at(result.unwritten_read->address),
                 result.unwritten_read->instruction);
  }
  if (!kernel.fault && result.fault) {
    kernel.fault = result.fault;
    if (gpu(work.job.device).fault == cudaSuccess) record_kernel_fault(work, *kernel.fault);
  }
  model::WaveCost cost =
      model::wave_cost(machine(), result.work, result.waits.longest_block, wave.blocks);
  cost.wait = std::max(cost.wait, scheduler().now() - wave.start);
  dependent.amend(cost);
  for (const Window& window : result.managed) cost.faulted += migrate(window, work.job.device);
  kernel.faulted_bytes += cost.faulted;
  const bool is_in_chain = launch.is_programmatic || cost.milestones.triggers();
  if (tracer() != nullptr && (is_in_chain || depends_on_company(work.job, wave, cost))) {
    kernel.waves[wave.first_block] = {work.call,
                                      work.node,
                                      1,
                                      wave.blocks,
                                      cost.wait,
                                      cost.floor,
                                      static_cast<std::uint64_t>(cost.work.count()),
                                      cost.pinned_read,
                                      cost.pinned_written,
                                      cost.faulted,
                                      cost.milestones.sync,
                                      cost.milestones.trigger};
  }
  timing_model().has_run(wave, cost);
}

void record_waves(const KernelProgress& kernel) {
  const auto fields = [](const trace::Waves& each) {
    return std::tie(each.blocks, each.wait, each.floor, each.work_ps, each.pinned_read,
                    each.pinned_written, each.faulted, each.sync, each.trigger);
  };
  for (auto entry = kernel.waves.begin(); entry != kernel.waves.end();) {
    trace::Waves equal = entry->second;
    for (++entry; entry != kernel.waves.end() && fields(entry->second) == fields(equal); ++entry)
      ++equal.count;
    record(equal);
  }
}

}  // namespace

void start_wave(Work& kernel, model::Wave& wave) {
  if (!kernel.kernel) kernel.kernel = std::make_shared<KernelProgress>();
  run_on_device(kernel, [&kernel, &wave] { run_wave(kernel, wave); });
}

void end_kernel(Work& work) {
  const std::shared_ptr<KernelProgress> kernel = std::move(work.kernel);
  const KernelTask& task = std::get<KernelTask>(work.task);
  const Launch& launch = task.launch;
  Gpu& device = gpu(work.job.device);
  device.printed += kernel->printed;
  if (kernel->fault && device.fault == cudaSuccess) {
    device.fault = kernel->fault->error;
    report("in " + launch.kernel->name.str() + ", " + kernel->fault->message);
  }
  if (tracer() == nullptr) return;
  trace::Operation operation = operation_of(work, trace::OperationKind::Kernel);
  operation.priority = task.priority;
  operation.name = launch.kernel->name;
  operation.shape = {extent_of(launch.grid), extent_of(launch.block)};
  operation.shape.shared_bytes = launch.kernel->static_shared_bytes + launch.dynamic_shared_bytes;
  operation.shape.resident_blocks =
      task.blocks_per_multiprocessor * machine().device.multiprocessors;
  operation.accesses = kernel->accesses.take();
  record(operation);
  record_waves(*kernel);
  if (kernel->faulted_bytes == 0) return;
  record(trace::PageFaults{{work.first_fault, work.first_fault + work.fault_time},
                           {},
                           static_cast<trace::DeviceId>(work.job.device),
                           kernel->faulted_bytes,
                           true,
                           work.call});
}

}  // namespace streams::sim
