/// @file
/// The functions that `-fsanitize=thread` makes a program call before each access, and stand-ins
/// for the C library's bulk operations. ThreadSanitizer's own library is never linked.

#include <algorithm>
#include <cstring>

#include "access_sites.hpp"
#include "grid.hpp"

namespace streams::sim::executor {
namespace {

enum class Sharing : std::uint8_t { Volatile, Atomic };

// Only one thread runs at a time, so once this has returned a plain access is atomic.
template <Mode How, std::size_t Bytes>
void before_shared_access(const volatile void* pointer, Sharing sharing, const void* caller) {
  const auto* const address = const_cast<const void*>(pointer);
  SiteTable& sites = *current_sites;
  if (sites.is_muted) return;
  const bool is_host = sites.grid_observer == nullptr;
  if (is_host) {
    host_poll();
  } else if (!is_write(How)) {
    GridCall()->pay_for_last_poll();
  }
  Site& site = sites.note<How, Bytes>(address, caller);
  const Space space = site.space;
  if (is_host || space == Space::Private) return;
  if (space == Space::Shared && sharing == Sharing::Volatile) GridCall()->keep_lanes_in_step();
  if (is_write(How)) return;
  const bool is_repeat = GridCall()->note_poll(space, address, Bytes);
  if (is_repeat && space != Space::Shared) --site.accesses;  // waiting is not work
}

template <class T>
T atomic_load(const volatile T* address, const void* caller) {
  before_shared_access<Mode::SynchronizingRead, sizeof(T)>(address, Sharing::Atomic, caller);
  return __atomic_load_n(address, __ATOMIC_SEQ_CST);
}

template <class T>
void before_atomic_store(volatile T* address, const void* caller) {
  before_shared_access<Mode::SynchronizingWrite, sizeof(T)>(address, Sharing::Atomic, caller);
}

template <class T>
void before_atomic_update(volatile T* address, const void* caller) {
  atomic_load(address, caller);
  before_atomic_store(address, caller);
}

void note_range(const void* pointer, std::size_t bytes, Mode mode, const void* caller) {
  constexpr std::size_t largest_piece = std::size_t{1} << 30U;
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  for (std::size_t done = 0; done < bytes; done += largest_piece) {
    current_sites->note({address + done, std::min(largest_piece, bytes - done), mode, caller});
  }
}

void note_bulk(const void* address, std::size_t bytes, Mode mode, const void* caller) {
  if (bytes == 0) return;
  const auto begin = reinterpret_cast<std::uintptr_t>(address);
  if (current_sites->grid_observer != nullptr) {
    note_range(address, bytes, mode, caller);
  } else if (!host_sites.is_muted && is_watched_on_host(begin, bytes)) {
    host_access(begin, bytes, mode, caller);
  }
}

void count_bulk(std::size_t bytes) {
  if (current_sites->grid_observer == nullptr) host_work.bulk_bytes += bytes;
}

}  // namespace

#define STREAMS_CALLER __builtin_return_address(0)

#define STREAMS_ACCESS_HOOKS(bytes)                                                   \
  void __tsan_read##bytes(void* address) {                                            \
    current_sites->note<Mode::Read, bytes>(address, STREAMS_CALLER);                  \
  }                                                                                   \
  void __tsan_write##bytes(void* address) {                                           \
    current_sites->note<Mode::Write, bytes>(address, STREAMS_CALLER);                 \
  }                                                                                   \
  void __tsan_volatile_read##bytes(void* address) {                                   \
    before_shared_access<Mode::SynchronizingRead, bytes>(address, Sharing::Volatile,  \
                                                         STREAMS_CALLER);             \
  }                                                                                   \
  void __tsan_volatile_write##bytes(void* address) {                                  \
    before_shared_access<Mode::SynchronizingWrite, bytes>(address, Sharing::Volatile, \
                                                          STREAMS_CALLER);            \
  }

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define STREAMS_UPDATE_HOOK(bits, T, name, builtin)                             \
  T __tsan_atomic##bits##_##name(volatile T* address, T value, int /*order*/) { \
    before_atomic_update(address, STREAMS_CALLER);                              \
    return builtin(address, value, __ATOMIC_SEQ_CST);                           \
  }

#define STREAMS_EXCHANGE_HOOK(bits, T, strength)                                                 \
  bool __tsan_atomic##bits##_compare_exchange_##strength(volatile T* address, T* expected,       \
                                                         T value, int /*order*/, int /*else*/) { \
    before_atomic_update(address, STREAMS_CALLER);                                               \
    return __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST,        \
                                       __ATOMIC_SEQ_CST);                                        \
  }

#define STREAMS_ATOMIC_HOOKS(bits, T)                                             \
  T __tsan_atomic##bits##_load(const volatile T* address, int /*order*/) {        \
    return atomic_load(address, STREAMS_CALLER);                                  \
  }                                                                               \
  void __tsan_atomic##bits##_store(volatile T* address, T value, int /*order*/) { \
    before_atomic_store(address, STREAMS_CALLER);                                 \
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
  count_bulk(bytes);
  return bytes == 0 ? to : std::memmove(to, from, bytes);
}

[[gnu::alias("streams_sim_memmove")]] void* streams_sim_memcpy(void* to, const void* from,
                                                               std::size_t bytes);

void streams_sim_count_streamed_bytes(std::size_t bytes) { count_bulk(bytes); }
void* streams_sim_memset(void* to, int value, std::size_t bytes) {
  note_bulk(to, bytes, Mode::Write, STREAMS_CALLER);
  count_bulk(bytes);
  return bytes == 0 ? to : std::memset(to, value, bytes);
}

int streams_sim_memcmp(const void* a, const void* b, std::size_t bytes) {
  note_bulk(a, bytes, Mode::Read, STREAMS_CALLER);
  note_bulk(b, bytes, Mode::Read, STREAMS_CALLER);
  count_bulk(bytes);
  return bytes == 0 ? 0 : std::memcmp(a, b, bytes);
}

}  // extern "C"

}  // namespace streams::sim::executor
