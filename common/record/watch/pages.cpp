/// @file
/// Counts each page's guards, and keeps its protection in line with them.
#include "pages.hpp"

#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>

#include <array>
#include <atomic>
#include <map>
#include <utility>

#include "host_accesses.hpp"
#include "signals.hpp"

namespace streams::record::watch {
namespace {

/// An access that is stepped over costs about 10 microseconds. So the host gets this many in a
/// page, and once the whole process has had its share, only two.
constexpr std::uint16_t most_steps_in_page = 4200;
constexpr std::uint64_t most_thorough_steps = 30'000;

/// Apart from the pages, so that a process with none pays next to nothing for a system call.
std::atomic<bool> has_pages{false};
std::atomic<std::uint64_t> rounds{0};

enum class Protection : std::uint8_t { Open, ReadOnly, Closed };

struct Page {
  std::uint32_t readers = 0;
  std::uint32_t writers = 0;
  std::uint16_t blocks = 0;  ///< That lie in it.
  std::uint16_t openers = 0;
  std::uint16_t steps = 0;  ///< Since it was last guarded.
  bool is_given_up = false;
  bool is_managed = false;
  bool is_shared = false;  ///< With memory that is not CUDA's, so it is never protected.
  Protection protection = Protection::Open;

  [[nodiscard]] bool is_guarded() const {
    return blocks > 0 && !is_shared && !is_given_up && readers + writers > 0;
  }

  [[nodiscard]] Protection wanted() const {
    if (!is_guarded() || openers > 0) return Protection::Open;
    return writers > 0 || is_managed ? Protection::Closed : Protection::ReadOnly;
  }
};

/// The GPU obeys the protection of managed memory too, but not a protection key. A new key denies
/// access to every thread. @return -1 if the processor has none.
int managed_key() {
  static const int key = pkey_alloc(0, PKEY_DISABLE_ACCESS);
  return key;
}

bool protect(Stretch pages, Protection protection, bool is_managed) {
  constexpr std::array<int, 3> allowed{PROT_READ | PROT_WRITE, PROT_READ, PROT_NONE};
  void* const start = reinterpret_cast<void*>(pages.begin);
  const std::size_t bytes = pages.end - pages.begin;
  if (!is_managed) return mprotect(start, bytes, allowed[static_cast<int>(protection)]) == 0;
  if (managed_key() < 0) return protection == Protection::Open;
  return pkey_mprotect(start, bytes, allowed[0],
                       protection == Protection::Open ? 0 : managed_key()) == 0;
}

class Pages {
 public:
  /// Holds the lock, and keeps signals from the thread meanwhile.
  class Lock {
   public:
    explicit Lock(Pages& pages) : pages_(pages) {
      while (pages_.is_locked_.exchange(true, std::memory_order_acquire)) sched_yield();
    }
    ~Lock() { pages_.is_locked_.store(false, std::memory_order_release); }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;

   private:
    NoSignals no_signals_;
    Pages& pages_;
  };

  Pages() {
    // The thread that held it is not in the child.
    pthread_atfork(nullptr, nullptr, [] { immortal<Pages>().is_locked_ = false; });
  }

  Page* find(Handle address) {
    const auto chunk = chunks_.find(address / chunk_bytes);
    return chunk == chunks_.end() ? nullptr : &chunk->second[address % chunk_bytes / page_bytes];
  }

  void add(Stretch stretch) {
    for (Handle at = stretch.begin / chunk_bytes; at * chunk_bytes < stretch.end; ++at) chunks_[at];
  }

  /// Calls `change` for each known page of the stretch, and protects it as it then wants.
  template <typename Change>
  void update(Stretch stretch, Change change) {
    Batch batch;
    for (auto chunk = chunks_.lower_bound(stretch.begin / chunk_bytes);
         chunk != chunks_.end() && chunk->first * chunk_bytes < stretch.end; ++chunk) {
      const Handle base = chunk->first * chunk_bytes;
      for (Handle at = std::max(base, stretch.begin / page_bytes * page_bytes);
           at < std::min(base + chunk_bytes, stretch.end); at += page_bytes) {
        Page& page = chunk->second[(at - base) / page_bytes];
        change(page, at);
        if (page.wanted() == page.protection) continue;
        page.protection = page.wanted();
        if (batch.pages.end != at || batch.protection != page.protection ||
            batch.is_managed != page.is_managed) {
          apply(batch);
          batch = {{at, at}, page.protection, page.is_managed};
        }
        batch.pages.end += page_bytes;
      }
    }
    apply(batch);
  }

  std::uint64_t changes = 0;
  std::uint64_t steps = 0;

 private:
  static constexpr Handle chunk_bytes = 512 * page_bytes;

  struct Batch {
    Stretch pages;
    Protection protection = Protection::Open;
    bool is_managed = false;
  };

  void apply(const Batch& batch) {
    if (batch.pages.begin == batch.pages.end) return;
    ++changes;
    if (protect(batch.pages, batch.protection, batch.is_managed)) return;
    if (batch.protection == Protection::Open) return;  // It has gone with its context.
    note_missed(batch.is_managed
                    ? "the host's accesses to managed memory cannot be watched without the "
                      "processor's protection keys"
                    : "the system refused to protect pinned memory, so the host's accesses to it "
                      "were not watched");
  }

  std::atomic<bool> is_locked_{false};
  std::map<Handle, std::array<Page, chunk_bytes / page_bytes>> chunks_;
};

}  // namespace

void add_pages(Stretch block, bool is_managed, bool is_shared) {
  catch_host_accesses();
  auto& pages = immortal<Pages>();
  const Pages::Lock lock(pages);
  has_pages = true;
  pages.add(block);
  pages.update(block, [&](Page& page, Handle at) {
    ++page.blocks;
    page.is_managed = is_managed;
    page.is_shared = is_shared && (at < block.begin || at + page_bytes > block.end);
  });
}

void remove_pages(Stretch block) {
  auto& pages = immortal<Pages>();
  const Pages::Lock lock(pages);
  pages.update(block, [](Page& page, Handle) { --page.blocks; });
}

void guard(const Use& use) {
  auto& pages = immortal<Pages>();
  const Pages::Lock lock(pages);
  ++rounds;
  bool any_shared = false;
  pages.update(use.stretch, [&](Page& page, Handle) {
    ++(use.writes ? page.writers : page.readers);
    page.steps = 0;
    page.is_given_up = false;
    any_shared = any_shared || page.is_shared;
  });
  if (any_shared)
    note_limit(
        "not checked: the host's accesses to the first and last page of memory from "
        "cudaHostRegister, unless it fills them");
}

void release(const Use& use) {
  auto& pages = immortal<Pages>();
  const Pages::Lock lock(pages);
  ++rounds;
  pages.update(use.stretch, [&](Page& page, Handle) {
    std::uint32_t& count = use.writes ? page.writers : page.readers;
    if (count > 0) --count;
  });
}

bool open_pages(Stretch stretch) {
  if (!has_pages) return false;
  auto& pages = immortal<Pages>();
  const Pages::Lock lock(pages);
  bool any_known = false;
  pages.update(stretch, [&](Page& page, Handle) { any_known = any_known || page.blocks > 0; });
  if (any_known) pages.update(stretch, [](Page& page, Handle) { ++page.openers; });
  return any_known;
}

std::uint64_t guard_round() { return rounds; }

void close_pages(Stretch stretch) {
  auto& pages = immortal<Pages>();
  const Pages::Lock lock(pages);
  pages.update(stretch, [](Page& page, Handle) {
    if (page.openers > 0) --page.openers;
  });
}

FaultIs take_fault(Handle address, bool is_repeat) {
  auto& pages = immortal<Pages>();
  const Pages::Lock lock(pages);
  const Page* const known = pages.find(address);
  if (known == nullptr) return FaultIs::Foreign;
  if (known->protection == Protection::Open) {
    // If nothing has changed since the last try, the fault has another cause.
    static thread_local std::uint64_t changes_at_last_try = 0;
    const bool is_new = std::exchange(changes_at_last_try, pages.changes) != pages.changes;
    return is_new ? FaultIs::Outdated : FaultIs::Foreign;
  }
  pages.update({address, address + 1}, [&](Page& page, Handle) {
    if (!is_repeat) {
      const bool is_thorough = ++pages.steps < most_thorough_steps;
      page.is_given_up = ++page.steps > (is_thorough ? most_steps_in_page : 2);
    }
    if (!page.is_given_up) ++page.openers;
  });
  return known->is_given_up ? FaultIs::LastSeen : FaultIs::Step;
}

}  // namespace streams::record::watch
