/// @file
/// Writes each stack to the journal once.
#include "call_stacks.hpp"

#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <map>
#include <mutex>
#include <string>

#include "journal_writer.hpp"

namespace streams::record {
namespace {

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
  StackId add(const std::vector<support::StackSlot>& slots) {
    std::vector<std::uintptr_t> addresses;
    std::vector<ModuleSearch> searches;
    for (const support::StackSlot& slot : slots) {
      addresses.push_back(slot.address);
      // Outside the mutex: this takes a lock of the loader's.
      dl_iterate_phdr(visit_module, &searches.emplace_back(ModuleSearch{slot.address}));
    }
    const std::lock_guard lock(mutex_);
    const auto [place, is_new] = ids_.try_emplace(addresses);
    if (is_new) write(place->second = new_stack_id(), searches);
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

StackId new_stack_id() {
  static std::atomic<std::uint32_t> last{0};
  return StackId{++last};
}

StackId name_stack(const std::vector<support::StackSlot>& slots) {
  return immortal<StackTable>().add(slots);
}

}  // namespace streams::record
