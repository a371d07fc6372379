/// @file
/// Shadow memory.
#include "order/shadow.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace streams::analyze {
namespace {

constexpr std::uint32_t fewest_runs_for_a_table = 9;
constexpr std::size_t most_tables = 32;

/// Calls `visit(columns, rows)` with the parts of `bytes` in a table of this width.
template <typename Visit>
void for_each_rectangle(Stretch bytes, std::uint64_t width, Visit visit) {
  const Stretch rows{bytes.begin / width, bytes.end / width};
  const Stretch columns{bytes.begin % width, bytes.end % width};
  if (rows.begin == rows.end) return visit(columns, Stretch{rows.begin, rows.begin + 1});
  const std::uint64_t first_whole = rows.begin + (columns.begin > 0 ? 1 : 0);
  if (columns.begin > 0) visit(Stretch{columns.begin, width}, Stretch{rows.begin, first_whole});
  if (first_whole < rows.end) visit(Stretch{0, width}, Stretch{first_whole, rows.end});
  if (columns.end > 0) visit(Stretch{0, columns.end}, Stretch{rows.end, rows.end + 1});
}

/// The same for a touch whose stride is the table's width.
template <typename Visit>
void for_each_rectangle(const Touch& touch, Visit visit) {
  for_each_rectangle(touch.run(0), touch.stride, [&](Stretch columns, Stretch rows) {
    visit(columns, Stretch{rows.begin, rows.begin + touch.count});
  });
}

bool is_same_touch(const Touch& a, const Touch& b) {
  return a.node == b.node && a.host == b.host && a.epoch.count == b.epoch.count &&
         a.mode == b.mode && a.manner == b.manner && a.exact == b.exact &&
         a.synchronizing == b.synchronizing;
}

}  // namespace

void Shadow::add_conflicts(const History& history, const Touch& touch,
                           std::vector<Conflict>& conflicts) {
  const auto add_conflict = [&](const Touch& earlier) {
    const bool repeats = !conflicts.empty() && is_same_touch(conflicts.back().earlier, earlier) &&
                         is_same_touch(conflicts.back().later, touch) &&
                         conflicts.back().later.begin == touch.begin &&
                         (earlier.exact || conflicts.back().earlier.begin == earlier.begin);
    if (!repeats) conflicts.push_back({earlier, touch});
  };
  if (history.writer.bytes > 0) add_conflict(history.writer);
  if (touch.writes()) {
    for (const Touch& reader : history.readers.touches) add_conflict(reader);
  }
  // Atomic updates commute. The last is listed all the same, for the sake of their stream's order.
  const bool updates = touch.writes() && touch.synchronizing && !touch.stores();
  for (const Touch& other : history.updaters.touches) {
    if (!updates || other.stores() || &other == &history.updaters.touches.back()) {
      add_conflict(other);
    }
  }
}

void Shadow::find_flat(const Touch& touch, std::vector<Conflict>& conflicts) const {
  for (auto at = flat_.first_ending_after(touch.begin); at != flat_.end();) {
    const std::uint64_t number = touch.first_run_ending_after(at->first);
    if (number >= touch.count) return;
    const Stretch run = touch.run(number);
    if (run.begin < at->second.end) {
      add_conflicts((at++)->second.value, touch, conflicts);
    } else {
      at = flat_.first_ending_after(run.begin);
    }
  }
}

void Shadow::find(const Touch& touch, std::vector<Conflict>& conflicts) {
  find_flat(touch, conflicts);
  for (const auto& entry : tables_) {
    const Table& table = entry.second;
    if (!table.hulls.overlaps(touch.hull())) continue;
    const auto search = [&](Stretch columns, Stretch rows) {
      table.columns.for_each_in(columns, [&](const Ledger& ledger) {
        ledger.for_each_in(rows,
                           [&](const History& each) { add_conflicts(each, touch, conflicts); });
      });
    };
    if (touch.stride == entry.first) {
      for_each_rectangle(touch, search);
    } else if (can_afford(touch)) {
      for (std::uint32_t i = 0; i < touch.count; ++i) {
        for_each_rectangle(touch.run(i), entry.first, search);
      }
    }
  }
}

void Shadow::record(const Touch& touch) {
  if (touch.count >= fewest_runs_for_a_table &&
      (tables_.size() < most_tables || tables_.count(touch.stride) > 0)) {
    Table& table = tables_[touch.stride];
    table.hulls.join(touch.hull());
    for_each_rectangle(touch, [&](Stretch columns, Stretch rows) {
      table.columns.update(columns, [&](Ledger& ledger) { record_in(ledger, rows, touch); });
    });
  } else if (can_afford(touch)) {
    for (std::uint32_t i = 0; i < touch.count; ++i) record_in(flat_, touch.run(i), touch);
  }
  // An old touch that stays does no harm, and cutting rows out of a table would take it apart.
  if (touch.count == 1 && touch.writes() && !touch.synchronizing)
    forget_in_tables(touch.hull(), true);
}

void Shadow::record_in(Ledger& ledger, Stretch stretch, const Touch& touch) const {
  if (touch.writes() && !touch.synchronizing) {
    History& history = ledger.whole(stretch);
    history.writer = touch;
    history.readers.touches.clear();
    history.updaters.touches.clear();
    return;
  }
  ledger.update(stretch, [&](History& history) {
    add(touch.writes() ? history.updaters : history.readers, touch);
  });
}

void Shadow::forget(Stretch bytes) {
  flat_.erase(bytes);
  forget_in_tables(bytes, false);
}

void Shadow::forget_in_tables(Stretch bytes, bool only_whole_hulls) {
  for (auto entry = tables_.begin(); entry != tables_.end();) {
    Table& table = entry->second;
    const auto hull = table.hulls.first_ending_after(bytes.begin);
    const bool overlaps = hull != table.hulls.end() && hull->first < bytes.end;
    if (overlaps &&
        (!only_whole_hulls || (bytes.begin <= hull->first && hull->second.end <= bytes.end))) {
      for_each_rectangle(bytes, entry->first, [&](Stretch columns, Stretch rows) {
        table.columns.update(columns, [&](Ledger& ledger) { ledger.erase(rows); });
      });
      table.hulls.erase(bytes);
    }
    entry = table.hulls.empty() ? tables_.erase(entry) : std::next(entry);
  }
}

void Shadow::clear() {
  flat_ = {};
  tables_.clear();
}

bool Shadow::can_afford(const Touch& touch) {
  if (touch.count < fewest_runs_for_a_table) return true;
  const bool is_affordable = touch.count <= runs_left_;
  runs_left_ -= is_affordable ? touch.count : 0;
  left_some_out_ = left_some_out_ || !is_affordable;
  return is_affordable;
}

/// Now and then, drops the touches that a later one of the same stream or thread stands for.
void Shadow::add(Sharers& sharers, const Touch& touch) const {
  std::vector<Touch>& touches = sharers.touches;
  touches.push_back(touch);
  if (touches.size() < sharers.thin_at) return;
  std::unordered_map<std::size_t, NodeIndex> latest;
  std::unordered_set<NodeIndex> heirs;
  const auto is_outdated = [&](const Touch& each) {
    const bool on_host = each.node == no_node;
    const std::size_t owner = on_host ? (2 * index(graph_.trace.host_actions[each.host].thread)) + 1
                                      : 2 * index(graph_.nodes[each.node].stream());
    const std::size_t key = (16 * owner) + (2 * index(each.manner)) + (each.synchronizing ? 1 : 0);
    const auto [later, is_latest] = latest.try_emplace(key, each.node);
    // The nodes of one graph launch share a stream, and need not follow each other.
    if (is_latest || later->second == each.node) return !is_latest;
    if (graph_.nodes[later->second].call == graph_.nodes[each.node].call) return false;
    heirs.insert(later->second);
    return true;
  };
  touches.erase(touches.begin(),
                std::remove_if(touches.rbegin(), touches.rend(), is_outdated).base());
  for (Touch& each : touches) each.is_heir = each.is_heir || heirs.count(each.node) > 0;
  sharers.thin_at = (2 * touches.size()) + 16;
}

}  // namespace streams::analyze
