/// @file
/// Runs kernels wave by wave.
#include "gpu/multiprocessors.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>

#include "gpu/gpu.hpp"
#include "gpu/kernel_cost.hpp"
#include "gpu/kernel_runners.hpp"
#include "host/deadlock.hpp"
#include "memory/managed.hpp"
#include "memory/written.hpp"
#include "tracing/access_set.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

/// Fine enough that rounding a block's share down never makes room for another block.
constexpr std::uint64_t places_per_multiprocessor = std::uint64_t{1} << 32U;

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

}  // namespace

struct Multiprocessors::RunningKernel {
  WorkPtr work;
  const KernelTask& task;
  std::uint64_t blocks;
  std::uint64_t next_block = 0;
  int waves_running = 0;
  AccessSet accesses;
  std::string printed;
  std::optional<KernelFault> fault;
  trace::PageFaults page_faults;
  AccessOrder order;
  bool has_read_unwritten = false;
};

struct Multiprocessors::Wave {
  std::shared_ptr<RunningKernel> kernel;
  std::uint64_t first_block;
  std::uint64_t blocks;
  std::uint64_t places;
  Time start;
  Time duration{};
  GridWork work{};
  int parts_left = 0;  ///< Of its own time and its two directions of the link.
};

void Multiprocessors::start(const WorkPtr& work) {
  const KernelTask& task = std::get<KernelTask>(work->task);
  waiting_.emplace(work->priority, std::make_shared<RunningKernel>(RunningKernel{
                                       work, task, extent_of(task.launch.grid).volume()}));
  start_waves();
}

void Multiprocessors::start_waves() {
  const profile::Hardware& device = machine().device;
  for (auto entry = waiting_.begin(); entry != waiting_.end();) {
    const std::shared_ptr<RunningKernel> kernel = entry->second;
    const bool is_new = kernel->next_block == 0;
    if (is_new && resident_kernels_ == device.concurrent_kernels) {
      // Only a kernel that is resident already can go on, and none of those is behind its equals.
      entry = waiting_.upper_bound(entry->first);
      continue;
    }
    const std::uint64_t each = places_per_multiprocessor / kernel->task.blocks_per_multiprocessor;
    const std::uint64_t room = (places_per_multiprocessor * device.multiprocessors - taken_) / each;
    const std::uint64_t blocks = std::min(room, kernel->blocks - kernel->next_block);
    if (blocks == 0) return;
    if (is_new) {
      ++resident_kernels_;
      kernel->work->time.start = scheduler().now();
    }
    const auto wave = std::make_shared<Wave>(
        Wave{kernel, kernel->next_block, blocks, blocks * each, scheduler().now()});
    taken_ += wave->places;
    kernel->next_block += blocks;
    ++kernel->waves_running;
    run_on_device(*kernel->work, [this, wave] { run(wave); });
    if (kernel->next_block < kernel->blocks) return;
    entry = waiting_.erase(entry);
  }
}

void Multiprocessors::run(const WavePtr& wave) {
  RunningKernel& kernel = *wave->kernel;
  const double occupied_share = static_cast<double>(wave->places) / taken_;
  const GridEnvironment environment{wave->start, machine().device.clock_mhz,
                                    tracer() != nullptr ? &kernel.order : nullptr};
  GridResult result;
  if (!kernel.fault)
    result = run_blocks(kernel.task.launch, wave->first_block, wave->blocks, environment);

  for (const trace::Access& access : result.accesses) kernel.accesses.add(access);
  kernel.printed += result.printed;
  if (result.unwritten_read && !std::exchange(kernel.has_read_unwritten, true)) {
    record_fault(*kernel.work, unwritten_read_at(result.unwritten_read->address),
                 result.unwritten_read->instruction);
  }
  if (!kernel.fault && result.fault) {
    kernel.fault = result.fault;
    if (gpu(kernel.work->device).fault == cudaSuccess)
      record_kernel_fault(*kernel.work, *kernel.fault);
  }
  wave->work = result.work;
  wave->duration = model::wave_time(machine(), wave_cost(machine(), result, wave->blocks),
                                    wave->blocks, occupied_share);

  std::uint64_t faulted_bytes = 0;
  for (const Window& window : result.managed) faulted_bytes += migrate(window, kernel.work->device);
  if (faulted_bytes > 0) {
    move_faulted_pages(wave, faulted_bytes);
  } else {
    hold_places(wave);
  }
}

void Multiprocessors::move_faulted_pages(const WavePtr& wave, std::uint64_t bytes) {
  const Route route{wave->kernel->work->device, Engine::Migration, Engine::Upload,
                    machine().managed.fault_to_device};
  CopyEngine& engine = gpu(route.device).copy_engines.at(Gpu::index_of(route.engine));
  engine.acquire(wave->kernel->work->call,
                 [this, wave, route, bytes, &engine, since = scheduler().now()] {
                   gpu(route.device).link.carry(route, bytes, [this, wave, bytes, &engine, since] {
                     const Time stall = scheduler().now() - since;
                     trace::PageFaults& faults = wave->kernel->page_faults;
                     if (faults.bytes == 0) faults.time = {since, since};
                     faults.bytes += bytes;
                     faults.time.end = std::min(faults.time.end + stall, scheduler().now());
                     wave->duration += stall;
                     engine.release();
                     hold_places(wave);
                   });
                 });
}

void Multiprocessors::hold_places(const WavePtr& wave) {
  const int device = wave->kernel->work->device;
  const auto use_link = [&](Engine direction, std::uint64_t bytes) {
    if (bytes == 0) return;
    ++wave->parts_left;
    gpu(device).link.carry({device, Engine::Compute, direction, machine().link.zero_copy}, bytes,
                           [this, wave] { end_part(wave); });
  };
  wave->parts_left = 1;
  use_link(Engine::Upload, wave->work.pinned_bytes_read);
  use_link(Engine::Download, wave->work.pinned_bytes_written);
  scheduler().at(wave->start + wave->duration, [this, wave] { end_part(wave); });
}

void Multiprocessors::end_part(const WavePtr& wave) {
  if (--wave->parts_left > 0) return;
  taken_ -= wave->places;
  const std::shared_ptr<RunningKernel>& kernel = wave->kernel;
  if (--kernel->waves_running == 0 && kernel->next_block == kernel->blocks) {
    --resident_kernels_;
    scheduler().at(scheduler().now() + ticks(machine().kernel.overhead),
                   [kernel] { end_kernel(*kernel); });
  }
  start_waves();
}

void Multiprocessors::end_kernel(RunningKernel& kernel) {
  const Work& work = *kernel.work;
  Gpu& device = gpu(work.device);
  device.printed += kernel.printed;
  if (kernel.fault && device.fault == cudaSuccess) {
    device.fault = kernel.fault->error;
    report("in " + kernel.task.launch.kernel->name.str() + ", " + kernel.fault->message);
  }
  if (tracer() != nullptr) {
    const Launch& launch = kernel.task.launch;
    trace::Operation operation = operation_of(work, trace::OperationKind::Kernel);
    operation.name = launch.kernel->name;
    operation.shape = {extent_of(launch.grid), extent_of(launch.block)};
    operation.shape.shared_bytes = launch.kernel->static_shared_bytes + launch.dynamic_shared_bytes;
    operation.shape.resident_blocks =
        kernel.task.blocks_per_multiprocessor * machine().device.multiprocessors;
    operation.accesses = kernel.accesses.take();
    record(operation);
    kernel.page_faults.device = static_cast<trace::DeviceId>(work.device);
    kernel.page_faults.call = work.call;
    if (kernel.page_faults.bytes > 0) record(kernel.page_faults);
  }
  finish(kernel.work);
}

}  // namespace streams::sim
