/// @file
/// The table in device memory in which patched kernels mark each byte that they touch, and from
/// which a sweep takes what finished launches have marked. It also compiles for the host.
#pragma once

#include <cstddef>
#include <cstdint>

/// Marks a function that runs on the device and on the host.
#ifdef __CUDACC__
#define STREAMS_ANYWHERE __host__ __device__ __forceinline__
#else
#define STREAMS_ANYWHERE inline
#endif

namespace streams::record::watch {

/// Names a launch, of a kernel or of a whole graph, from its start until it is swept. 0 is none.
using Ticket = std::uint32_t;
inline constexpr Ticket ticket_count = 1U << 16U;

/// A patch's user data is the table's address plus the launch's ticket and these flags.
inline constexpr std::uintptr_t table_alignment = 1U << 19U;
/// The launch holds its first accesses to a few pages back, so that a host that polls is seen to.
inline constexpr std::uintptr_t lingers_flag = 1U << 16U;
/// Its kernel has instructions that are in TouchTable::volatile_code.
inline constexpr std::uintptr_t has_volatile_flag = 1U << 17U;
/// It is a graph's. Kernels that follow each other there get one user data between them, so they
/// are told apart by their grid's number, modulo grid_count.
inline constexpr std::uintptr_t in_graph_flag = 1U << 18U;
inline constexpr std::uint32_t grid_count = 1U << 12U;

inline constexpr unsigned page_bits = 14;
inline constexpr std::uint32_t page_words = (1U << page_bits) / 32;
inline constexpr std::uint32_t most_slots = 1U << 18U;
inline constexpr std::uint32_t code_places = 1U << 22U;
inline constexpr std::uint32_t instruction_bytes = 16;

/// How bytes were touched. An even kind and the next share a slot: the first reads, the second
/// writes.
enum class TouchKind : std::uint8_t { Read, Write, Look, Update, NoTouch, Store };

/// A bit for each of 32 bytes. A byte that the launch has already written is not marked as read.
struct alignas(8) Marks {
  std::uint32_t of_kind[2];
};

/// The marks of one launch in one page.
struct Slot {
  Marks words[page_words];
};

/// Followed in memory by its slots.
struct TouchTable {
  std::uint32_t slot_mask;
  std::uint32_t runs_taken;                 ///< By the sweep that is under way.
  std::uint32_t lingered[ticket_count];     ///< In how many pages.
  std::uint8_t is_partial[ticket_count];    ///< The launch touched more than is marked.
  std::uint8_t volatile_code[code_places];  ///< By instruction, wrapping around.
  std::uint64_t keys[most_slots];           ///< Ticket, pair of kinds, grid and page; 0 if free.

  STREAMS_ANYWHERE Slot& slot(std::uint32_t number) {
    return reinterpret_cast<Slot*>(this + 1)[number];
  }
};

/// `count` stretches of `bytes` bytes, `stride` apart, that one launch touched.
struct Run {
  std::uint64_t address;
  std::uint64_t bytes;  ///< 0 only says that the launch is partial.
  std::uint64_t stride;
  std::uint32_t count;
  std::uint16_t ticket;
  TouchKind kind;
  bool is_scatter;     ///< Only its first and last bytes, and some between, were touched.
  std::uint32_t grid;  ///< In a graph.
  std::uint32_t slot;
};

/// A page with more runs of one kind than this is a scatter.
inline constexpr std::uint32_t most_runs_in_page = 64;

/// Where a sweep learns which launches have finished, and leaves their runs. In pinned memory.
struct Harvest {
  static constexpr std::uint32_t capacity = 1U << 18U;
  std::uint8_t is_finished[ticket_count];
  std::uint32_t runs_wanted;  ///< If that is over the capacity, another sweep must follow.
  Run runs[capacity + (2 * most_runs_in_page)];
};

namespace detail {

inline constexpr unsigned ticket_shift = 48;
inline constexpr unsigned pair_shift = 46;
inline constexpr unsigned grid_shift = 34;

template <typename Word>
STREAMS_ANYWHERE Word fresh(const Word& word) {
  return *static_cast<const volatile Word*>(&word);
}

#ifdef __CUDA_ARCH__
STREAMS_ANYWHERE std::uint64_t claim(std::uint64_t& place, std::uint64_t key) {
  return atomicCAS(reinterpret_cast<unsigned long long*>(&place), 0, key);
}
STREAMS_ANYWHERE void set_bits(std::uint32_t& word, std::uint32_t bits) { atomicOr(&word, bits); }
STREAMS_ANYWHERE std::uint32_t take(std::uint32_t& sum, std::uint32_t more) {
  return atomicAdd(&sum, more);
}
STREAMS_ANYWHERE void publish() { __threadfence(); }
STREAMS_ANYWHERE unsigned lowest_bit(std::uint32_t bits) { return __ffs(bits) - 1; }
STREAMS_ANYWHERE std::uint64_t grid_number() {
  std::uint64_t number = 0;
  asm("mov.u64 %0, %%gridid;" : "=l"(number));
  return number;
}
STREAMS_ANYWHERE void linger() {
  constexpr long long cycles = 4'000'000;
  for (const long long start = clock64(); clock64() - start < cycles;) continue;
}
#else
inline std::uint64_t claim(std::uint64_t& place, std::uint64_t key) {
  return __sync_val_compare_and_swap(&place, 0, key);
}
inline void set_bits(std::uint32_t& word, std::uint32_t bits) { __sync_fetch_and_or(&word, bits); }
inline std::uint32_t take(std::uint32_t& sum, std::uint32_t more) {
  return __sync_fetch_and_add(&sum, more);
}
inline void publish() { __sync_synchronize(); }
inline unsigned lowest_bit(std::uint32_t bits) { return __builtin_ctz(bits); }
inline std::uint64_t grid_number() { return 0; }
inline void linger() {}
#endif

}  // namespace detail

/// Spreads keys over a table whose size is a power of two.
STREAMS_ANYWHERE std::uint32_t hash_of(std::uint64_t key) {
  return static_cast<std::uint32_t>(((key ^ (key >> 31U)) * 0x9e3779b97f4a7c15ULL) >> 40U);
}

/// A launch, as its patches' user data names it.
class Launch {
 public:
  STREAMS_ANYWHERE explicit Launch(void* data) : data_(reinterpret_cast<std::uintptr_t>(data)) {}

  [[nodiscard]] STREAMS_ANYWHERE Ticket ticket() const { return data_ % ticket_count; }

  /// Notes that the launch touches more than is marked.
  STREAMS_ANYWHERE void mark_partial() const {
    if (ticket() != 0 && table().is_partial[ticket()] == 0) table().is_partial[ticket()] = 1;
  }

  /// Whether the instruction at `code` is a volatile load or store.
  [[nodiscard]] STREAMS_ANYWHERE bool is_volatile(std::uint64_t code) const {
    return (data_ & has_volatile_flag) != 0 &&
           table().volatile_code[(code / instruction_bytes) % code_places] != 0;
  }

  /// Marks an access, which is aligned to its size of at most 32 bytes.
  STREAMS_ANYWHERE void mark(std::uint64_t address, std::uint32_t bytes, TouchKind kind) const {
    if (ticket() == 0 || bytes == 0) return;
    const auto number = static_cast<unsigned>(kind);
    Slot* const slot = slot_of(address, number / 2);
    if (slot == nullptr || bytes > 32) return mark_partial();
    Marks& marks = slot->words[(address / 32) % page_words];
    const std::uint32_t bits = (~0U >> (32 - bytes)) << (address % 32);
    const std::uint64_t both = detail::fresh(reinterpret_cast<const std::uint64_t&>(marks));
    const auto known = static_cast<std::uint32_t>((both >> 32U) | (number % 2 == 0 ? both : 0));
    if ((bits & ~known) != 0) detail::set_bits(marks.of_kind[number % 2], bits & ~known);
  }

 private:
  [[nodiscard]] STREAMS_ANYWHERE TouchTable& table() const {
    return *reinterpret_cast<TouchTable*>(data_ - (data_ % table_alignment));
  }

  /// A sweep may free a slot ahead of a key's own. The key then gets a second; see accesses_of().
  [[nodiscard]] STREAMS_ANYWHERE Slot* slot_of(std::uint64_t address, std::uint64_t pair) const {
    constexpr std::uint32_t most_probes = 128;
    constexpr std::uint32_t most_lingering = 4;
    if ((address >> page_bits >> detail::grid_shift) != 0) return nullptr;
    const std::uint64_t grid =
        (data_ & in_graph_flag) != 0 ? detail::grid_number() % grid_count : 0;
    const std::uint64_t key = (std::uint64_t{ticket()} << detail::ticket_shift) |
                              (pair << detail::pair_shift) | (grid << detail::grid_shift) |
                              (address >> page_bits);
    const std::uint32_t first = hash_of(key);
    const std::uint32_t mask = table().slot_mask;
    for (std::uint32_t at = first; at != first + most_probes; ++at) {
      std::uint64_t& place = table().keys[at & mask];
      std::uint64_t holder = place;
      if (holder == 0) holder = detail::claim(place, key);
      if (holder == 0 && (data_ & lingers_flag) != 0 &&
          detail::take(table().lingered[ticket()], 1) < most_lingering)
        detail::linger();
      if (holder == 0 || holder == key) return &table().slot(at & mask);
      if (table().is_partial[ticket()] != 0) break;
    }
    return nullptr;
  }

  std::uintptr_t data_;
};

/// Makes `next`, which lies further on, a part of `run` if it goes on in the same pattern.
STREAMS_ANYWHERE bool extend(Run& run, const Run& next) {
  if (run.kind != next.kind || run.is_scatter != next.is_scatter) return false;
  const std::uint64_t distance = next.address - run.address;
  if (run.count == 1 && next.count == 1 && distance <= run.bytes) {
    if (distance + next.bytes > run.bytes) run.bytes = distance + next.bytes;
    return true;
  }
  const std::uint64_t stride = run.count > 1 ? run.stride : distance;
  if (run.is_scatter || run.bytes != next.bytes || distance != run.count * stride ||
      (next.count > 1 && next.stride != stride)) {
    return false;
  }
  run.stride = stride;
  run.count += next.count;
  return true;
}

namespace detail {

/// The first byte from `from` on whose mark is `marked`, or the page's size.
STREAMS_ANYWHERE std::uint32_t find(const Slot& slot, unsigned side, std::uint32_t from,
                                    bool marked) {
  for (; from < 32 * page_words; from += 32 - (from % 32)) {
    const std::uint32_t word = slot.words[from / 32].of_kind[side];
    const std::uint32_t rest = (marked ? word : ~word) >> (from % 32);
    if (rest != 0) return from + lowest_bit(rest);
  }
  return from;
}

/// Folds one side of a slot into runs like `page`, and stores them in `out` unless that is null.
/// @return how many there are.
STREAMS_ANYWHERE std::uint32_t fold(const Slot& slot, unsigned side, Run page, Run* out) {
  page.kind = static_cast<TouchKind>(static_cast<unsigned>(page.kind) + side);
  const std::uint32_t first = find(slot, side, 0, true);
  Run open = page;
  std::uint32_t runs = 0;
  std::uint32_t end = 0;
  for (std::uint32_t at = first; at < 32 * page_words; at = find(slot, side, end, true)) {
    end = find(slot, side, at, false);
    Run next = page;
    next.address += at;
    next.bytes = end - at;
    if (runs == 0 || !extend(open, next)) {
      open = next;
      ++runs;
    }
    if (out != nullptr && runs <= most_runs_in_page) out[runs - 1] = open;
  }
  if (runs <= most_runs_in_page) return runs;
  if (out == nullptr) return most_runs_in_page;
  out[0] = {
      page.address + first, end - first, 0, 1, page.ticket, page.kind, true, page.grid, page.slot};
  for (std::uint32_t i = 1; i < most_runs_in_page; ++i) out[i].ticket = 0;
  return most_runs_in_page;
}

}  // namespace detail

/// One step of a sweep: empties slot `number`, and the partial mark of ticket `number`, if their
/// launches have finished and the harvest has room. A run with ticket 0 is empty.
STREAMS_ANYWHERE void sweep(TouchTable& table, Harvest& harvest, std::uint32_t number) {
  if (number < ticket_count && table.is_partial[number] != 0 && harvest.is_finished[number] != 0) {
    const std::uint32_t place = detail::take(table.runs_taken, 1);
    if (place >= Harvest::capacity) return;
    harvest.runs[place] = {0,    0, 0, 1, static_cast<std::uint16_t>(number), TouchKind::NoTouch,
                           false};
    table.is_partial[number] = 0;
  }
  const std::uint64_t key = number <= table.slot_mask ? table.keys[number] : 0;
  const auto ticket = static_cast<std::uint16_t>(key >> detail::ticket_shift);
  if (key == 0 || harvest.is_finished[ticket] == 0) return;
  Slot& slot = table.slot(number);
  const std::uint64_t address = (key % (std::uint64_t{1} << detail::grid_shift)) << page_bits;
  const auto kind = static_cast<TouchKind>(2 * ((key >> detail::pair_shift) % 4));
  const auto grid = static_cast<std::uint32_t>((key >> detail::grid_shift) % grid_count);
  const Run page{address, 0, 0, 1, ticket, kind, false, grid, number};
  const std::uint32_t reads = detail::fold(slot, 0, page, nullptr);
  const std::uint32_t writes = detail::fold(slot, 1, page, nullptr);
  const std::uint32_t place = detail::take(table.runs_taken, reads + writes);
  if (place >= Harvest::capacity) return;
  if (reads > 0) detail::fold(slot, 0, page, &harvest.runs[place]);
  if (writes > 0) detail::fold(slot, 1, page, &harvest.runs[place + reads]);
  for (Marks& marks : slot.words) marks = {};
  detail::publish();
  table.keys[number] = 0;
}

}  // namespace streams::record::watch
