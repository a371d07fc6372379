/// @file
/// Walks a cubin's sections of code.
#include "volatile_code.hpp"

#include <elf.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "touch_table.hpp"

namespace streams::record::watch {
namespace {

/// Zeros where `bytes` ends too soon.
template <typename Value>
Value read_at(std::string_view bytes, std::size_t offset) {
  Value value{};
  if (offset <= bytes.size() && sizeof value <= bytes.size() - offset)
    std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

/// NVIDIA does not publish the encoding. A test holds it against what nvcc makes of `volatile`.
bool is_volatile(const std::array<std::uint64_t, 2>& instruction, unsigned capability) {
  const std::uint64_t opcode = instruction[0] & 0x1ffU;
  const bool is_generic = opcode == 0x180 || opcode == 0x185;
  if (!is_generic && opcode != 0x181 && opcode != 0x186) return false;
  const std::uint64_t scope = instruction[1] >> 13U & 0xfU;
  const std::uint64_t system = capability < 80 ? 0xb : 0xa;
  const std::uint64_t device = capability < 80 ? 0xa : 0x7;
  // `cuda::atomic` takes a generic address. With a global one, device scope is also `__ldcg`'s.
  return scope == system || (scope == device && is_generic);
}

/// Such as 90.
unsigned capability_of(const Elf64_Ehdr& header) {
  return header.e_flags >> (header.e_ident[EI_ABIVERSION] < 8 ? 0U : 8U) & 0xffU;
}

}  // namespace

VolatileCode find_volatile_code(std::string_view cubin) {
  constexpr std::string_view prefix = ".text.";
  if (cubin.substr(0, SELFMAG) != ELFMAG) return {};
  const auto header = read_at<Elf64_Ehdr>(cubin, 0);
  const auto section = [&](std::size_t number) {
    return read_at<Elf64_Shdr>(cubin, header.e_shoff + (number * sizeof(Elf64_Shdr)));
  };
  const auto from = [&](std::size_t offset) {
    return cubin.substr(std::min(offset, cubin.size()));
  };
  VolatileCode found;
  for (std::size_t number = 0; number < header.e_shnum; ++number) {
    std::string_view name = from(section(header.e_shstrndx).sh_offset + section(number).sh_name);
    name = name.substr(0, name.find('\0'));
    if (name.substr(0, prefix.size()) != prefix) continue;
    const std::string_view code =
        from(section(number).sh_offset).substr(0, section(number).sh_size);
    std::vector<std::uint8_t> marks(code.size() / instruction_bytes);
    for (std::size_t i = 0; i < marks.size(); ++i) {
      const auto instruction = read_at<std::array<std::uint64_t, 2>>(code, i * instruction_bytes);
      marks[i] = is_volatile(instruction, capability_of(header)) ? 1 : 0;
    }
    if (std::count(marks.begin(), marks.end(), 1) > 0)
      found.emplace(name.substr(prefix.size()), std::move(marks));
  }
  return found;
}

}  // namespace streams::record::watch
