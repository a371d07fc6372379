/// @file
/// Unwinds a stack once, and recognises it afterwards.
#include "call_stacks.hpp"

#include <link.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <climits>
#include <map>
#include <mutex>
#include <string>

#include "journal_writer.hpp"

namespace streams::record {
namespace {

/// Enough to get out of CUPTI, the driver, the runtime and a library such as cuBLAS.
constexpr std::size_t deepest_frame = 24;
constexpr std::size_t most_candidates = 256;

struct Walk {
  std::vector<CallStacks::Slot> slots;
  const std::uintptr_t* callee_bottom;  ///< The low end of the frame that was visited last.
};

/// A frame's return address lies just below its caller's part of the stack on x86-64, and
/// somewhere within the frame on Arm: search downwards.
_Unwind_Reason_Code visit_frame(_Unwind_Context* context, void* data) {
  auto& walk = *static_cast<Walk*>(data);
  const std::uintptr_t address = _Unwind_GetIP(context);
  const auto* const top = reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(context));
  if (top <= walk.callee_bottom) return _URC_NO_REASON;  // The recorder's own frames.

  const std::uintptr_t* location = top - 1;
  while (location > walk.callee_bottom && *location != address) --location;
  if (address == 0 || *location != address) return _URC_END_OF_STACK;
  walk.slots.push_back({location, address});
  walk.callee_bottom = top;
  return walk.slots.size() < deepest_frame ? _URC_NO_REASON : _URC_END_OF_STACK;
}

struct ModuleSearch {
  std::uintptr_t address = 0;
  std::uintptr_t base = 0;
  const char* path = nullptr;
};

int visit_module(dl_phdr_info* module, std::size_t /*size*/, void* data) {
  auto& search = *static_cast<ModuleSearch*>(data);
  const auto holds_address = [&](const ElfW(Phdr) & segment) {
    return segment.p_type == PT_LOAD &&
           search.address - module->dlpi_addr - segment.p_vaddr < segment.p_memsz;
  };
  if (std::none_of(module->dlpi_phdr, module->dlpi_phdr + module->dlpi_phnum, holds_address)) {
    return 0;
  }
  search.base = module->dlpi_addr;
  search.path = module->dlpi_name;
  return 1;
}

/// All threads' stacks, so that each is written once.
class StackTable {
 public:
  StackId add(const std::vector<CallStacks::Slot>& slots) {
    std::vector<std::uintptr_t> addresses;
    std::vector<ModuleSearch> searches;
    for (const CallStacks::Slot& slot : slots) {
      addresses.push_back(slot.address);
      // Outside the mutex: this takes a lock of the loader's.
      dl_iterate_phdr(visit_module, &searches.emplace_back(ModuleSearch{slot.address}));
    }
    const std::lock_guard lock(mutex_);
    const auto [place, is_new] = ids_.emplace(addresses, static_cast<StackId>(ids_.size() + 1));
    if (is_new) write(place->second, searches);
    return place->second;
  }

 private:
  void write(StackId id, const std::vector<ModuleSearch>& searches) {
    std::vector<StackFrame> frames;
    for (const ModuleSearch& search : searches) {
      if (search.path == nullptr) continue;
      frames.push_back({module_name(search.path), search.address - search.base});
    }
    append(StackEntry{id}, bytes_of(frames));
  }

  /// The loader calls the program itself "", and may know a library by a relative path.
  NameId module_name(const char* path) {
    NameId& name = modules_[path];
    if (name == NameId{}) {
      std::array<char, PATH_MAX> absolute{};
      const bool found = realpath(*path == 0 ? "/proc/self/exe" : path, absolute.data()) != nullptr;
      name = intern(found ? absolute.data() : path);
    }
    return name;
  }

  std::mutex mutex_;
  std::map<std::vector<std::uintptr_t>, StackId> ids_;
  std::map<std::string, NameId> modules_;
};

}  // namespace

// It reads words of other functions' frames, which AddressSanitizer would take for an overflow.
[[gnu::noinline, gnu::no_sanitize_address]] StackId CallStacks::current(std::uint32_t api) {
  const auto* const bottom = static_cast<const std::uintptr_t*>(__builtin_frame_address(0));
  constexpr unsigned address_bits = 48;
  std::vector<Known>& candidates = known_[handle_of(bottom) ^ (Handle{api} << address_bits)];
  for (auto candidate = candidates.rbegin(); candidate != candidates.rend(); ++candidate) {
    bool same = true;
    for (const Slot& slot : candidate->slots) same = same && *slot.location == slot.address;
    if (same) return candidate->id;
  }

  Walk walk{{}, bottom};
  _Unwind_Backtrace(visit_frame, &walk);
  const StackId id = immortal<StackTable>().add(walk.slots);
  if (candidates.size() == most_candidates) candidates.erase(candidates.begin());
  candidates.push_back({std::move(walk.slots), id});
  return id;
}

}  // namespace streams::record
