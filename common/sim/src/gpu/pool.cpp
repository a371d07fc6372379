/// @file
/// Reuses stream-ordered blocks.
#include "gpu/pool.hpp"

#include <algorithm>

namespace streams::sim {
namespace {

void raise(Pool::Gauge& gauge, std::uint64_t bytes) {
  gauge.current += bytes;
  gauge.high = std::max(gauge.high, gauge.current);
}

}  // namespace

Block* Pool::reuse(std::size_t bytes, trace::StreamId stream) {
  // A block of more than twice the size would hide too many overruns.
  for (auto entry = spares_.lower_bound(bytes); entry != spares_.end() && entry->first / 2 <= bytes;
       ++entry) {
    const Spare& spare = entry->second;
    const bool is_free = is_opportunistic != 0 ? spare.is_idle() : !spare.free;
    if (spare.stream != stream && !is_free) continue;
    Block* const block = spare.block;
    spares_.erase(entry);
    memory().renew(*block, bytes);
    return block;
  }
  return nullptr;
}

Pool::Grant Pool::allocate(std::size_t bytes, int device, trace::StreamId stream) {
  Grant grant{reuse(bytes, stream), true};
  if (grant.block == nullptr) {
    const auto is_too_much = [&] {
      return most_bytes > 0 && bytes > most_bytes - reserved.current;
    };
    if (is_too_much() || bytes > machine().device.memory.bytes - memory().used_on(device)) trim(0);
    if (is_too_much()) return {};
    grant = {memory().allocate(Origin::Pool, bytes, device), false};
    if (grant.block == nullptr) return grant;
    grant.block->users = users;
    raise(reserved, bytes);
  }
  raise(used, bytes);
  return grant;
}

void Pool::take_back(Block& block, trace::StreamId stream, WorkPtr free) {
  block.live = false;
  used.current -= block.bytes;
  spares_.emplace(block.capacity, Spare{&block, stream, std::move(free)});
}

void Pool::note_sync() {
  if (is_opportunistic != 0) return;
  for (auto& [capacity, spare] : spares_) {
    if (spare.is_idle()) spare.free = nullptr;
  }
}

void Pool::trim(std::uint64_t bytes_to_keep) {
  for (auto entry = spares_.begin(); entry != spares_.end() && reserved.current > bytes_to_keep;) {
    if (!entry->second.is_idle()) {
      ++entry;
      continue;
    }
    reserved.current -= entry->first;
    memory().release(*entry->second.block);
    entry = spares_.erase(entry);
  }
}

}  // namespace streams::sim
