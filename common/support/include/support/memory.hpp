/// @file
/// Room for tables of hundreds of megabytes.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <iterator>
#include <memory>
#include <vector>

namespace streams::support {

/// Like `reserve`, but asks for huge pages, which make a large table quicker to fill and to walk.
template <typename T>
void reserve_large(std::vector<T>& table, std::size_t count) {
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  if (count <= table.capacity()) return;
  std::vector<T> larger;
  larger.reserve(count);
  void* start = larger.data();
  std::size_t bytes = count * sizeof(T);
  if (std::align(huge_page, huge_page, start, bytes) != nullptr) {
    ::madvise(start, bytes - (bytes % huge_page), MADV_HUGEPAGE);  // A refusal costs only time.
  }
  larger.assign(std::make_move_iterator(table.begin()), std::make_move_iterator(table.end()));
  table.swap(larger);
}

/// `count` copies of `value`, in huge pages.
template <typename T>
std::vector<T> large_table(std::size_t count, const T& value = {}) {
  std::vector<T> table;
  reserve_large(table, count);
  table.resize(count, value);
  return table;
}

}  // namespace streams::support
