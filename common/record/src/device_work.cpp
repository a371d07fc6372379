/// @file
/// Turns activity records into operations.
#include "device_work.hpp"

#include <algorithm>

#include "gaps.hpp"
#include "support/quantities.hpp"

namespace streams::record {
namespace {

bool is_timed(const ActivityEntry& record) {
  return record.start != 0 && record.end >= record.start;
}

/// The device's clock is fitted to the host's to within microseconds, which can put work before
/// the call that issued it.
trace::Interval no_earlier_than(const trace::Call& call, Timestamp start, Timestamp end) {
  return {std::max(time_of(start), call.time.start), std::max(time_of(end), call.time.start)};
}

/// The scarcest of warps, block slots, registers and shared memory decides.
std::uint32_t resident_blocks(const trace::KernelShape& shape, const DeviceEntry& device) {
  constexpr std::uint64_t warp_size = 32;
  constexpr std::uint64_t register_unit = 256;
  const auto units = [](std::uint64_t amount, std::uint64_t unit) {
    return (amount + unit - 1) / unit;
  };
  const std::uint64_t warps = units(shape.block.volume(), warp_size);
  const std::uint64_t registers =
      warps * units(shape.registers * warp_size, register_unit) * register_unit;
  std::uint64_t blocks = device.blocks;
  if (warps > 0) blocks = std::min(blocks, device.warps / warps);
  if (registers > 0) blocks = std::min(blocks, device.registers / registers);
  if (shape.shared_bytes > 0) {
    blocks = std::min<std::uint64_t>(blocks, device.shared_bytes / shape.shared_bytes);
  }
  return static_cast<std::uint32_t>(blocks * device.multiprocessors);
}

/// The driver copies between host buffers itself, and CUPTI has no record of that.
bool needs_the_device(const trace::Transfer& transfer) {
  return transfer.from == trace::MemoryKind::Device || transfer.to == trace::MemoryKind::Device;
}

}  // namespace

DeviceWork::DeviceWork(const Journal& journal, trace::Trace& trace, MemoryMap& memory)
    : journal_(journal), trace_(trace), memory_(memory) {
  for (const ActivityEntry& record : journal.activities) {
    unclaimed_[record.correlation].push_back(&record);
  }
  for (const HostFunctionRunEntry& run : journal.host_function_runs) {
    host_function_runs_[run.correlation] = &run;
  }
}

Activities DeviceWork::claim(const CallEntry& call) {
  if (call.correlation == 0) return {};
  auto records = unclaimed_.extract(call.correlation);
  if (!records && call.runtime_correlation != 0)
    records = unclaimed_.extract(call.runtime_correlation);
  return records ? std::move(records.mapped()) : Activities();
}

Activities DeviceWork::claim_of_graph(std::uint64_t number) {
  Activities& all = unclaimed_[0];
  const auto first = std::partition(all.begin(), all.end(), [&](const ActivityEntry* each) {
    return each->node / most_graph_nodes != number;
  });
  Activities records(first, all.end());
  all.erase(first, all.end());
  std::sort(records.begin(), records.end(),
            [](const ActivityEntry* a, const ActivityEntry* b) { return a->start < b->start; });
  return records;
}

void DeviceWork::add(const trace::Call& call, trace::OperationKind kind,
                     const Activities& records) {
  // One large or pitched copy may run in several pieces.
  std::optional<ActivityEntry> whole;
  for (const ActivityEntry* const piece : records) {
    if (piece->kind != kind) continue;
    if (!whole || !is_timed(*piece)) whole = *piece;
    if (!is_timed(*whole)) break;
    whole->start = std::min(whole->start, piece->start);
    whole->end = std::max(whole->end, piece->end);
  }
  if (whole) {
    whole->transfer.bytes = call.transfer.bytes;
    add(call, *whole, std::nullopt);
  } else if (kind == trace::OperationKind::Kernel || needs_the_device(call.transfer)) {
    ++untimed_;
  }
}

void DeviceWork::add(const trace::Call& call, const ActivityEntry& record,
                     std::optional<std::uint32_t> node) {
  if (!is_timed(record)) {
    ++untimed_;
    return;
  }
  trace::Operation operation;
  operation.kind = record.kind;
  operation.time = no_earlier_than(call, record.start, record.end);
  operation.call = call.id;
  operation.node = node;
  operation.channel = record.channel;
  operation.transfer = record.transfer;
  if (record.kind == trace::OperationKind::Kernel) {
    const auto [name, is_new] = kernel_names_.try_emplace(record.name);
    if (is_new) name->second = memory_.signature(record.name).name;
    operation.name = name->second;
    operation.shape = record.shape;
    for (const DeviceEntry& device : journal_.devices) {
      if (device.id == record.device)
        operation.shape.resident_blocks = resident_blocks(record.shape, device);
    }
  }
  trace_.operations.push_back(std::move(operation));
}

void DeviceWork::add_host_function(const trace::Call& call, const CallEntry& entry) {
  const auto run = host_function_runs_.find(entry.correlation);
  if (run == host_function_runs_.end()) {
    ++untimed_;
    return;
  }
  trace::Operation& operation = trace_.operations.emplace_back();
  operation.kind = trace::OperationKind::HostFunction;
  operation.time = no_earlier_than(call, run->second->start, run->second->end);
  operation.call = call.id;
}

void DeviceWork::finish() {
  if (untimed_ > 0) {
    add_gap(trace_, trace::GapKind::DroppedRecords,
            "no times for " + support::count_text(untimed_, "operation") +
                ": unfinished when the process ended, or lost to CUPTI or to another profiler");
  }
  std::size_t orphans = 0;
  for (const auto& [correlation, records] : unclaimed_) orphans += records.size();
  if (orphans > 0) {
    add_gap(trace_, trace::GapKind::UnmodelledOrdering,
            support::count_text(orphans, "operation") +
                " came from calls that the recorder did not see");
  }
}

}  // namespace streams::record
