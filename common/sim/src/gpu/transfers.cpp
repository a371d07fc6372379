/// @file
/// Moves the bytes of a transfer while its time passes.
#include "gpu/transfers.hpp"

#include <algorithm>
#include <cstring>

#include "memory/managed.hpp"
#include "memory/written.hpp"
#include "tracing/ticks.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

/// Calls `action(row, column, bytes)` for the pieces of rows between two byte positions.
template <typename Action>
void for_each_piece(const Region& region, std::size_t begin, std::size_t end, Action action) {
  while (begin < end) {
    const std::size_t column = begin % region.width;
    const std::size_t bytes = std::min(region.width - column, end - begin);
    action(begin / region.width, column, bytes);
    begin += bytes;
  }
}

std::uintptr_t number_of(const std::byte* address) {
  return reinterpret_cast<std::uintptr_t>(address);
}

/// Whether a graph's copy uses a variable that is gone. Its bytes are left alone.
bool uses_gone_variable(const Task& task) {
  const auto* const copy = std::get_if<CopyTask>(&task);
  return copy != nullptr && copy->frame && copy->frame->is_gone();
}

void fill_bytes(const FillTask& fill, std::byte* to, std::size_t bytes) {
  if (fill.element_bytes == 1) {
    std::memset(to, fill.value, bytes);
    return;
  }
  std::memcpy(to, &fill.value, fill.element_bytes);
  for (std::size_t done = fill.element_bytes; done < bytes; done *= 2) {
    std::memcpy(to + done, to, std::min(done, bytes - done));
  }
}

void move_bytes(const Task& task, std::size_t begin, std::size_t end) {
  if (const auto* copy = std::get_if<CopyTask>(&task)) {
    const Region& to = copy->to;
    const Region from =
        copy->staged ? Region{copy->staged->data(), to.width, to.height, to.width} : copy->from;
    if (copy->transfer.to == trace::MemoryKind::Pageable && uses_gone_variable(task)) return;
    for_each_piece(to, begin, end, [&](std::size_t row, std::size_t column, std::size_t bytes) {
      std::memmove(to.row(row) + column, from.row(row) + column, bytes);
      copy_written(number_of(to.row(row) + column), {number_of(from.row(row) + column), bytes});
    });
  } else if (const auto* fill = std::get_if<FillTask>(&task)) {
    for_each_piece(fill->to, begin, end,
                   [&](std::size_t row, std::size_t column, std::size_t bytes) {
                     fill_bytes(*fill, fill->to.row(row) + column, bytes);
                     mark_written({number_of(fill->to.row(row) + column), bytes});
                   });
  }
}

/// Half of a transfer moves as it starts and half as it ends, so that whatever races with it
/// meets old and new bytes, as on a GPU. One of a page or two moves as it ends.
std::size_t early_bytes(std::size_t bytes) {
  constexpr std::size_t page = 4096;
  return bytes / 2 / page * page;
}

/// The ticks at which a transfer's two parts moved.
struct Moves {
  trace::Tick early = 0;
  trace::Tick late = 0;
};

void add_accesses(const Region& region, trace::AccessMode mode, Moves moves,
                  std::vector<trace::Access>& accesses) {
  const Run run = region.run();
  trace::Access access{run.begin, run.bytes, mode};
  access.count = run.count;
  access.stride = run.step;
  access.tick = moves.late;
  if (const std::size_t early = early_bytes(run.bytes);
      moves.early != moves.late && run.count == 1 && early > 0) {
    accesses.push_back({run.begin, early, mode});
    accesses.back().tick = moves.early;
    access.address += early;
    access.bytes -= early;
  }
  accesses.push_back(access);
}

void record_unwritten_download(const Work& work, const CopyTask& copy) {
  const Run source = copy.from.run();
  if (arena_of(source.begin) != Arena::Device ||
      arena_of(number_of(copy.to.address)) == Arena::Device)
    return;
  for (std::size_t row = 0; row < source.count; ++row) {
    if (const auto first = first_unwritten({source.begin + (row * source.step), source.bytes})) {
      return record_fault(work, unwritten_read_at(*first));
    }
  }
}

void record_transfer(const Work& work, Moves moves) {
  if (tracer() == nullptr) return;
  trace::Operation operation = operation_of(work, trace::OperationKind::Prefetch);
  operation.engine = model::copy_engine_of(machine(), work.job.route.engine);
  if (const auto* copy = std::get_if<CopyTask>(&work.task)) {
    operation.kind = trace::OperationKind::Copy;
    operation.transfer = copy->transfer;
    const bool is_gone = uses_gone_variable(work.task);
    if (is_gone) {
      record_fault(work, {trace::FaultKind::OutOfScope,
                          "uses a local variable of a function that has returned by then"});
    }
    if (!is_gone || copy->transfer.from != trace::MemoryKind::Pageable) {
      add_accesses(copy->from, trace::AccessMode::Read, moves, operation.accesses);
    }
    if (!is_gone || copy->transfer.to != trace::MemoryKind::Pageable) {
      add_accesses(copy->to, trace::AccessMode::Write, moves, operation.accesses);
    }
    if (memory().find(number_of(copy->from.address)) != nullptr)
      record_unwritten_download(work, *copy);
  } else if (const auto* fill = std::get_if<FillTask>(&work.task)) {
    operation.kind = trace::OperationKind::Memset;
    operation.transfer = fill->transfer;
    add_accesses(fill->to, trace::AccessMode::Write, moves, operation.accesses);
  } else {
    operation.transfer =
        prefetch_transfer(work.job.amount, std::get<PrefetchTask>(work.task).destination);
  }
  record(operation);
}

}  // namespace

void begin_transfer(Work& work) {
  move_bytes(work.task, 0, early_bytes(work.job.amount));
  work.early_tick = run_order.current(&work);
}

void end_transfer(Work& work) {
  move_bytes(work.task, early_bytes(work.job.amount), work.job.amount);
  record_transfer(work, {work.early_tick, run_order.current(&work)});
}

void stage_source(CopyTask& copy) {
  const Region& from = copy.from;
  copy.staged = std::make_shared<std::vector<std::byte>>(from.bytes());
  for (std::size_t row = 0; row < from.height; ++row) {
    std::memcpy(copy.staged->data() + row * from.width, from.row(row), from.width);
  }
}

}  // namespace streams::sim
