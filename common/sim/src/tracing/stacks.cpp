/// @file
/// Names stacks, and watches frames.
#include "tracing/stacks.hpp"

#include <algorithm>
#include <map>

#include "tracing/threads.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

using Addresses = std::vector<const void*>;

constexpr std::size_t deepest_stack = 40;  // Enough to get out of Thrust.

struct StackTable {
  std::map<Addresses, Stack> ids;
  std::vector<const Addresses*> by_id;
  std::map<trace::ThreadId, support::CallStacks<Stack, deepest_stack>> by_thread;

  Stack add(Addresses addresses) {
    const auto [entry, is_new] = ids.try_emplace(std::move(addresses), Stack(by_id.size()));
    if (is_new) by_id.push_back(&entry->first);
    return entry->second;
  }
};

StackTable& stack_table() {
  static auto* const table = new StackTable;
  return *table;
}

}  // namespace

Stack stack_from(const void* caller) {
  const RuntimeMark mark;
  if (!settings().trace_path || this_thread == nullptr) return stack_of(caller);
  const auto name = [&](const std::vector<support::StackSlot>& slots) {
    Addresses addresses;
    for (const support::StackSlot& slot : slots) {
      const auto* const address = reinterpret_cast<const void*>(slot.address);
      if (address == caller) addresses.clear();
      addresses.push_back(address);
    }
    return stack_table().add(std::move(addresses));
  };
  return stack_table().by_thread[this_thread->id].current(reinterpret_cast<std::uintptr_t>(caller),
                                                          name);
}

Stack stack_of(const void* address) { return stack_table().add({address}); }

const Addresses& addresses_of(Stack stack) { return *stack_table().by_id[trace::index(stack)]; }

std::optional<LentFrame> LentFrame::around(const void* pointer) {
  constexpr std::size_t deepest = 64;
  constexpr std::uintptr_t largest_stack = std::uintptr_t{1} << 26U;
  const void* const bottom = __builtin_frame_address(0);
  LentFrame frame;
  frame.owner_ = this_thread;
  frame.variable_ = reinterpret_cast<std::uintptr_t>(pointer);
  frame.bytes_.begin = reinterpret_cast<std::uintptr_t>(bottom);
  if (tracer() == nullptr || frame.variable_ - frame.bytes_.begin > largest_stack)
    return std::nullopt;
  for (const support::StackSlot& slot : support::walk_stack(bottom, deepest)) {
    const auto location = reinterpret_cast<std::uintptr_t>(slot.location);
    if (location > frame.variable_) {
      note_blind_spot(
          "a host function or a graph is given a local variable; that its function has returned is "
          "checked, but not the end of an inner block or of an inlined function");
      frame.return_slot_ = slot;
      frame.bytes_.bytes = location - frame.bytes_.begin;
      return frame;
    }
    frame.bytes_.begin = location;
  }
  return std::nullopt;
}

bool LentFrame::is_gone() const {
  if (progress().ending_thread != nullptr)
    return false;  // main() need not outlive the work that it leaves.
  return owner_->finished || owner_->stack_bottom > variable_ || !return_slot_.is_unchanged();
}

}  // namespace streams::sim
