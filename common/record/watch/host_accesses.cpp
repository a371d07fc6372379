/// @file
/// A fault opens its page and sets the processor's trap flag. The trap after that one instruction
/// closes the page again.
#include "host_accesses.hpp"

#include <dlfcn.h>
#include <ucontext.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "call_stacks.hpp"
#include "host_functions.hpp"
#include "host_memory.hpp"
#include "pages.hpp"
#include "python_stacks.hpp"
#include "pytorch.hpp"
#include "signals.hpp"

namespace streams::record::watch {
namespace {

using trace::Access;
using trace::AccessMode;

constexpr greg_t trap_flag = 0x100;
constexpr greg_t write_fault_bit = 2;

/// A read that may turn out to be the first of a polling loop.
struct Look {
  Handle address = 0;
  Handle code = 0;
  std::uint32_t function = 0;
  std::uint64_t round = 0;  ///< See guard_round().
  std::uint32_t value = 0;
};

struct ThreadState {
  int depth_in_cuda = 0;
  std::array<Handle, 8> opened_for_cuda{};
  /// The pages that are open for the instruction under way, which may touch several.
  std::array<Handle, 32> stepping{};
  std::size_t steps = 0;
  /// The last access, until the thread calls CUDA: one that goes on from it is added to its entry.
  Access* run = nullptr;
  Handle code = 0;
  std::uint32_t function = 0;
  std::array<Look, 8> looks{};  ///< The latest first.
  Look* repeated = nullptr;     ///< By the instruction under way.
};

thread_local ThreadState this_thread;

struct Callers {
  Handle first = 0;  ///< Frames are left out until this one, if it is given.
  std::vector<support::StackSlot> slots;
};

bool is_in_driver(Handle code) {
  Dl_info library{};
  return dladdr(reinterpret_cast<void*>(code), &library) != 0 &&
         std::strstr(library.dli_fname, "libcuda.so") != nullptr;
}

/// A site's frames are return addresses, so the faulting instruction is named by a byte within it.
Callers callers_from(Handle code) {
  constexpr std::size_t most = 16;
  Callers found{code};
  const auto visit = [](_Unwind_Context* frame, void* data) {
    auto& callers = *static_cast<Callers*>(data);
    const Handle address = _Unwind_GetIP(frame);
    if (address == 0 || (callers.slots.empty() && callers.first != 0 && address != callers.first))
      return _URC_NO_REASON;
    callers.slots.push_back({nullptr, address == callers.first ? address + 1 : address});
    return callers.slots.size() < most ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(visit, &found);
  return found;
}

/// The driver runs a graph's host functions on a thread of its own, and the recorder cannot tell
/// which it is running. Such a thread never calls CUDA, so one look at its stack settles it.
bool is_drivers_thread(const Callers& callers) {
  static thread_local const bool found =
      std::any_of(callers.slots.begin(), callers.slots.end(),
                  [](const support::StackSlot& slot) { return is_in_driver(slot.address); });
  return found;
}

/// @return where the journal holds the access, or null.
Access* write_sight(Sight sight, const Access& access, Handle code) {
  if (!journal_is_open()) return nullptr;
  note_touched(access.address);
  const Callers callers = callers_from(code);
  const std::uint32_t function = running_host_function();
  if (function == 0 && is_drivers_thread(callers)) {
    note_limit("not checked: what the host functions inside a graph read and write");
    return nullptr;
  }
  static thread_local auto* const python = new PythonStacks;
  StackId stack = python->current(running_operator().name);
  if (stack == StackId{}) stack = name_stack(callers.slots);
  SightEntry* const entry =
      append(SightEntry{sight, function, this_thread_id(), stack, now()}, bytes_of(&access, 1));
  return entry == nullptr ? nullptr : reinterpret_cast<Access*>(entry + 1);
}

/// The bytes that the instruction at `code` moves, if it is one of the vector moves that copying
/// and filling are made of; otherwise 1.
std::uint64_t width_of(const std::uint8_t* code) {
  std::uint64_t width = 16;
  unsigned prefix = 0;  // As VEX numbers them: none, 66, F3, F2.
  if (code[0] == 0xc5) {
    width <<= code[1] >> 2U & 1U;
    prefix = code[1] & 3U;
    code += 2;
  } else if (code[0] == 0xc4 && (code[1] & 0x1fU) == 1) {
    width <<= code[2] >> 2U & 1U;
    prefix = code[2] & 3U;
    code += 3;
  } else if (code[0] == 0x62 && (code[1] & 7U) == 1 && (code[3] & 7U) == 0) {  // With no mask.
    width <<= code[3] >> 5U & 3U;
    prefix = code[2] & 3U;
    code += 4;
  } else {
    if (code[0] == 0x66 || code[0] == 0xf3) prefix = *code++ == 0x66 ? 1 : 2;
    if ((code[0] & 0xf0U) == 0x40) ++code;
    if (*code++ != 0x0f) return 1;
  }
  const bool moves_floats = *code == 0x10 || *code == 0x11 || *code == 0x28 || *code == 0x29;
  const bool moves_integers = *code == 0x6f || *code == 0x7f || *code == 0xe7;
  return (moves_floats && prefix < 2) || (moves_integers && prefix > 0) ? width : 1;
}

/// Adds an access to the thread's run if it is the next of an even series.
bool continues_run(const Access& access, Handle code) {
  Access* const run = this_thread.run;
  if (run == nullptr || running_host_function() != this_thread.function ||
      code != this_thread.code || access.mode != run->mode || access.bytes != run->bytes ||
      access.address < run->address) {
    return false;
  }
  if (access.address == run->address) return true;
  const std::uint64_t stride = run->count > 1 ? run->stride : access.address - run->address;
  if (access.address != run->address + (run->count * stride)) return false;
  run->stride = stride;
  ++run->count;
  return true;
}

std::uint32_t word_at(Handle address) {
  return *reinterpret_cast<const volatile std::uint32_t*>(address / 4 * 4);
}

void note_step(Handle address, Handle code, bool writes) {
  // An access that began in the page before is known only from this one on.
  const std::uint64_t width = address % page_bytes == 0 && this_thread.steps > 1
                                  ? 1
                                  : width_of(reinterpret_cast<const std::uint8_t*>(code));
  const Access access{address, width, writes ? AccessMode::Write : AccessMode::Read};
  if (!continues_run(access, code)) this_thread.run = write_sight(Sight::Host, access, code);
  this_thread.code = code;
  this_thread.function = running_host_function();
  auto& looks = this_thread.looks;
  for (Look& look : looks) {
    if (look.address == address) look = {};
  }
  if (writes) return;
  std::copy_backward(looks.begin(), looks.end() - 1, looks.end());
  looks.front() = {address, code, this_thread.function, guard_round(), word_at(address)};
}

/// The earlier read that this one repeats, with no work issued or awaited since. The compiler may
/// have made the first round of a loop from other instructions.
Look* earlier_look(Handle address, Handle code) {
  for (Look& look : this_thread.looks) {
    if (look.address == address && (look.code == code || &look == this_thread.looks.data()) &&
        look.round == guard_round() && look.function == running_host_function()) {
      return &look;
    }
  }
  return nullptr;
}

/// The driver copies small buffers itself. Its last few pages stay open until its call returns.
void keep_open_for_cuda(Handle address) {
  auto& pages = this_thread.opened_for_cuda;
  if (pages.back() != 0) close_pages({pages.back(), pages.back() + 1});
  std::copy_backward(pages.begin(), pages.end() - 1, pages.end());
  pages.front() = address;
}

bool on_fault(const siginfo_t& signal, ucontext_t& context) {
  if (signal.si_code != SEGV_ACCERR && signal.si_code != SEGV_PKUERR) return false;
  ThreadState& thread = this_thread;
  greg_t* const registers = context.uc_mcontext.gregs;
  const Handle address = handle_of(signal.si_addr);
  const auto code = static_cast<Handle>(registers[REG_RIP]);
  const bool writes = (registers[REG_ERR] & write_fault_bit) != 0;
  const bool is_cudas = thread.depth_in_cuda > 0;
  Look* const look = writes ? nullptr : earlier_look(address, code);
  const FaultIs kind = take_fault(address, look != nullptr || is_cudas);
  if (kind == FaultIs::Foreign || kind == FaultIs::Outdated) return kind == FaultIs::Outdated;
  if (kind == FaultIs::LastSeen) {
    const Access page{address / page_bytes * page_bytes, page_bytes,
                      writes ? AccessMode::Unknown : AccessMode::Read, trace::Certainty::Possible};
    write_sight(Sight::Host, page, code);
    return true;
  }
  if (is_cudas) {
    keep_open_for_cuda(address);
    return true;
  }
  if (thread.steps < thread.stepping.size()) thread.stepping[thread.steps++] = address;
  registers[REG_EFL] |= trap_flag;
  thread.repeated = look;
  if (look == nullptr) note_step(address, code, writes);
  return true;
}

bool on_trap(const siginfo_t& signal, ucontext_t& context) {
  ThreadState& thread = this_thread;
  greg_t& flags = context.uc_mcontext.gregs[REG_EFL];
  if (signal.si_code != TRAP_TRACE || (flags & trap_flag) == 0) return false;
  flags &= ~trap_flag;
  if (Look* const look = std::exchange(thread.repeated, nullptr)) {
    const std::uint32_t value = word_at(look->address);
    if (std::exchange(look->value, value) != value) write_sight(Sight::Flag, {look->address, 1}, 0);
  }
  for (; thread.steps > 0; --thread.steps) {
    const Handle address = thread.stepping[thread.steps - 1];
    close_pages({address, address + 1});
  }
  return true;
}

}  // namespace

void catch_host_accesses() {
  static std::once_flag once;
  std::call_once(once, [] {
    filter_signal(SIGTRAP, on_trap);
    filter_signal(SIGSEGV, on_fault);
  });
}

bool enter_cuda() {
  this_thread.run = nullptr;
  return this_thread.depth_in_cuda++ == 0;
}

void leave_cuda() {
  // Watching starts inside the program's first call, so one exit comes without an entry.
  if (this_thread.depth_in_cuda > 0) --this_thread.depth_in_cuda;
  if (this_thread.depth_in_cuda > 0) return;
  for (Handle& address : this_thread.opened_for_cuda) {
    if (address != 0) close_pages({address, address + 1});
    address = 0;
  }
}

void note_host_access(Stretch bytes, bool writes) {
  if (this_thread.depth_in_cuda > 0 || bytes.begin == bytes.end) return;
  write_sight(Sight::Host,
              {bytes.begin, bytes.end - bytes.begin, writes ? AccessMode::Write : AccessMode::Read},
              0);
}

}  // namespace streams::record::watch
