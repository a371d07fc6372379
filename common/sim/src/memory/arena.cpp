/// @file
/// Maps, poisons and discards pages.
#include "memory/arena.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <vector>

namespace streams::sim {
namespace {

constexpr std::uintptr_t poison_file_bytes = std::uintptr_t{16} << 20U;
constexpr std::uintptr_t largest_eager_poison = std::uintptr_t{1} << 30U;

Window whole_pages_in(Window window) {
  const auto page = static_cast<std::uintptr_t>(getpagesize());
  const std::uintptr_t begin = (window.begin + page - 1) / page * page;
  const std::uintptr_t end = (window.begin + window.bytes) / page * page;
  return {begin, end > begin ? end - begin : 0};
}

bool map_at(Window window, int flags, int file) {
  void* const address = reinterpret_cast<void*>(window.begin);
  return mmap(address, window.bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE | flags,
              file, 0) == address;
}

bool map_zeros(Window window, int placement) {
  if (!map_at(window, MAP_ANONYMOUS | placement, -1)) return false;
  // Hints only: far fewer page faults, and no terabytes in a core dump.
  madvise(reinterpret_cast<void*>(window.begin), window.bytes, MADV_HUGEPAGE);
  madvise(reinterpret_cast<void*>(window.begin), window.bytes, MADV_DONTDUMP);
  return true;
}

/// A file in memory that is full of poison; negative if there can be none.
int poison_file() {
  static const int file = [] {
    const std::vector<unsigned char> bytes(poison_file_bytes, poison_byte);
    const int created = memfd_create("poison", MFD_CLOEXEC);
    const bool filled = created >= 0 && write(created, bytes.data(), bytes.size()) ==
                                            static_cast<ssize_t>(bytes.size());
    return filled ? created : -1;
  }();
  return file;
}

void poison_eagerly(std::uintptr_t begin, std::uintptr_t end) {
  std::memset(reinterpret_cast<void*>(begin), poison_byte, end - begin);
}

}  // namespace

bool map_pages(Window window) { return map_zeros(window, MAP_FIXED_NOREPLACE); }

void poison(Window window) {
  const std::uintptr_t end = window.begin + window.bytes;
  std::uintptr_t next = window.begin;
  if (window.bytes > largest_eager_poison && poison_file() >= 0) {
    next = whole_pages_in(window).begin;
    poison_eagerly(window.begin, next);
    while (end - next >= poison_file_bytes &&
           map_at({next, poison_file_bytes}, MAP_FIXED, poison_file())) {
      next += poison_file_bytes;
    }
  }
  poison_eagerly(next, end);
}

void discard_pages(Window window) {
  const Window pages = whole_pages_in(window);
  if (pages.bytes > 0) map_zeros(pages, MAP_FIXED);
}

}  // namespace streams::sim
