/// @file
/// The journal's file: one large mapping, of which the disk backs as much as is needed.
#include "journal_writer.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <map>
#include <mutex>
#include <new>
#include <string>
#include <utility>

namespace streams::record {
namespace {

constexpr std::size_t largest_journal = std::size_t{2} << 30U;
constexpr std::size_t growth_step = std::size_t{1} << 20U;
constexpr std::size_t least_room_ahead = 8 * growth_step;

struct JournalFile {
  std::mutex mutex;  ///< Held to open and to grow.
  int descriptor = -1;
  bool tried = false;
  bool full = false;
  std::atomic<char*> base{nullptr};
  std::atomic<std::size_t> used{0};
  std::atomic<std::size_t> backed{0};
  std::size_t used_at_last_growth = 0;
};

JournalFile journal;
thread_local std::uint32_t cached_thread_id = 0;

/// Reserves a step's disk blocks: touching a mapped page that a full disk cannot back is SIGBUS,
/// and growing a file past the process's limit is SIGXFSZ. @return an error number, or 0.
int reserve_step(std::size_t from) noexcept {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &limit);
  if (from + growth_step > std::min<rlim_t>(largest_journal, limit.rlim_cur)) return EFBIG;
  return posix_fallocate(journal.descriptor, static_cast<off_t>(from), growth_step);
}

bool back_up_to(std::size_t end) noexcept {
  const std::lock_guard lock(journal.mutex);
  while (journal.backed < end && !journal.full) {
    const int error = reserve_step(journal.backed);
    if (error == 0) journal.backed += growth_step;
    journal.full = error != 0 && error != EINTR;
  }
  return journal.backed >= end;
}

void forget_parents_journal() {
  new (&journal) JournalFile;
  cached_thread_id = 0;
}

char* map_new_journal(const char* folder) {
  std::string path = std::string(folder) + "/" + std::to_string(getpid()) + "-XXXXXX";
  journal.descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (journal.descriptor < 0) return nullptr;
  errno = reserve_step(0);
  if (errno != 0) return nullptr;
  void* const base =
      mmap(nullptr, largest_journal, PROT_READ | PROT_WRITE, MAP_SHARED, journal.descriptor, 0);
  return base == MAP_FAILED ? nullptr : static_cast<char*>(base);
}

struct InternedNames {
  std::mutex mutex;
  std::map<std::string, NameId, std::less<>> ids;
};

}  // namespace

Timestamp now() noexcept {
  constexpr Timestamp nanoseconds_per_second = 1'000'000'000;
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (static_cast<Timestamp>(time.tv_sec) * nanoseconds_per_second) +
         static_cast<Timestamp>(time.tv_nsec);
}

std::uint32_t this_thread_id() noexcept {
  if (cached_thread_id == 0) cached_thread_id = static_cast<std::uint32_t>(syscall(SYS_gettid));
  return cached_thread_id;
}

bool open_journal() noexcept {
  if (journal_is_open()) return true;
  [[maybe_unused]] static const int registered =
      pthread_atfork(nullptr, nullptr, forget_parents_journal);
  const std::lock_guard lock(journal.mutex);
  const char* const folder = std::getenv(folder_variable);
  if (journal.tried || folder == nullptr) return journal_is_open();
  journal.tried = true;

  char* const base = map_new_journal(folder);
  if (base == nullptr) {
    std::fprintf(stderr, "streamscope: process %d is not recorded: cannot write in %s: %s\n",
                 getpid(), folder, std::strerror(errno));
    return false;
  }
  (new (base) JournalHeader)->pid = static_cast<std::uint32_t>(getpid());
  journal.used = sizeof(JournalHeader);
  journal.backed = growth_step;
  journal.base = base;
  return true;
}

bool journal_is_open() noexcept { return journal.base.load(std::memory_order_acquire) != nullptr; }

void grow_journal_ahead() noexcept {
  if (!journal_is_open()) return;
  // A program that does nothing but launch writes more than the least room between two calls.
  const std::size_t used = journal.used;
  const std::size_t written = used - std::exchange(journal.used_at_last_growth, used);
  back_up_to(used + std::max(least_room_ahead, 2 * written));
  // Adding nothing to a word takes its page fault here, whatever another thread is writing.
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  for (std::size_t at = (journal.used / page + 1) * page; at < journal.backed; at += page) {
    __atomic_fetch_add(reinterpret_cast<volatile std::uint64_t*>(journal.base.load() + at), 0,
                       __ATOMIC_RELAXED);
  }
}

void count_lost_entry() noexcept {
  if (journal_is_open()) ++reinterpret_cast<JournalHeader*>(journal.base.load())->lost_entries;
}

void* append_bytes(EntryType type, std::string_view entry, std::string_view tail) noexcept {
  char* const base = journal.base.load(std::memory_order_acquire);
  if (base == nullptr) return nullptr;
  const std::size_t bytes = entry.size() + tail.size();
  const std::size_t start = journal.used.fetch_add(entry_extent(bytes));
  const std::size_t end = start + entry_extent(bytes);
  if (end > journal.backed && !back_up_to(end)) {
    count_lost_entry();
    return nullptr;
  }
  auto* const header = reinterpret_cast<EntryHeader*>(base + start);
  char* const payload = base + start + sizeof(EntryHeader);
  header->bytes = static_cast<std::uint32_t>(bytes);
  std::atomic_thread_fence(std::memory_order_release);
  std::memcpy(payload, entry.data(), entry.size());
  if (!tail.empty()) std::memcpy(payload + entry.size(), tail.data(), tail.size());
  std::atomic_thread_fence(std::memory_order_release);
  header->type = type;
  // Nothing has touched the next entry's lines yet. They can arrive while the program goes on.
  constexpr std::size_t cache_line = 64;
  for (std::size_t line = 1; line <= 3; ++line)
    __builtin_prefetch(base + end + line * cache_line, 1);
  return payload;
}

NameId intern(std::string_view text) {
  auto& names = immortal<InternedNames>();
  const std::lock_guard lock(names.mutex);
  if (const auto known = names.ids.find(text); known != names.ids.end()) return known->second;
  const auto id = static_cast<NameId>(names.ids.size() + 1);
  names.ids.emplace(text, id);
  append(NameEntry{id}, text);
  return id;
}

}  // namespace streams::record
