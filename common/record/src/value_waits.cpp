/// @file
/// Pairs waits for values with writes of them.
#include "value_waits.hpp"

#include <algorithm>

#include "gaps.hpp"

namespace streams::record {
namespace {

bool satisfies(std::uint64_t value, const CallEntry& wait) {
  // As in cuda.h, which this side of the recorder builds without.
  enum Test : std::uint8_t { AtLeast, Equal, And, Nor };
  constexpr std::uint32_t test_bits = 3;
  const std::uint64_t sign = std::uint64_t{1} << ((8 * wait.bytes) - 1);
  const std::uint64_t all = sign | (sign - 1);
  switch (wait.flags & test_bits) {
    case AtLeast:
      return ((value - wait.value) & sign) == 0;
    case Equal:
      return value == wait.value;
    case And:
      return (value & wait.value) != 0;
    default:
      return (~(value | wait.value) & all) != 0;
  }
}

}  // namespace

void ValueWaits::write(const CallEntry& entry, trace::Call& call) {
  const auto event = static_cast<trace::EventId>(trace_.events.size());
  trace_.events.push_back({event, false});
  writes_[entry.object].push_back({entry.value, event});
  call.kind = trace::CallKind::EventRecord;
  call.event = event;
}

/// Of the latest writes that would all do, only the first is sure to be waited for. A stream that
/// comes to the same write again is waiting for a flag that something else has reset.
void ValueWaits::wait(const CallEntry& entry, trace::Call& call) {
  const std::vector<Write>& writes = writes_[entry.object];
  const auto first =
      std::find_if(writes.rbegin(), writes.rend(), [&](const Write& each) {
        return !satisfies(each.value, entry) || awaited_.count({*call.stream, each.event}) > 0;
      }).base();
  if (first == writes.end()) {
    return add_gap(trace_, trace::GapKind::UnmodelledOrdering,
                   call.name.str() + " waits for a kernel, a copy, the host or a later write");
  }
  awaited_.emplace(*call.stream, first->event);
  call.kind = trace::CallKind::StreamWait;
  call.event = first->event;
}

}  // namespace streams::record
