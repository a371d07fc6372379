/// @file
/// Finds a symbol's places in a library's global offset table.
#include "imports.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

namespace streams::record {
namespace {

template <typename Element>
Element* pointer_to(std::uintptr_t address) {
  return reinterpret_cast<Element*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// The page stays writable: it may also hold places that the loader has yet to fill in.
bool overwrite(std::uintptr_t place, void* value) {
  const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  if (mprotect(pointer_to<void>(place / page * page), page, PROT_READ | PROT_WRITE) != 0)
    return false;
  __atomic_store_n(pointer_to<void*>(place), value, __ATOMIC_RELEASE);
  return true;
}

}  // namespace

bool redirect_import(void* library, const char* symbol, void* replacement) {
  link_map* map = nullptr;
  if (dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map)) != 0) return false;
  std::array<std::uintptr_t, DT_NUM> tags{};
  for (const Elf64_Dyn* entry = map->l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag < DT_NUM) tags.at(static_cast<std::size_t>(entry->d_tag)) = entry->d_un.d_val;
  }
  if (tags[DT_SYMTAB] < map->l_addr) return false;  // glibc's loader makes these absolute.
  const auto* const symbols = pointer_to<Elf64_Sym>(tags[DT_SYMTAB]);
  const char* const names = pointer_to<char>(tags[DT_STRTAB]);
  bool found = false;
  for (const auto& [table, bytes] :
       {std::pair(tags[DT_JMPREL], tags[DT_PLTRELSZ]), std::pair(tags[DT_RELA], tags[DT_RELASZ])}) {
    for (std::size_t i = 0; i < bytes / sizeof(Elf64_Rela); ++i) {
      const Elf64_Rela& use = pointer_to<Elf64_Rela>(table)[i];
      if (std::strcmp(names + symbols[ELF64_R_SYM(use.r_info)].st_name, symbol) != 0) continue;
      found = overwrite(map->l_addr + use.r_offset, replacement) || found;
    }
  }
  return found;
}

}  // namespace streams::record
