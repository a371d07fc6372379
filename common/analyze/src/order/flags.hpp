/// @file
/// What a look at a flag or a counter orders: its reader comes after the writes that it saw.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "order/happens_before.hpp"

namespace streams::analyze {

/// Whether a conflict between plain accesses is one of two nodes that also share a flag or a
/// counter. Without ticks, nothing tells whether one of them waited for the other there.
[[nodiscard]] bool may_signal(const WorkGraph& graph, const Conflict& conflict);

/// Is shown the steps in the order of the run, so a look sees the writes that it conflicts with.
class Flags {
 public:
  explicit Flags(const WorkGraph& graph);

  /// Whether the trace has any volatile or atomic read.
  [[nodiscard]] bool any_looks() const { return !looked_at_.empty(); }

  /// Keeps the clock of a step, if some look may come to see one of its touches.
  void publish(const std::vector<Touch>& touches, const Clock& clock);

  /// If the later touch is a look, adds the write that it saw to its reader's clock.
  void see(const Conflict& conflict, Clock& reader);

  /// Whether two unordered touches are meant to meet: two atomic updates, or a look at what is
  /// written as a flag or a counter.
  bool is_deliberate(const Conflict& conflict);

  /// Whether two unordered touches are no race as yet, since the first may be one round of a loop
  /// that waits for the second. They are one if its reader never sees that write.
  bool may_be_waiting(const Conflict& conflict);

  /// Hands over those of them that stayed unseen.
  [[nodiscard]] std::vector<Conflict> take_unseen();

  /// Whether a look saw a plain write that it had not waited for, and may have been lucky.
  [[nodiscard]] bool any_first_look_saw() const { return any_first_look_saw_; }

  /// A deliberate look whose reader saw nothing at all of the work that wrote there later.
  [[nodiscard]] std::optional<Conflict> look_in_vain() const;

 private:
  /// A node, or else a thread.
  using Reader = std::pair<NodeIndex, trace::ThreadId>;

  void find_polling_copies();
  [[nodiscard]] bool is_look_at(const Touch& touch, const Touch& write) const;
  [[nodiscard]] bool is_value_wait(const Touch& look) const;
  [[nodiscard]] bool is_data(const Touch& look, const Touch& write) const;
  [[nodiscard]] Reader reader_of(const Touch& touch) const;
  [[nodiscard]] bool is_same_place(const Touch& a, const Touch& b) const;

  const WorkGraph& graph_;
  IntervalSet looked_at_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Clock> published_;  ///< By epoch.
  std::map<Reader, std::deque<Conflict>> waiting_;
  std::vector<Conflict> given_up_;
  std::set<NodeIndex> polling_copies_;
  /// By reader and writing node: the first look that came too early, unless one has seen a write.
  std::map<std::pair<Reader, NodeIndex>, std::optional<Conflict>> in_vain_;
  bool any_first_look_saw_ = false;
};

}  // namespace streams::analyze
