/// @file
/// `host-function`: hand slow work to a thread.
#include <fmt/format.h>

#include <set>

#include "slowdowns/edits.hpp"

namespace streams::analyze {
namespace host_function_parts {
namespace {

std::vector<Suspect> find(const WorkList& list) {
  std::vector<Suspect> suspects;
  for (const Step& step : list.steps) {
    for (const Task& task : step.tasks) {
      if (task.job.kind != model::Kind::HostFunction) continue;
      suspects.emplace_back(step, task.length).node = task.node;
      break;
    }
  }
  return suspects;
}

/// The stream goes on at once, unless later work shares the function's data.
void edit(WorkList& list, const Chosen& chosen) {
  const Analysis& analysis = *list.analysis;
  std::set<NodeIndex> needed;
  for (auto step = list.steps.rbegin(); step != list.steps.rend(); ++step) {
    for (auto task = step->tasks.rbegin(); task != step->tasks.rend(); ++task) {
      if (task->job.kind != model::Kind::HostFunction) {
        for (const NodeIndex earlier : analysis.hazards.depends_on[task->node]) {
          if (analysis.graph.nodes[earlier].is(OperationKind::HostFunction)) needed.insert(earlier);
        }
      } else if (chosen(*step) != nullptr && needed.count(task->node) > 0) {
        task->job.kind = model::Kind::HostThread;
      } else if (chosen(*step) != nullptr) {
        task->length = {};
      }
    }
  }
}

Advice advise(const Example& it) {
  return {fmt::format("{} takes {}. Its stream waits for it, and so does any other stream's host "
                      "function: they run one at a time.",
                      it.work(), it.delay()),
          "Let the host function only signal a worker thread, and do the slow part there. Whatever "
          "shares its data must then wait for that thread.",
          "12_callbacks"};
}

}  // namespace
}  // namespace host_function_parts

const Cause host_function{FindingId::HostFunction, host_function_parts::find,
                          host_function_parts::edit, host_function_parts::advise, true};

}  // namespace streams::analyze
