/// @file
/// `same-stream`: copy PyTorch's tensors while the GPU computes.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "slowdowns/edits.hpp"

namespace streams::analyze {
namespace copy_beside_parts {
namespace {

/// A pinned copy with `non_blocking` is what PyTorch recommends, and a second stream is easy to get
/// wrong. So the copies must take this much of the GPU's time.
constexpr double least_share = 0.15;

bool is_upload(const trace::Call& call) { return call.transfer.from == trace::MemoryKind::Pinned; }

/// This needs no addresses. `to()` makes a new tensor, which earlier work cannot touch, and a
/// download can be given a clone, which later work cannot.
bool can_move(const WorkList& list, const Step& step) {
  const trace::Call& call = step.call;
  return crosses_link(list, step) && call.transfer.bytes > largest_result &&
         (is_upload(call)
              ? call.site && list.analysis->trace[*call.site].operator_name == "aten::to"
              : call.transfer.to == trace::MemoryKind::Pinned);
}

std::vector<Suspect> find(const WorkList& list) {
  std::vector<Suspect> suspects;
  if (!list.analysis->is_pytorch) return suspects;
  std::map<trace::StreamId, NodeIndex> last_kernels;
  Time working{};
  for (const Step& step : list.steps) {
    for (const Task& task : step.tasks) {
      const Node& node = list.analysis->graph.nodes[task.node];
      const auto kernel = last_kernels.try_emplace(node.stream(), no_node).first;
      if (node.operation != nullptr) working += node.operation->time.duration();
      if (node.is(OperationKind::Kernel)) kernel->second = task.node;
      if (can_move(list, step))
        suspects.emplace_back(step, list.operation_of(step)->time.duration(), kernel->second);
    }
  }
  const auto is_in_stream_of_copies = [&](const Suspect& each) {
    return last_kernels[*each.call->stream] == no_node;
  };
  suspects.erase(std::remove_if(suspects.begin(), suspects.end(), is_in_stream_of_copies),
                 suspects.end());
  Time copying{};
  for (const Suspect& each : suspects) copying += each.delay;
  if (nanos(copying) < least_share * nanos(working)) suspects.clear();
  return suspects;
}

/// A download waits for its old stream, and that stream for an upload. An upload itself waits only
/// for copies, one of which may have filled its source. Syncs still cover both.
void edit(WorkList& list, const Chosen& chosen) {
  struct Home {
    std::map<bool, trace::StreamId> side_streams;  ///< By is_upload().
    StepIndex upload = no_step;                    ///< The last of each.
    StepIndex download = no_step;
    StepIndex work = no_step;
  };
  std::map<trace::StreamId, Home> homes;
  const auto is_no_copy = [&](StepIndex need) { return !crosses_link(list, list.steps[need]); };
  for (Step& step : list.steps) {
    if (step.call.kind == CallKind::Launch) {
      // The kernel that reuses a downloaded tensor's block gets another one after record_stream.
      const auto is_moved_download = [&](StepIndex need) {
        return chosen(list.steps[need]) != nullptr && !is_upload(list.steps[need].call);
      };
      step.needs.erase(std::remove_if(step.needs.begin(), step.needs.end(), is_moved_download),
                       step.needs.end());
    }
    if (!step.call.stream) continue;
    Home& home = homes[*step.call.stream];
    const auto follow = [&](StepIndex earlier) {
      if (earlier != no_step) step.needs.push_back(earlier);
    };
    const bool up = is_upload(step.call);
    if (chosen(step) == nullptr || !up) follow(home.upload);
    if (chosen(step) == nullptr) {
      if (step.tasks.empty()) follow(home.download);
      if (!step.tasks.empty()) home.work = step.origin;
      continue;
    }
    if (home.side_streams.count(up) == 0) {
      home.side_streams[up] = add_stream_like(list, step);
      list.new_streams.back().kind = trace::StreamKind::NonBlocking;
    }
    step.call.stream = home.side_streams[up];
    step.needs.erase(std::remove_if(step.needs.begin(), step.needs.end(), is_no_copy),
                     step.needs.end());
    if (!up) follow(home.work);
    (up ? home.upload : home.download) = step.origin;
  }
}

Advice advise(const Example& it) {
  return {
      fmt::format("{} shares that stream with the kernels, so none runs for the {} that it "
                  "takes.",
                  it.work(), it.delay()),
      is_upload(*it.suspect.call)
          ? "Upload within `with torch.cuda.stream(copying):`. Before the tensor's first use, "
            "call wait_stream(copying) on the stream that uses it, and record_stream with that "
            "stream on the tensor."
          : "Download within `with torch.cuda.stream(copying):`, after copying.wait_stream on "
            "the stream that made the tensor, and call record_stream(copying) on the tensor. If "
            "later work changes it in place, download a clone().",
      "06_copy_compute_overlap"};
}

}  // namespace
}  // namespace copy_beside_parts

const Cause copy_beside{FindingId::SameStream, copy_beside_parts::find, copy_beside_parts::edit,
                        copy_beside_parts::advise};

}  // namespace streams::analyze
