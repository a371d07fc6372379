/// @file
/// Copies and memsets, in all their forms.
#include "api/copies.hpp"

#include "api/capture.hpp"
#include "api/transfer_plan.hpp"
#include "gpu/transfers.hpp"
#include "tracing/loans.hpp"

namespace streams::sim {
namespace {

/// The stream of an `Async` call; nothing for one that uses the default stream.
using MaybeAsync = std::optional<cudaStream_t>;
constexpr MaybeAsync synchronous;

Stream& stream_for(Call& call, MaybeAsync handle) {
  Stream& stream = call.stream(handle.value_or(nullptr));
  call.record.synchronous = !handle;
  if (is_capturing(stream) && !handle) forbid_capture(stream);
  return stream;
}

void copy(Call& call, const Region& to, const Region& from, cudaMemcpyKind kind,
          MaybeAsync handle) {
  Stream& stream = stream_for(call, handle);
  require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  if (to.width == 0 || to.height == 0) return;
  CopyTask task = plan_copy(to, from, kind, stream.device);
  const profile::Duration cost = call_time_of(task.transfer);
  enqueue_copy(call, stream, std::move(task), cost);
  if (const auto mistake = wrong_direction(call.record.transfer, kind)) {
    call.add_fault({trace::FaultKind::WrongDirection, *mistake});
  }
}

void copy_rows(Call& call, const Region& to, const Region& from, cudaMemcpyKind kind,
               MaybeAsync handle) {
  require(to.width <= to.pitch && from.width <= from.pitch, cudaErrorInvalidPitchValue);
  copy(call, to, from, kind, handle);
}

void copy_between_peers(Call& call, const Region& to, int to_device, const Region& from,
                        int from_device, MaybeAsync handle) {
  require_device(to_device);
  require_device(from_device);
  call.record.peers = {static_cast<trace::DeviceId>(from_device),
                       static_cast<trace::DeviceId>(to_device)};
  copy(call, to, from, cudaMemcpyDeviceToDevice, handle);
}

const Block& symbol_block(const void* symbol) {
  const auto address = reinterpret_cast<std::uintptr_t>(symbol);
  const Block* const block = memory().find(address);
  if (block == nullptr || block->origin != Origin::Symbol || block->address != address) {
    throw Failure{cudaErrorInvalidSymbol,
                  "pass a __device__ or __constant__ variable itself, not its address or its name"};
  }
  return *block;
}

Region part_of_symbol(const void* symbol, std::size_t offset, std::size_t bytes) {
  const Block& block = symbol_block(symbol);
  if (offset > block.bytes || bytes > block.bytes - offset) {
    throw Failure{cudaErrorInvalidValue, std::to_string(bytes) + " bytes at offset " +
                                             std::to_string(offset) + " run past the end of " +
                                             describe(block)};
  }
  return region_at(static_cast<const std::byte*>(symbol) + offset, bytes);
}

void copy_to_symbol(Call& call, const Region& symbol, const void* from, cudaMemcpyKind kind,
                    MaybeAsync handle) {
  require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyDeviceToHost,
          cudaErrorInvalidMemcpyDirection);
  copy(call, symbol, region_at(from, symbol.width), kind, handle);
}

void copy_from_symbol(Call& call, void* to, const Region& symbol, cudaMemcpyKind kind,
                      MaybeAsync handle) {
  require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyHostToDevice,
          cudaErrorInvalidMemcpyDirection);
  copy(call, region_at(to, symbol.width), symbol, kind, handle);
}

void fill(Call& call, const Region& to, int value, MaybeAsync handle) {
  Stream& stream = stream_for(call, handle);
  if (to.width == 0 || to.height == 0) return;
  require(to.height == 1 || to.width <= to.pitch);
  const FillTask task = plan_fill(to, value, stream.device);
  call.record.kind = trace::CallKind::Memset;
  call.record.transfer = task.transfer;
  call.enqueue(stream, task, machine().call.copy);
}

}  // namespace

profile::Duration call_time_of(const trace::Transfer& transfer) {
  const bool is_within =
      transfer.from == trace::MemoryKind::Device && transfer.to == trace::MemoryKind::Device;
  return is_within ? machine().call.device_copy : machine().call.copy;
}

void enqueue_copy(Call& call, Stream& stream, CopyTask task, profile::Duration cost) {
  call.record.kind = trace::CallKind::Copy;
  call.record.transfer = task.transfer;
  const Window destination = task.to.run().hull();
  const bool pageable_upload = task.transfer.from == trace::MemoryKind::Pageable &&
                               task.route.engine == model::Engine::Upload;
  const bool stages = call.record.source_read == trace::SourceRead::AtCall
                          ? reads_at_call(call.record)
                          : pageable_upload && task.transfer.bytes <= machine().link.staging.bytes;

  const WorkPtr work = call.enqueue(stream, std::move(task), cost, [&](const WorkPtr& issued) {
    if (!stages) return;
    auto& upload = std::get<CopyTask>(issued->task);
    stage_source(upload);
    static thread_local model::Staging staging;
    call.pay(staging.stage(machine().link, upload.from.run().begin, upload.transfer.bytes));
  });
  if (pageable_upload && !stages) call.wait_for(work);
  if (work && !call.record.synchronous && call.record.transfer.to == trace::MemoryKind::Pageable) {
    watch_download(destination, *call.record.stream);
  }
}

extern "C" {

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return api(__func__, [&](Call& call) {
    copy(call, region_at(to, bytes), region_at(from, bytes), kind, synchronous);
  });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    copy(call, region_at(to, bytes), region_at(from, bytes), kind, stream);
  });
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return api(__func__, [&](Call& call) {
    copy_rows(call, region_at(to, width, height, to_pitch),
              region_at(from, width, height, from_pitch), kind, synchronous);
  });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    copy_rows(call, region_at(to, width, height, to_pitch),
              region_at(from, width, height, from_pitch), kind, stream);
  });
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  return api(__func__, [&](Call& call) {
    copy_between_peers(call, region_at(to, bytes), to_device, region_at(from, bytes), from_device,
                       synchronous);
  });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t bytes, cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    copy_between_peers(call, region_at(to, bytes), to_device, region_at(from, bytes), from_device,
                       stream);
  });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return api(__func__, [&](Call& call) {
    copy_to_symbol(call, part_of_symbol(symbol, offset, bytes), from, kind, synchronous);
  });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return api(__func__, [&](Call& call) {
    copy_from_symbol(call, to, part_of_symbol(symbol, offset, bytes), kind, synchronous);
  });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    copy_to_symbol(call, part_of_symbol(symbol, offset, bytes), from, kind, stream);
  });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    copy_from_symbol(call, to, part_of_symbol(symbol, offset, bytes), kind, stream);
  });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return api(__func__, [&](Call&) {
    output(pointer) = reinterpret_cast<void*>(symbol_block(symbol).address);
  });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return api(__func__, [&](Call&) { output(bytes) = symbol_block(symbol).bytes; });
}

cudaError_t cudaMemset(void* pointer, int value, size_t bytes) {
  return api(__func__,
             [&](Call& call) { fill(call, region_at(pointer, bytes), value, synchronous); });
}

cudaError_t cudaMemsetAsync(void* pointer, int value, size_t bytes, cudaStream_t stream) {
  return api(__func__, [&](Call& call) { fill(call, region_at(pointer, bytes), value, stream); });
}

cudaError_t cudaMemset2D(void* pointer, size_t pitch, int value, size_t width, size_t height) {
  return api(__func__, [&](Call& call) {
    fill(call, region_at(pointer, width, height, pitch), value, synchronous);
  });
}

cudaError_t cudaMemset2DAsync(void* pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    fill(call, region_at(pointer, width, height, pitch), value, stream);
  });
}

}  // extern "C"

}  // namespace streams::sim
