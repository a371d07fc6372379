/// @file
/// Holds threads' accesses back until it is known which of them meet a stream's work.
#include "tracing/loans.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "memory/arena.hpp"
#include "system.hpp"
#include "tracing/byte_set.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

struct Offer {
  trace::HostAction action;
  Stack stack;
  Mode mode;
  std::vector<Window> runs;
};

struct Download {
  Window bytes;
  trace::StreamId stream;
};

bool overlap(Window a, Window b) {
  return a.begin - b.begin < b.bytes || b.begin - a.begin < a.bytes;
}

Window hull_of(Window a, Window b) {
  if (a.bytes == 0) return b;
  const std::uintptr_t begin = std::min(a.begin, b.begin);
  return {begin, std::max(a.begin + a.bytes, b.begin + b.bytes) - begin};
}

struct Loans {
  std::map<std::uintptr_t, std::uintptr_t> lent;  ///< From begin to end.
  std::deque<Download> downloads;
  Window hull;  ///< Around what is lent or registered.
  std::int64_t pending_functions = 0;
  std::vector<Offer> offers;
  std::vector<Window> blocks;
  std::size_t held_bytes = 0;

  [[nodiscard]] bool is_lent(Window bytes) const {
    const auto next = lent.lower_bound(bytes.begin + bytes.bytes);
    return next != lent.begin() && std::prev(next)->second > bytes.begin;
  }
};

Loans& loans() {
  static auto* const all = new Loans;
  return *all;
}

/// A block that stays in quarantine keeps its addresses, and gives up its pages if it has many.
void keep_for_ever(Window block) {
  constexpr std::size_t large = std::size_t{1} << 20U;
  if (block.bytes >= large) discard_pages(block);
}

void hold(std::size_t bytes) {
  constexpr std::size_t most_held = std::size_t{256} << 20U;
  Loans& all = loans();
  all.held_bytes += bytes;
  if (all.pending_functions > 0 && all.held_bytes < most_held) return;
  if (all.pending_functions > 0) {
    note_blind_spot(
        "the host touched or freed too much ordinary memory while host functions were pending; not "
        "all of it was checked against theirs");
  }
  settle_loans();
}

}  // namespace

void lend(Window bytes) {
  if (tracer() == nullptr || bytes.bytes == 0) return;
  Loans& all = loans();
  all.hull = hull_of(all.hull, bytes);
  while (all.is_lent(bytes)) {
    const auto other = std::prev(all.lent.lower_bound(bytes.begin + bytes.bytes));
    bytes = hull_of(bytes, {other->first, other->second - other->first});
    all.lent.erase(other);
  }
  all.lent[bytes.begin] = bytes.begin + bytes.bytes;
}

void watch_registered(Window bytes) { loans().hull = hull_of(loans().hull, bytes); }

void watch_download(Window bytes, trace::StreamId stream) {
  constexpr std::size_t most_watched = 16;
  std::deque<Download>& downloads = loans().downloads;
  if (downloads.size() == most_watched) downloads.pop_front();
  downloads.push_back({bytes, stream});
}

void forget_downloads(std::optional<trace::StreamId> stream) {
  std::deque<Download>& all = loans().downloads;
  const auto is_done = [&](const Download& each) { return !stream || each.stream == stream; };
  all.erase(std::remove_if(all.begin(), all.end(), is_done), all.end());
}

void count_pending_functions(int change) { loans().pending_functions += change; }

Window ordinary_memory_to_watch() {
  const Loans& all = loans();
  if (all.pending_functions > 0) return {0, UINTPTR_MAX};
  Window hull = all.hull;
  for (const Download& download : all.downloads) hull = hull_of(hull, download.bytes);
  return hull;
}

bool reads_download(Window bytes) {
  std::deque<Download>& all = loans().downloads;
  const auto is_read = [&](const Download& each) { return overlap(each.bytes, bytes); };
  const auto rest = std::remove_if(all.begin(), all.end(), is_read);
  const bool any = rest != all.end();
  all.erase(rest, all.end());
  return any;
}

bool may_be_lent(Window bytes) { return loans().pending_functions > 0 || loans().is_lent(bytes); }

void offer(const trace::HostAction& action, Stack stack, Mode mode, std::vector<Window> runs) {
  const std::size_t bytes = sizeof(Offer) + (runs.size() * sizeof(Window));
  loans().offers.push_back({action, stack, mode, std::move(runs)});
  hold(bytes);
}

void quarantine(Window block, bool is_lent) {
  if (is_lent) return keep_for_ever(block);
  loans().blocks.push_back(block);
  hold(block.bytes);
}

void settle_loans() {
  Loans& all = loans();
  for (Offer& each : std::exchange(all.offers, {})) {
    const auto is_private = [&](Window run) { return !all.is_lent(run); };
    each.runs.erase(std::remove_if(each.runs.begin(), each.runs.end(), is_private),
                    each.runs.end());
    if (each.runs.empty() || tracer() == nullptr) continue;
    each.action.site = tracer()->site(each.stack);
    each.action.accesses = describe(each.runs, each.mode);
    record(each.action);
  }
  for (const Window block : std::exchange(all.blocks, {})) {
    if (all.is_lent(block)) {
      keep_for_ever(block);
    } else {
      system_free()(reinterpret_cast<void*>(block.begin));
    }
  }
  all.held_bytes = 0;
}

}  // namespace streams::sim
