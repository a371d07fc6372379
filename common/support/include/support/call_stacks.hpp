/// @file
/// Where a call came from, at a small fraction of the cost of unwinding the stack.
/// It is all in this header, since the recorder links no library of ours.
#pragma once

#include <unwind.h>

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace streams::support {

/// A return address, and the word of the stack that holds it.
struct StackSlot {
  const std::uintptr_t* location;  ///< On the stack.
  std::uintptr_t address;          ///< In the code.

  /// Whether the word still holds the address. It belongs to another function's frame, which
  /// AddressSanitizer would take for an overflow.
  [[nodiscard, gnu::no_sanitize_address]] bool is_unchanged() const { return *location == address; }
};

/// The calling thread's return addresses above `bottom`, innermost first, and at most `most`.
inline std::vector<StackSlot> walk_stack(const void* bottom, std::size_t most) {
  struct Walk {
    std::vector<StackSlot> slots;
    const std::uintptr_t* callee_bottom;  // The low end of the frame that was visited last.
    std::size_t most;
  } whole{{}, static_cast<const std::uintptr_t*>(bottom), most};
  // A frame's return address lies just below its caller's part of the stack on x86-64, and
  // somewhere within the frame on Arm: search downwards.
  const auto visit_frame = [](_Unwind_Context* context, void* data) {
    auto& walk = *static_cast<Walk*>(data);
    const auto* const top = reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(context));
    if (top <= walk.callee_bottom) return _URC_NO_REASON;
    StackSlot slot{top - 1, _Unwind_GetIP(context)};
    while (slot.location > walk.callee_bottom && !slot.is_unchanged()) --slot.location;
    if (slot.address == 0 || !slot.is_unchanged()) return _URC_END_OF_STACK;
    walk.slots.push_back(slot);
    walk.callee_bottom = top;
    return walk.slots.size() < walk.most ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(visit_frame, &whole);
  return std::move(whole.slots);
}

/// The call stacks that one thread has been seen in.
///
/// Unwinding takes several microseconds, more than a launch. It is done once for each place, and
/// notes where on the stack every return address lay. A later call at the same depth whose stack
/// holds the same addresses in the same slots came the same way.
/// @tparam DeepestFrame is by default enough to get out of CUPTI, the driver, the runtime and a
/// library such as cuBLAS.
template <typename Id, std::size_t DeepestFrame = 24>
class CallStacks {
 public:
  /// The id of the calling thread's stack; `name(slots)` gives one to a stack that seems new.
  /// @param hint tells callers apart, to keep the lists of candidates short.
  template <typename Name>
  [[nodiscard, gnu::noinline]] Id current(std::uintptr_t hint, Name name) {
    constexpr std::size_t most_candidates = 256;
    constexpr unsigned address_bits = 48;
    const void* const bottom = __builtin_frame_address(0);
    std::vector<Known>& candidates =
        known_[reinterpret_cast<std::uintptr_t>(bottom) ^ (hint << address_bits)];
    for (auto candidate = candidates.rbegin(); candidate != candidates.rend(); ++candidate) {
      bool same = true;
      for (const StackSlot& slot : candidate->slots) same = same && slot.is_unchanged();
      if (same) return candidate->id;
    }
    std::vector<StackSlot> slots = walk_stack(bottom, DeepestFrame);
    const Id id = name(slots);
    if (candidates.size() == most_candidates) candidates.erase(candidates.begin());
    candidates.push_back({std::move(slots), id});
    return id;
  }

 private:
  struct Known {
    std::vector<StackSlot> slots;
    Id id;
  };

  std::unordered_map<std::uintptr_t, std::vector<Known>> known_;
};

}  // namespace streams::support
