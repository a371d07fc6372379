/// @file
/// A cause of lost time: where it is, the edit that removes it, and that edit in words.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "findings/wording.hpp"
#include "timing/work_list.hpp"

namespace streams::analyze {

/// A call that an edit would change.
struct Suspect {
  Suspect(const Step& changed, Time lost = {}, NodeIndex held_by = no_node)
      : call(changed.source),
        leader(changed.source),
        step(changed.origin),
        node(changed.tasks.empty() ? no_node : changed.tasks.back().node),
        other(held_by),
        delay(lost) {}

  /// Keeps the worst of several delays.
  void blame(NodeIndex held_by, Time lost) {
    if (other != no_node && lost <= delay) return;
    other = held_by;
    delay = std::max(lost, Time{});
  }

  const trace::Call* call;
  const trace::Call*
      leader;  ///< Suspects whose leaders share a line are edited, or left, together.
  StepIndex step;
  NodeIndex node;
  NodeIndex other;        ///< The work that it waited for or held up, if any.
  Time delay;             ///< As observed. It picks the example; the cost comes from a replay.
  std::size_t count = 1;  ///< How many of its kind belong together.
};

/// The suspects that are to be edited.
struct Chosen {
  /// Null if the step is to be left as it is.
  [[nodiscard]] const Suspect* operator()(const Step& step) const { return by_origin[step.origin]; }

  std::vector<const Suspect*> by_origin;
};

/// The words of a finding.
struct Advice {
  std::string message;
  std::string fix;
  std::string lesson;
};

/// A suspect in words.
struct Example {
  [[nodiscard]] std::string call() const { return call_text(analysis.trace, *suspect.call); }
  [[nodiscard]] std::string work() const { return node_text(analysis.graph, suspect.node); }
  [[nodiscard]] std::string delay() const { return duration_text(suspect.delay); }
  [[nodiscard]] std::string other() const {
    if (suspect.other == no_node) return "other work";
    std::string text = node_text(analysis.graph, suspect.other);
    return suspect.node != no_node && text == work() ? "another like it" : text;
  }

  /// The words that suit the program.
  [[nodiscard]] const char* either(const char* in_cuda, const char* in_pytorch) const {
    return analysis.is_pytorch ? in_pytorch : in_cuda;
  }

  /// What comes of a wait of the host's, where data is not known.
  [[nodiscard]] const char* stall() const {
    return has_side_copies
               ? "the kernels then wait for the host, or for a copy that could run beside them"
               : "the GPU then idles while the host prepares more work";
  }

  const Analysis& analysis;
  const Suspect& suspect;
  bool has_side_copies = false;
};

/// One file of causes/ defines each.
struct Cause {
  FindingId id;
  /// At most one suspect for each step of an unedited list; none if the edit cannot help.
  std::vector<Suspect> (*find)(const WorkList& list);
  void (*edit)(WorkList& list, const Chosen& chosen);
  Advice (*advise)(const Example& example);
  bool needs_data = false;  ///< Its edit is safe only if it is known what shares data with what.
};

extern const Cause read_back, pageable_copy, page_faults, peer_staged, pool_trim, graph_rebuilt,
    small_copies, lazy_load, implicit_sync, default_stream, host_sync, host_function, shared_queue,
    event_wait, one_stream, copy_beside, whole_job, host_work, launch_bound;

/// In the order in which edits are made. Where two would cure the same delay, the earlier is
/// blamed: it is the more specific.
inline constexpr std::array causes{&read_back,     &pageable_copy,  &page_faults,  &peer_staged,
                                   &pool_trim,     &graph_rebuilt,  &small_copies, &lazy_load,
                                   &implicit_sync, &default_stream, &host_sync,    &host_function,
                                   &shared_queue,  &event_wait,     &one_stream,   &copy_beside,
                                   &whole_job,     &host_work,      &launch_bound};

/// Whether it makes the host wait, and so keeps the host's work from running beside the GPU's.
[[nodiscard]] inline bool holds_the_host(const Cause& cause) {
  return cause.id == FindingId::HostSync || cause.id == FindingId::ImplicitSync ||
         cause.id == FindingId::PageableCopy;
}

/// A blocking copy of pageable memory is how most programs set up, so by itself it is a note.
void note_blocking_pageable_copies(const Analysis& analysis, Report& report);

}  // namespace streams::analyze
