/// @file
/// A bitmap of the device's arena.
#include "memory/written.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <vector>

#include "memory/arena.hpp"
#include "memory/memory.hpp"
#include "settings.hpp"

namespace streams::sim {
namespace {

using Word = std::uint64_t;
constexpr std::uintptr_t word_bits = 64;

bool is_tracked(std::uintptr_t address) {
  return arena_of(address) == Arena::Device && settings().trace_path.has_value();
}

/// The word with the bit for an address. Those that stay zero take no real memory.
Word& word_at(std::uintptr_t address) {
  static Word* const words = [] {
    void* const mapped = mmap(nullptr, window_of(Arena::Device).bytes / 8, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == MAP_FAILED) fatal("cannot reserve 128 GiB of address space");
    madvise(mapped, window_of(Arena::Device).bytes / 8, MADV_DONTDUMP);
    return static_cast<Word*>(mapped);
  }();
  return words[(address - arenas_begin) / word_bits];
}

template <bool Written>
void set_bits(std::uintptr_t begin, std::uintptr_t end) {
  const auto set = [](Word& word, Word mask) { word = Written ? word | mask : word & ~mask; };
  if (begin == end) return;
  Word* const first = &word_at(begin);
  Word* const last = first + (((end - 1) / word_bits) - (begin / word_bits));
  const Word head = ~Word{0} << (begin % word_bits);
  const Word tail = ~Word{0} >> (word_bits - 1 - ((end - 1) % word_bits));
  if (first == last) return set(*first, head & tail);
  set(*first, head);
  std::fill(first + 1, last, Written ? ~Word{0} : 0);
  set(*last, tail);
}

/// The first address from `begin` on that is written, or unwritten; `end` if there is none.
template <bool Written>
std::uintptr_t find_bit(std::uintptr_t begin, std::uintptr_t end) {
  for (; begin < end; begin += word_bits - (begin % word_bits)) {
    const Word word = (Written ? word_at(begin) : ~word_at(begin)) >> (begin % word_bits);
    if (word != 0) return std::min(end, begin + __builtin_ctzll(word));
  }
  return end;
}

}  // namespace

[[gnu::flatten]] void mark_written(const Run& run) {
  if (!is_tracked(run.begin)) return;
  for (std::size_t i = 0; i < run.count; ++i) {
    set_bits<true>(run.begin + (i * run.step), run.begin + (i * run.step) + run.bytes);
  }
}

void mark_unwritten(Window bytes) {
  if (is_tracked(bytes.begin)) set_bits<false>(bytes.begin, bytes.begin + bytes.bytes);
}

void copy_written(std::uintptr_t to, Window from) {
  if (!is_tracked(to)) return;
  std::vector<Window> holes;
  const std::uintptr_t end = is_tracked(from.begin) ? from.begin + from.bytes : from.begin;
  for (std::uintptr_t at = from.begin; (at = find_bit<false>(at, end)) < end;) {
    holes.push_back({at - from.begin + to, find_bit<true>(at, end) - at});
    at += holes.back().bytes;
  }
  mark_written({to, from.bytes});
  std::for_each(holes.begin(), holes.end(), mark_unwritten);
}

std::optional<std::uintptr_t> first_unwritten(Window bytes) {
  const std::uintptr_t end = bytes.begin + bytes.bytes;
  const std::uintptr_t first = is_tracked(bytes.begin) ? find_bit<false>(bytes.begin, end) : end;
  return first == end ? std::nullopt : std::optional(first);
}

bool is_all_unwritten(Window bytes) {
  const std::uintptr_t end = bytes.begin + bytes.bytes;
  return is_tracked(bytes.begin) && find_bit<true>(bytes.begin, end) == end;
}

trace::Fault unwritten_read_at(std::uintptr_t address) {
  trace::Fault fault{trace::FaultKind::UnwrittenRead, "at " + hex(address)};
  const Block* const block = memory().find(address);
  if (block == nullptr) return fault;
  fault.related = block->allocated_by;
  fault.address = address;
  fault.detail = "at offset " + std::to_string(address - block->address) + " of " +
                 std::to_string(block->bytes) + " bytes";
  return fault;
}

}  // namespace streams::sim
