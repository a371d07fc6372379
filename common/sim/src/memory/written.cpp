/// @file
/// A bitmap of the device's arena.
#include "memory/written.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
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

/// Stretches that were lately found to be written, to spare reading and setting their bits again.
std::array<Window, 16> known_written;

bool is_known_written(Window bytes) {
  return std::any_of(known_written.begin(), known_written.end(), [&](const Window& known) {
    return bytes.begin >= known.begin && bytes.begin + bytes.bytes <= known.begin + known.bytes;
  });
}

bool touch(const Window& a, const Window& b) {
  return a.begin <= b.begin + b.bytes && b.begin <= a.begin + a.bytes;
}

void remember_written(Window bytes) {
  static std::size_t oldest = 0;
  Window* place = nullptr;
  for (Window& known : known_written) {
    if (!touch(known, bytes)) continue;
    const std::uintptr_t end = std::max(known.begin + known.bytes, bytes.begin + bytes.bytes);
    bytes.begin = std::min(known.begin, bytes.begin);
    bytes.bytes = end - bytes.begin;
    place = &(known = {});
  }
  *(place != nullptr ? place : &known_written[oldest++ % known_written.size()]) = bytes;
}

}  // namespace

[[gnu::flatten]] void mark_written(const Run& run) {
  constexpr std::size_t long_run = 1024;
  if (!is_tracked(run.begin)) return;
  if (run.bytes * run.count >= long_run && is_known_written(run.hull())) return;
  for (std::size_t i = 0; i < run.count; ++i) {
    set_bits<true>(run.begin + (i * run.step), run.begin + (i * run.step) + run.bytes);
  }
}

void mark_unwritten(Window bytes) {
  if (!is_tracked(bytes.begin)) return;
  set_bits<false>(bytes.begin, bytes.begin + bytes.bytes);
  for (Window& known : known_written) {
    if (touch(known, bytes)) known = {};
  }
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

bool is_all_written(Window bytes) {
  constexpr std::uintptr_t look_ahead = 4096;
  if (is_known_written(bytes) || !is_tracked(bytes.begin)) return true;
  const std::uintptr_t end = bytes.begin + bytes.bytes;
  const std::uintptr_t written_end =
      find_bit<false>(bytes.begin, is_tracked(end + look_ahead) ? end + look_ahead : end);
  if (written_end < end) return false;
  remember_written({bytes.begin, written_end - bytes.begin});
  return true;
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
