/// @file
/// The functions that `-fsanitize=thread` makes a program call before each access, and stand-ins
/// for the C library's bulk operations. ThreadSanitizer's own library is never linked.

#include "access_hooks.hpp"

#include <algorithm>
#include <cstring>

#include "access_sites.hpp"
#include "grid.hpp"
#include "memory/arena.hpp"
#include "recent_copies.hpp"
#include "sim/device_atomics.h"
#include "system.hpp"

namespace streams::sim::executor {
namespace {

bool is_on_host() { return current_sites->grid_observer == nullptr; }

Window window_at(const volatile void* address, std::size_t bytes) {
  return {reinterpret_cast<std::uintptr_t>(address), bytes};
}

/// Only bytes that still hold what new memory is filled with can be unwritten.
[[gnu::always_inline]] inline void check_written(Site& site, const void* address,
                                                 std::size_t bytes) {
  if (!site.may_be_unwritten) return;
  std::uint64_t start = ~std::uint64_t{0};
  static_assert(poison_byte == 0xFF);
  __builtin_memcpy(&start, address, std::min(bytes, sizeof start));
  if (__builtin_expect(start == ~std::uint64_t{0}, 0)) {
    running_grid->memory().check_written(site, reinterpret_cast<std::uintptr_t>(address), bytes);
  }
}

template <std::size_t Bytes>
[[gnu::noinline]] void before_unusual_read(const void* address, const void* caller, Site& site) {
  SiteTable::leave_run<Mode::Read, Bytes>(address, caller, site);
  check_written(site, address, Bytes);
}

// Each call is the last thing that it does, so the usual read needs no stack frame.
template <std::size_t Bytes>
[[gnu::always_inline]] inline void before_read(const void* address, const void* caller) {
  Site& site = current_sites->site_of(Mode::Read, caller);
  if (current_sites->note_if_usual<Bytes>(site, address, caller)) {
    check_written(site, address, Bytes);
  } else {
    before_unusual_read<Bytes>(address, caller, site);
  }
}

// ---- Volatile and atomic accesses. Only one thread runs at a time, so a plain access is atomic.

void note_on_host(Window bytes, Mode mode, const void* caller) {
  if (host_sites.is_muted) return;
  host_shared_access(bytes, mode, is_watched_on_host(bytes.begin, bytes.bytes), caller);
}

void poll_on_host(int accesses) {
  for (int i = 0; i < accesses && !host_sites.is_muted; ++i) host_poll();
}

/// Checks and counts a device thread's load, and lets time pass if it waits.
template <std::size_t Bytes>
Site& load_on_device(const void* address, bool is_volatile, const void* caller) {
  GridCall()->pay_for_last_poll();
  Site& site = current_sites->note<Mode::Look, Bytes>(address, caller);
  const Space space = site.space;
  if (space == Space::Private) return site;
  if (space == Space::Shared && is_volatile) GridCall()->keep_lanes_in_step();
  std::uint64_t value = 0;
  __builtin_memcpy(&value, address, std::min(Bytes, sizeof value));
  const bool is_repeat = GridCall()->note_poll(space, address, value, caller);
  if (is_repeat && space != Space::Shared) --site.accesses;  // waiting is not work
  return site;
}

template <std::size_t Bytes>
void before_look(const volatile void* pointer, bool is_volatile, const void* caller) {
  if (is_on_host()) {
    poll_on_host(1);
    return note_on_host(window_at(pointer, Bytes), Mode::Look, caller);
  }
  if (current_sites->is_muted) return;
  const auto* const address = const_cast<const void*>(pointer);
  Site& site = load_on_device<Bytes>(address, is_volatile, caller);
  if (site.space < Space::Device) return;
  check_written(site, address, Bytes);
  running_grid->memory().footprint.look(window_at(address, Bytes), Mode::Look);
}

template <Mode How, std::size_t Bytes>
void before_signal(volatile void* pointer, const void* caller) {
  if (is_on_host()) {
    poll_on_host(1);
    return note_on_host(window_at(pointer, Bytes), How, caller);
  }
  if (current_sites->is_muted) return;
  const Space space = current_sites->note<How, Bytes>(const_cast<void*>(pointer), caller).space;
  if (space == Space::Shared && How == Mode::Store) GridCall()->keep_lanes_in_step();
  if (space < Space::Device) return;
  running_grid->memory().footprint.signal();
  if (grid_extent.x > 1 || grid_extent.y > 1 || grid_extent.z > 1) run_order.any_block_flag = true;
}

/// @param changes tells, once the thread has the turn, whether the update is more than a look.
template <class T, class Changes>
void before_update(volatile T* address, const void* caller, Changes changes) {
  if (!is_on_host()) {
    before_look<sizeof(T)>(address, false, caller);
    return before_signal<Mode::Update, sizeof(T)>(address, caller);
  }
  poll_on_host(2);
  const Window bytes = window_at(address, sizeof(T));
  const bool writes = arena_of(bytes.begin) == Arena::Device || changes();
  note_on_host(bytes, writes ? Mode::Exchange : Mode::Look, caller);
  if (writes) note_on_host(bytes, Mode::Update, caller);
}

/// Between begin_atomic() and end_atomic(), during which no other thread runs.
Site* atomic_site = nullptr;

template <class Word>
unsigned long long begin_device_atomic(const void* address, const void* caller) {
  atomic_site = is_on_host() ? nullptr : &load_on_device<sizeof(Word)>(address, false, caller);
  return *static_cast<const volatile Word*>(address);
}

template <class Word>
void end_device_atomic(void* address, Word value, Atomic kind, bool is_integer,
                       const void* caller) {
  const Space space = atomic_site != nullptr ? atomic_site->space : Space::Private;
  bool signals = false;
  if (space >= Space::Device) {
    GridMemory& memory = running_grid->memory();
    if (kind != Atomic::Exchange) check_written(*atomic_site, address, sizeof value);
    const bool waits = kind != Atomic::Count || memory.has_fenced;
    const Mode look = kind == Atomic::Look ? Mode::Look : Mode::Exchange;
    if (waits) memory.footprint.look(window_at(address, sizeof value), look);
    signals = waits || space != Space::Device;
  }
  if (kind == Atomic::Look) return;
  if (atomic_site != nullptr) {
    const bool adds_one = value == static_cast<Word>(*static_cast<Word*>(address) + 1);
    const Use on_integer = adds_one ? Use::Increment : Use::IntegerAtomic;
    running_grid->memory().note_atomic(*atomic_site, reinterpret_cast<std::uintptr_t>(address),
                                       is_integer ? on_integer : Use::FloatAtomic);
    current_sites->note<Mode::Update, sizeof value>(address, caller);
  }
  if (signals) running_grid->memory().footprint.signal();
  *static_cast<volatile Word*>(address) = value;
}

// ---- Ranges

void note_range(const void* pointer, std::size_t bytes, Mode mode, const void* caller) {
  constexpr std::size_t largest_piece = std::size_t{1} << 30U;
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  for (std::size_t done = 0; done < bytes; done += largest_piece) {
    const std::size_t piece = std::min(largest_piece, bytes - done);
    Site& site = current_sites->note({address + done, piece, mode, caller});
    if (mode == Mode::Read) check_written(site, static_cast<const char*>(pointer) + done, piece);
  }
}

void note_bulk(const void* address, std::size_t bytes, Mode mode, const void* caller) {
  is_on_host() ? note_host_buffer(address, bytes, mode, caller)
               : note_range(address, bytes, mode, caller);
}

void count_bulk(std::size_t bytes) {
  if (is_on_host()) host_work.bulk_bytes += bytes;
}

void count_copy(const void* from, std::size_t bytes) {
  static RecentCopies recent;
  if (!is_on_host()) return;
  const bool is_cached = is_program_calling() && recent.repeats(from, bytes);
  (is_cached ? host_work.cached_bytes : host_work.bulk_bytes) += bytes;
  if (bytes >= 256) ++host_work.copies;
}

}  // namespace

#define STREAMS_CALLER __builtin_return_address(0)

#define STREAMS_ACCESS_HOOKS(bytes)                                                        \
  void __tsan_read##bytes(void* address) { before_read<bytes>(address, STREAMS_CALLER); }  \
  void __tsan_write##bytes(void* address) {                                                \
    current_sites->note<Mode::Write, bytes>(address, STREAMS_CALLER);                      \
  }                                                                                        \
  void streams_sim_read##bytes(void* address, Site* site, const void* caller) {            \
    before_unusual_read<bytes>(address, caller,                                            \
                               current_sites->unless_sampling(*site, Mode::Read, caller)); \
  }                                                                                        \
  void streams_sim_write##bytes(void* address, Site* site, const void* caller) {           \
    SiteTable::leave_run<Mode::Write, bytes>(                                              \
        address, caller, current_sites->unless_sampling(*site, Mode::Write, caller));      \
  }                                                                                        \
  void __tsan_volatile_read##bytes(void* address) {                                        \
    before_look<bytes>(address, true, STREAMS_CALLER);                                     \
  }                                                                                        \
  void __tsan_volatile_write##bytes(void* address) {                                       \
    before_signal<Mode::Store, bytes>(address, STREAMS_CALLER);                            \
  }

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define STREAMS_UPDATE_HOOK(bits, T, name, builtin)                             \
  T __tsan_atomic##bits##_##name(volatile T* address, T value, int /*order*/) { \
    before_update(address, STREAMS_CALLER, [&] {                                \
      T result = *address;                                                      \
      return builtin(&result, value, __ATOMIC_RELAXED) != result;               \
    });                                                                         \
    return builtin(address, value, __ATOMIC_SEQ_CST);                           \
  }

#define STREAMS_EXCHANGE_HOOK(bits, T, strength)                                                 \
  bool __tsan_atomic##bits##_compare_exchange_##strength(volatile T* address, T* expected,       \
                                                         T value, int /*order*/, int /*else*/) { \
    before_update(address, STREAMS_CALLER, [&] { return *address == *expected; });               \
    return __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST,        \
                                       __ATOMIC_SEQ_CST);                                        \
  }

#define STREAMS_ATOMIC_HOOKS(bits, T)                                             \
  T __tsan_atomic##bits##_load(const volatile T* address, int /*order*/) {        \
    before_look<sizeof(T)>(address, false, STREAMS_CALLER);                       \
    return __atomic_load_n(address, __ATOMIC_SEQ_CST);                            \
  }                                                                               \
  void __tsan_atomic##bits##_store(volatile T* address, T value, int /*order*/) { \
    before_signal<Mode::Update, sizeof(T)>(address, STREAMS_CALLER);              \
    __atomic_store_n(address, value, __ATOMIC_RELEASE);                           \
  }                                                                               \
  STREAMS_UPDATE_HOOK(bits, T, exchange, __atomic_exchange_n)                     \
  STREAMS_UPDATE_HOOK(bits, T, fetch_add, __atomic_fetch_add)                     \
  STREAMS_UPDATE_HOOK(bits, T, fetch_sub, __atomic_fetch_sub)                     \
  STREAMS_UPDATE_HOOK(bits, T, fetch_and, __atomic_fetch_and)                     \
  STREAMS_UPDATE_HOOK(bits, T, fetch_or, __atomic_fetch_or)                       \
  STREAMS_UPDATE_HOOK(bits, T, fetch_xor, __atomic_fetch_xor)                     \
  STREAMS_UPDATE_HOOK(bits, T, fetch_nand, __atomic_fetch_nand)                   \
  STREAMS_EXCHANGE_HOOK(bits, T, strong)                                          \
  STREAMS_EXCHANGE_HOOK(bits, T, weak)
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

STREAMS_ACCESS_HOOKS(1)
STREAMS_ACCESS_HOOKS(2)
STREAMS_ACCESS_HOOKS(4)
STREAMS_ACCESS_HOOKS(8)
STREAMS_ACCESS_HOOKS(16)

STREAMS_ATOMIC_HOOKS(8, std::uint8_t)
STREAMS_ATOMIC_HOOKS(16, std::uint16_t)
STREAMS_ATOMIC_HOOKS(32, std::uint32_t)
STREAMS_ATOMIC_HOOKS(64, std::uint64_t)

void __tsan_read_range(void* address, std::size_t bytes) {
  note_range(address, bytes, Mode::Read, STREAMS_CALLER);
}

void __tsan_write_range(void* address, std::size_t bytes) {
  note_range(address, bytes, Mode::Write, STREAMS_CALLER);
}

void __tsan_vptr_update(void* address, void* /*table*/) {
  current_sites->note<Mode::Write, sizeof(void*)>(address, STREAMS_CALLER);
}

// The compiler calls these too, and threads that take turns need nothing from them.
void __tsan_init() {}
void __tsan_atomic_thread_fence(int /*order*/) {}
void __tsan_atomic_signal_fence(int /*order*/) {}

void* streams_sim_memmove(void* to, const void* from, std::size_t bytes) {
  note_bulk(from, bytes, Mode::Read, STREAMS_CALLER);
  note_bulk(to, bytes, Mode::Write, STREAMS_CALLER);
  count_copy(from, bytes);
  return bytes == 0 ? to : STREAMS_SYSTEM(memmove)(to, from, bytes);
}

[[gnu::alias("streams_sim_memmove")]] void* streams_sim_memcpy(void* to, const void* from,
                                                               std::size_t bytes);

void streams_sim_count_streamed_bytes(std::size_t bytes) { count_bulk(bytes); }
void* streams_sim_memset(void* to, int value, std::size_t bytes) {
  note_bulk(to, bytes, Mode::Write, STREAMS_CALLER);
  count_bulk(bytes);
  return bytes == 0 ? to : STREAMS_SYSTEM(memset)(to, value, bytes);
}

int streams_sim_memcmp(const void* a, const void* b, std::size_t bytes) {
  note_bulk(a, bytes, Mode::Read, STREAMS_CALLER);
  note_bulk(b, bytes, Mode::Read, STREAMS_CALLER);
  count_bulk(bytes);
  return bytes == 0 ? 0 : STREAMS_SYSTEM(memcmp)(a, b, bytes);
}

}  // extern "C"

std::optional<AccessHook> access_hook_at(std::uintptr_t address) {
  const auto is = [&](auto* hook) { return address == reinterpret_cast<std::uintptr_t>(hook); };
  const std::array reads{__tsan_read1, __tsan_read2, __tsan_read4, __tsan_read8, __tsan_read16};
  const std::array writes{__tsan_write1, __tsan_write2, __tsan_write4, __tsan_write8,
                          __tsan_write16};
  for (std::size_t power = 0; power < reads.size(); ++power) {
    if (is(reads[power])) return AccessHook{Mode::Read, std::size_t{1} << power};
    if (is(writes[power])) return AccessHook{Mode::Write, std::size_t{1} << power};
  }
  if (is(__tsan_read_range)) return AccessHook{Mode::Read};
  return is(__tsan_write_range) ? std::optional(AccessHook{Mode::Write}) : std::nullopt;
}

}  // namespace streams::sim::executor

namespace streams_sim {

unsigned long long begin_atomic(const void* address, unsigned bytes) noexcept {
  using streams::sim::executor::begin_device_atomic;
  if (bytes == 4) return begin_device_atomic<std::uint32_t>(address, STREAMS_CALLER);
  if (bytes == 8) return begin_device_atomic<std::uint64_t>(address, STREAMS_CALLER);
  if (bytes == 2) return begin_device_atomic<std::uint16_t>(address, STREAMS_CALLER);
  return begin_device_atomic<std::uint8_t>(address, STREAMS_CALLER);
}

void end_atomic(void* address, unsigned bytes, unsigned long long word, Atomic kind,
                bool is_integer) noexcept {
  const auto end = [&, caller = STREAMS_CALLER](auto value) {
    streams::sim::executor::end_device_atomic(address, value, kind, is_integer, caller);
  };
  if (bytes == 4) return end(static_cast<std::uint32_t>(word));
  if (bytes == 8) return end(static_cast<std::uint64_t>(word));
  if (bytes == 2) return end(static_cast<std::uint16_t>(word));
  end(static_cast<std::uint8_t>(word));
}

}  // namespace streams_sim
