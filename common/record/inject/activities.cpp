/// @file
/// Supplies CUPTI with buffers, and copies what it needs of each record into the journal.
#include "activities.hpp"

#include <array>
#include <cstdlib>
#include <exception>
#include <mutex>

#include "activity_buffers.hpp"
#include "driver.hpp"
#include "journal_writer.hpp"

namespace streams::record {
namespace {

using trace::MemoryKind;
using trace::OperationKind;
using trace::OverheadKind;

MemoryKind memory_kind(unsigned cupti_kind) {
  switch (cupti_kind) {
    case CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE:
      return MemoryKind::Pageable;
    case CUPTI_ACTIVITY_MEMORY_KIND_PINNED:
      return MemoryKind::Pinned;
    case CUPTI_ACTIVITY_MEMORY_KIND_DEVICE:
    case CUPTI_ACTIVITY_MEMORY_KIND_DEVICE_STATIC:
    case CUPTI_ACTIVITY_MEMORY_KIND_ARRAY:
      return MemoryKind::Device;
    case CUPTI_ACTIVITY_MEMORY_KIND_MANAGED:
    case CUPTI_ACTIVITY_MEMORY_KIND_MANAGED_STATIC:
      return MemoryKind::Managed;
    default:
      return MemoryKind::Unknown;
  }
}

template <typename Record>
ActivityEntry work_entry(const Record& record, OperationKind kind) {
  ActivityEntry entry;
  entry.kind = kind;
  entry.start = record.start;
  entry.end = record.end;
  entry.node = record.graphNodeId;
  entry.correlation = record.correlationId;
  entry.device = record.deviceId;
  entry.channel = record.channelID;
  return entry;
}

void keep_kernel(const KernelRecord& record) {
  const auto count = [](std::int32_t value) { return static_cast<std::uint32_t>(value); };
  ActivityEntry entry = work_entry(record, OperationKind::Kernel);
  entry.name = record.name == nullptr ? NameId{} : intern(record.name);
  entry.shape.grid = {count(record.gridX), count(record.gridY), count(record.gridZ)};
  entry.shape.block = {count(record.blockX), count(record.blockY), count(record.blockZ)};
  entry.shape.shared_bytes = count(record.staticSharedMemory + record.dynamicSharedMemory);
  entry.shape.registers = record.registersPerThread;
  append(entry);
}

template <typename Record>
void keep_copy(const Record& record) {
  ActivityEntry entry = work_entry(record, OperationKind::Copy);
  entry.transfer = {record.bytes, memory_kind(record.srcKind), memory_kind(record.dstKind)};
  append(entry);
}

void keep_memset(const MemsetRecord& record) {
  ActivityEntry entry = work_entry(record, OperationKind::Memset);
  entry.transfer = {record.bytes, MemoryKind::Unknown, memory_kind(record.memoryKind)};
  append(entry);
}

void keep_overhead(const OverheadRecord& record) {
  OverheadEntry entry{record.start, record.end, 0, record.correlationId, OverheadKind::Recorder};
  if (record.objectKind == CUPTI_ACTIVITY_OBJECT_THREAD) entry.thread = record.objectId.pt.threadId;
  switch (record.overheadKind) {
    case CUPTI_ACTIVITY_OVERHEAD_DRIVER_COMPILER:
    case CUPTI_ACTIVITY_OVERHEAD_RUNTIME_TRIGGERED_MODULE_LOADING:
    case CUPTI_ACTIVITY_OVERHEAD_LAZY_FUNCTION_LOADING:
      entry.kind = OverheadKind::ModuleLoad;
      break;
    case CUPTI_ACTIVITY_OVERHEAD_COMMAND_BUFFER_FULL:
      entry.kind = OverheadKind::QueueFull;
      std::free(record.overheadData);  // CUPTI leaves this to its client.
      break;
    default:
      break;
  }
  append(entry);
}

void keep_migration(const MigrationRecord& record) {
  const bool to_device =
      record.counterKind == CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD;
  append(MigrationEntry{record.start, record.end, record.address, record.value,
                        to_device ? record.dstId : record.srcId, to_device,
                        record.flags == CUPTI_ACTIVITY_UNIFIED_MEMORY_MIGRATION_CAUSE_USER});
}

void keep_device(const DeviceRecord& record) {
  if (record.isCudaVisible == 0) return;
  append(DeviceEntry{record.id, record.numMultiprocessors, record.numMemcpyEngines,
                     record.maxWarpsPerMultiprocessor, record.maxBlocksPerMultiprocessor,
                     record.maxRegistersPerMultiprocessor, record.maxSharedMemoryPerMultiprocessor},
         record.name == nullptr ? "" : record.name);
}

void keep(const CUpti_Activity& record) {
  switch (record.kind) {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
      keep_kernel(reinterpret_cast<const KernelRecord&>(record));
      break;
    case CUPTI_ACTIVITY_KIND_MEMCPY:
      keep_copy(reinterpret_cast<const CopyRecord&>(record));
      break;
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
      keep_copy(reinterpret_cast<const PeerCopyRecord&>(record));
      break;
    case CUPTI_ACTIVITY_KIND_MEMSET:
      keep_memset(reinterpret_cast<const MemsetRecord&>(record));
      break;
    case CUPTI_ACTIVITY_KIND_OVERHEAD:
      keep_overhead(reinterpret_cast<const OverheadRecord&>(record));
      break;
    case CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER:
      keep_migration(reinterpret_cast<const MigrationRecord&>(record));
      break;
    case CUPTI_ACTIVITY_KIND_DEVICE:
      keep_device(reinterpret_cast<const DeviceRecord&>(record));
      break;
    default:
      break;
  }
}

void note_dropped_records(CUcontext context, std::uint32_t stream) {
  std::size_t dropped = 0;
  if (cuptiActivityGetNumDroppedRecords(context, stream, &dropped) == CUPTI_SUCCESS &&
      dropped > 0) {
    append(NoticeEntry{Notice::DroppedRecords, dropped});
  }
}

void CUPTIAPI supply_buffer(std::uint8_t** buffer, std::size_t* bytes,
                            std::size_t* most_records) noexcept {
  *buffer = borrow_activity_buffer();
  *bytes = *buffer == nullptr ? 0 : activity_buffer_bytes;
  *most_records = 0;
}

void CUPTIAPI take_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer,
                          std::size_t /*bytes*/, std::size_t used) noexcept {
  CUpti_Activity* record = nullptr;
  CUptiResult result = CUPTI_ERROR_MAX_LIMIT_REACHED;
  while (used > 0 &&
         (result = cuptiActivityGetNextRecord(buffer, used, &record)) == CUPTI_SUCCESS) {
    try {
      keep(*record);
    } catch (const std::exception&) {
      count_lost_entry();
    }
  }
  // Any other end of the buffer is an incomplete record, and whatever followed it.
  if (result != CUPTI_ERROR_MAX_LIMIT_REACHED) append(NoticeEntry{Notice::DroppedRecords, 1});
  note_dropped_records(context, stream);
  return_activity_buffer(buffer);
}

/// If CUPTI refuses, it only clears each buffer a second time.
void promise_cleared_buffers() {
  std::uint8_t cleared = 1;
  std::size_t bytes = sizeof cleared;
  cuptiActivitySetAttribute(CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER, &bytes, &cleared);
}

CUptiResult enable_migrations() {
  std::array<CUpti_ActivityUnifiedMemoryCounterConfig, 2> counters{};
  counters[0].kind = CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD;
  counters[1].kind = CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH;
  for (auto& counter : counters) {
    counter.scope = CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_SCOPE_PROCESS_ALL_DEVICES;
    counter.enable = 1;
  }
  const CUptiResult result =
      cuptiActivityConfigureUnifiedMemoryCounter(counters.data(), counters.size());
  return result != CUPTI_SUCCESS ? result
                                 : cuptiActivityEnable(CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER);
}

}  // namespace

CUptiResult enable_activities() {
  stock_activity_buffers();
  promise_cleared_buffers();
  // Both must come before any kind is enabled. Without thread ids, overheads are placed by call.
  cuptiSetThreadIdType(CUPTI_ACTIVITY_THREAD_ID_TYPE_SYSTEM);
  CUptiResult result = cuptiActivityRegisterTimestampCallback(now);
  if (result == CUPTI_SUCCESS) result = cuptiActivityRegisterCallbacks(supply_buffer, take_buffer);
  // CUPTI_ACTIVITY_KIND_KERNEL would run the kernels one at a time.
  for (const CUpti_ActivityKind kind :
       {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
        CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET, CUPTI_ACTIVITY_KIND_OVERHEAD}) {
    if (result == CUPTI_SUCCESS) result = cuptiActivityEnable(kind);
  }
  // Without this one, the trace only lacks the card's name and size.
  if (result == CUPTI_SUCCESS) cuptiActivityEnable(CUPTI_ACTIVITY_KIND_DEVICE);
  return result;
}

void watch_migrations() {
  static std::once_flag once;
  std::call_once(once, [] {
    const CUptiResult result = enable_migrations();
    if (result != CUPTI_SUCCESS) append(NoticeEntry{Notice::NoMigrations}, describe(result));
  });
}

void flush_activities(Flush flush) {
  cuptiActivityFlushAll(flush == Flush::Everything ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0);
  note_dropped_records(nullptr, 0);
}

}  // namespace streams::record
