/// @file
/// Asks the dynamic loader.
#include "memory/constants.hpp"

#include <link.h>

namespace streams::sim {

std::optional<Window> constants_around(std::uintptr_t address) {
  const auto visit = [](dl_phdr_info* file, std::size_t /*size*/, void* data) {
    Window& wanted = *static_cast<Window*>(data);
    for (int i = 0; i < file->dlpi_phnum; ++i) {
      const auto& part = file->dlpi_phdr[i];
      // Constants that hold addresses, such as tables of virtual functions, are of the first kind.
      const bool is_constant =
          part.p_type == PT_GNU_RELRO || (part.p_type == PT_LOAD && (part.p_flags & PF_W) == 0);
      const std::uintptr_t begin = file->dlpi_addr + part.p_vaddr;
      if (is_constant && wanted.begin - begin < part.p_memsz) {
        wanted = {begin, part.p_memsz};
        return 1;
      }
    }
    return 0;
  };
  Window window{address, 0};
  return dl_iterate_phdr(visit, &window) != 0 ? std::optional(window) : std::nullopt;
}

}  // namespace streams::sim
