/// @file
/// `small-copies`: make one copy of many.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "slowdowns/edits.hpp"

namespace streams::analyze {
namespace small_copies_parts {
namespace {

/// Whether the copy's fixed cost outweighs its bytes. One of many rows has gathered its pieces
/// already, and the model does not price its rows.
bool is_small(const WorkList& list, const Step& step) {
  const profile::Transfers& link = list.profile.link;
  const std::string_view name = step.call.name.view();
  return crosses_link(list, step) && name.find("2D") == std::string_view::npos &&
         name.find("3D") == std::string_view::npos &&
         link.upload.time_for(static_cast<double>(step.call.transfer.bytes)) < link.copy_overhead;
}

bool continues(const Step& first, const Step& step, bool knows_data) {
  const auto is_in_run = [&](StepIndex need) { return need >= first.origin; };
  return step.call.thread == first.call.thread &&
         (knows_data || step.call.stream == first.call.stream) &&
         step.call.transfer.from == first.call.transfer.from &&
         step.call.transfer.to == first.call.transfer.to &&
         step.tasks[0].job.device == first.tasks[0].job.device &&
         std::none_of(step.needs.begin(), step.needs.end(), is_in_run);
}

/// Finds runs of small copies in one direction, with no other work or wait between them.
std::vector<Suspect> find(const WorkList& list) {
  constexpr std::size_t least_run = 8;
  const Analysis& analysis = *list.analysis;
  std::vector<Suspect> suspects;
  std::vector<const Step*> run;
  const auto end_run = [&] {
    for (std::size_t i = 0; run.size() >= least_run && i < run.size(); ++i) {
      Suspect& suspect =
          suspects.emplace_back(*run[i], list.operation_of(*run[i])->time.duration());
      suspect.leader = run[0]->source;
      suspect.count = run.size();
    }
    run.clear();
  };
  for (const Step& step : list.steps) {
    const bool small = is_small(list, step);
    const Span<NodeIndex> used = analysis.hazards.host_needs[index(step.call.id)];
    if (!run.empty() && ((small ? !continues(*run[0], step, analysis.knows_data)
                                : step.call.kind != CallKind::Other) ||
                         (!used.empty() && *(used.end() - 1) >= run[0]->tasks[0].node))) {
      end_run();
    }
    if (small) run.push_back(&step);
  }
  end_run();
  return suspects;
}

/// The last copy of a run does the work of all.
void edit(WorkList& list, const Chosen& chosen) {
  std::vector<StepIndex> done_by(list.steps.size());
  std::iota(done_by.begin(), done_by.end(), 0);
  std::vector<Step*> run;
  for (Step& step : list.steps) {
    for (std::vector<StepIndex>* needs : {&step.needs, &step.host_needs}) {
      for (StepIndex& need : *needs) need = done_by[need];
    }
    if (chosen(step) == nullptr) continue;
    if (list.analysis->is_pytorch && !run.empty()) step.gap = {};  // The Python that issued it.
    if (run.size() + 1 < chosen(step)->count) {
      run.push_back(&step);
      continue;
    }
    trace::Transfer all = step.call.transfer;
    for (Step* earlier : std::exchange(run, {})) {
      all.bytes += earlier->call.transfer.bytes;
      step.needs.insert(step.needs.end(), earlier->needs.begin(), earlier->needs.end());
      done_by[earlier->origin] = step.origin;
      drop(*earlier);
    }
    set_copy(list, step, all);
  }
}

Advice advise(const Example& it) {
  return {
      fmt::format("{} is one of {} copies in a row that are so small, here {}, that starting "
                  "each takes longer than moving its bytes.",
                  it.call(), it.suspect.count, bytes_text(it.suspect.call->transfer.bytes)),
      it.either(
          "Make one copy of each contiguous run. Use cudaMemcpy2DAsync for evenly spaced pieces, "
          "and gather scattered ones in one pinned buffer.",
          "Join the tensors with torch.stack or torch.cat, and copy the result."),
      "23_small_copies"};
}

}  // namespace
}  // namespace small_copies_parts

const Cause small_copies{FindingId::SmallCopies, small_copies_parts::find, small_copies_parts::edit,
                         small_copies_parts::advise};

}  // namespace streams::analyze
