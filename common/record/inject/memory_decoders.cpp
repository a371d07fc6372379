/// @file
/// Decodes copies, memsets, prefetches and allocations. CUPTI's own records of these have no
/// addresses.
#include <type_traits>

#include "activities.hpp"
#include "decoders.hpp"
#include "driver.hpp"
#include "operands.hpp"

namespace streams::record {
namespace {

using trace::MemoryKind;

template <typename Parameters, typename = void>
constexpr bool takes_stream = false;
template <typename Parameters>
constexpr bool takes_stream<Parameters, std::void_t<decltype(Parameters::hStream)>> = true;

/// A call without `Async` has no stream parameter, and works in the default stream.
template <typename Parameters>
void place([[maybe_unused]] const Parameters& p, DecodedCall& call) {
  if constexpr (takes_stream<Parameters>) {
    call.entry.stream = handle_of(p.hStream);
  } else {
    call.entry.synchronous = true;
  }
}

template <typename Parameters>
void flat_copy(const Parameters& p, DecodedCall& call, Space from_space, Handle from,
               Space to_space, Handle to) {
  place(p, call);
  add_operand(call.tail, {from, p.ByteCount, from_space, false});
  add_operand(call.tail, {to, p.ByteCount, to_space, true});
}

template <typename P>
void any_copy(const P& p, DecodedCall& call) {
  flat_copy(p, call, Space::Unknown, p.src, Space::Unknown, p.dst);
}

template <typename P>
void upload(const P& p, DecodedCall& call) {
  flat_copy(p, call, Space::Host, handle_of(p.srcHost), Space::Device, p.dstDevice);
}

template <typename P>
void download(const P& p, DecodedCall& call) {
  flat_copy(p, call, Space::Device, p.srcDevice, Space::Host, handle_of(p.dstHost));
}

template <typename P>
void device_copy(const P& p, DecodedCall& call) {
  flat_copy(p, call, Space::Device, p.srcDevice, Space::Device, p.dstDevice);
}

template <typename P>
void peer_copy(const P& p, DecodedCall& call) {
  device_copy(p, call);
  call.entry.from_device = static_cast<std::int32_t>(device_of(p.srcContext).value_or(0));
  call.entry.to_device = static_cast<std::int32_t>(device_of(p.dstContext).value_or(0));
}

template <typename P>
void upload_to_array(const P& p, DecodedCall& call) {
  flat_copy(p, call, Space::Host, handle_of(p.srcHost), Space::Array, 0);
}

template <typename P>
void download_from_array(const P& p, DecodedCall& call) {
  flat_copy(p, call, Space::Array, 0, Space::Host, handle_of(p.dstHost));
}

template <typename P>
void pitched_copy(const P& p, DecodedCall& call) {
  place(p, call);
  add_pitched_copy(call.tail, *p.pCopy);
}

template <typename P>
void batch_copy(const P& p, DecodedCall& call) {
  constexpr int in_stream_order = 1;  // `CU_MEMCPY_SRC_ACCESS_ORDER_STREAM`, the first attribute.
  place(p, call);
  if (p.numAttrs == 1 && *static_cast<const int*>(p.attrs) == in_stream_order)
    call.entry.source_read = trace::SourceRead::InStream;
  for (std::size_t i = 0; i < p.count; ++i) {
    add_operand(call.tail, {p.srcs[i], p.sizes[i], Space::Unknown, false});
    add_operand(call.tail, {p.dsts[i], p.sizes[i], Space::Unknown, true});
  }
}

template <std::size_t element_bytes, typename P>
void fill(const P& p, DecodedCall& call) {
  place(p, call);
  add_operand(call.tail, {p.dstDevice, p.N * element_bytes, Space::Device, true});
}

template <std::size_t element_bytes, typename P>
void fill_rows(const P& p, DecodedCall& call) {
  place(p, call);
  add_operand(call.tail, {p.dstDevice, p.Width * element_bytes, Space::Device, true,
                          static_cast<std::uint32_t>(p.Height), p.dstPitch});
}

void prefetch(const cuMemPrefetchAsync_params& p, DecodedCall& call) {
  place(p, call);
  call.entry.object = p.devPtr;
  call.entry.bytes = p.count;
  call.entry.to_device = p.dstDevice;
}

void prefetch_to_location(const cuMemPrefetchAsync_v2_params& p, DecodedCall& call) {
  const bool to_device = p.location.type == CU_MEM_LOCATION_TYPE_DEVICE;
  prefetch({p.devPtr, p.count, to_device ? p.location.id : CU_DEVICE_CPU, p.hStream}, call);
}

void allocated(DecodedCall& call, MemoryKind kind, Handle address, std::size_t bytes) {
  call.entry.memory = kind;
  call.entry.object = address;
  call.entry.bytes = bytes;
}

template <MemoryKind kind, typename P>
void allocate(const P& p, DecodedCall& call) {
  if constexpr (takes_stream<P>) place(p, call);
  allocated(call, kind, *p.dptr, p.bytesize);
}

void allocate_rows(const cuMemAllocPitch_v2_params& p, DecodedCall& call) {
  allocated(call, MemoryKind::Device, *p.dptr, *p.pPitch * p.Height);
}

template <typename P>
void allocate_pinned(const P& p, DecodedCall& call) {
  allocated(call, MemoryKind::Pinned, handle_of(*p.pp), p.bytesize);
}

template <typename P>
void pin(const P& p, DecodedCall& call) {
  allocated(call, MemoryKind::Pinned, handle_of(p.p), p.bytesize);
}

template <typename P>
void mapping(const P& p, DecodedCall& call) {
  allocated(call, MemoryKind::Device, p.ptr, p.size);
}

template <typename P>
void release(const P& p, DecodedCall& call) {
  if constexpr (takes_stream<P>) place(p, call);
  call.entry.object = p.dptr;
}

template <typename P>
void release_pinned(const P& p, DecodedCall& call) {
  call.entry.object = handle_of(p.p);
}

DecoderTable copy_decoders() {
  return {
      STREAMS_DECODER(cuMemcpy, Copy, any_copy),
      STREAMS_DECODER(cuMemcpyAsync, Copy, any_copy),
      STREAMS_DECODER(cuMemcpyHtoD_v2, Copy, upload),
      STREAMS_DECODER(cuMemcpyHtoDAsync_v2, Copy, upload),
      STREAMS_DECODER(cuMemcpyDtoH_v2, Copy, download),
      STREAMS_DECODER(cuMemcpyDtoHAsync_v2, Copy, download),
      STREAMS_DECODER(cuMemcpyDtoD_v2, Copy, device_copy),
      STREAMS_DECODER(cuMemcpyDtoDAsync_v2, Copy, device_copy),
      STREAMS_DECODER(cuMemcpyPeer, Copy, peer_copy),
      STREAMS_DECODER(cuMemcpyPeerAsync, Copy, peer_copy),
      STREAMS_DECODER(cuMemcpyHtoA_v2, Copy, upload_to_array),
      STREAMS_DECODER(cuMemcpyHtoAAsync_v2, Copy, upload_to_array),
      STREAMS_DECODER(cuMemcpyAtoH_v2, Copy, download_from_array),
      STREAMS_DECODER(cuMemcpyAtoHAsync_v2, Copy, download_from_array),
      STREAMS_DECODER(cuMemcpy2D_v2, Copy, pitched_copy),
      STREAMS_DECODER(cuMemcpy2DUnaligned_v2, Copy, pitched_copy),
      STREAMS_DECODER(cuMemcpy2DAsync_v2, Copy, pitched_copy),
      STREAMS_DECODER(cuMemcpy3D_v2, Copy, pitched_copy),
      STREAMS_DECODER(cuMemcpy3DAsync_v2, Copy, pitched_copy),
      STREAMS_DECODER(cuMemcpy3DPeer, Copy, pitched_copy),
      STREAMS_DECODER(cuMemcpy3DPeerAsync, Copy, pitched_copy),
      {"cuMemcpyBatchAsync", {Verb::Copy, decode_as<FirstCopyBatchParameters, batch_copy>}},
      {"cuMemcpyBatchAsync_v2", {Verb::Copy, decode_as<CopyBatchParameters, batch_copy>}},
      STREAMS_DECODER(cuMemPrefetchAsync, Prefetch, prefetch),
      STREAMS_DECODER(cuMemPrefetchAsync_v2, Prefetch, prefetch_to_location),
  };
}

DecoderTable memset_decoders() {
  return {
      STREAMS_DECODER(cuMemsetD8_v2, Memset, fill<1>),
      STREAMS_DECODER(cuMemsetD16_v2, Memset, fill<2>),
      STREAMS_DECODER(cuMemsetD32_v2, Memset, fill<4>),
      STREAMS_DECODER(cuMemsetD8Async, Memset, fill<1>),
      STREAMS_DECODER(cuMemsetD16Async, Memset, fill<2>),
      STREAMS_DECODER(cuMemsetD32Async, Memset, fill<4>),
      STREAMS_DECODER(cuMemsetD2D8_v2, Memset, fill_rows<1>),
      STREAMS_DECODER(cuMemsetD2D16_v2, Memset, fill_rows<2>),
      STREAMS_DECODER(cuMemsetD2D32_v2, Memset, fill_rows<4>),
      STREAMS_DECODER(cuMemsetD2D8Async, Memset, fill_rows<1>),
      STREAMS_DECODER(cuMemsetD2D16Async, Memset, fill_rows<2>),
      STREAMS_DECODER(cuMemsetD2D32Async, Memset, fill_rows<4>),
  };
}

DecoderTable allocation_decoders() {
  DecoderTable table{
      STREAMS_DECODER(cuMemAlloc_v2, Allocate, allocate<MemoryKind::Device>),
      STREAMS_DECODER(cuMemAllocManaged, Allocate, allocate<MemoryKind::Managed>),
      STREAMS_DECODER(cuMemAllocPitch_v2, Allocate, allocate_rows),
      STREAMS_DECODER(cuMemAllocHost_v2, Allocate, allocate_pinned),
      STREAMS_DECODER(cuMemHostAlloc, Allocate, allocate_pinned),
      STREAMS_DECODER(cuMemHostRegister, Allocate, pin),
      STREAMS_DECODER(cuMemHostRegister_v2, Allocate, pin),
      STREAMS_DECODER(cuMemMap, Allocate, mapping),
      STREAMS_DECODER(cuMemUnmap, Unmap, mapping),
      STREAMS_DECODER(cuMemAllocAsync, AllocateAsync, allocate<MemoryKind::Device>),
      STREAMS_DECODER(cuMemAllocFromPoolAsync, AllocateAsync, allocate<MemoryKind::Device>),
      STREAMS_DECODER(cuMemFree_v2, Free, release),
      STREAMS_DECODER(cuMemFreeHost, Free, release_pinned),
      STREAMS_DECODER(cuMemHostUnregister, Free, release_pinned),
      STREAMS_DECODER(cuMemFreeAsync, FreeAsync, release),
  };
  table.at("cuMemAllocManaged").prepare = [](const CUpti_CallbackData&) { watch_migrations(); };
  return table;
}

}  // namespace

DecoderTable memory_decoders() {
  DecoderTable table = copy_decoders();
  table.merge(memset_decoders());
  table.merge(allocation_decoders());
  return table;
}

}  // namespace streams::record
