/// @file
/// `same-stream`: upload PyTorch's next batch while the GPU computes on this one.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "slowdowns/edits.hpp"

namespace streams::analyze {
namespace upload_ahead_parts {
namespace {

/// A pinned upload with `non_blocking` is what PyTorch recommends, and a second stream is easy to
/// get wrong. So uploads must take this much of the GPU's time.
constexpr double least_share = 0.15;

/// `to()` makes a new tensor, so it is known even without addresses that earlier work does not
/// touch what it writes.
bool uploads_new_tensor(const WorkList& list, const Step& step) {
  const trace::Call& call = step.call;
  return crosses_link(list, step) && call.transfer.from == trace::MemoryKind::Pinned &&
         call.transfer.bytes > largest_result && call.site &&
         list.analysis->trace[*call.site].operator_name == "aten::to";
}

std::vector<Suspect> find(const WorkList& list) {
  std::vector<Suspect> suspects;
  if (!list.analysis->is_pytorch) return suspects;
  std::map<trace::StreamId, NodeIndex> last_kernels;
  Time working{};
  for (const Step& step : list.steps) {
    for (const Task& task : step.tasks) {
      const trace::Operation* const each = list.analysis->graph.nodes[task.node].operation;
      if (each != nullptr) working += each->time.duration();
    }
    const trace::Operation* const work = list.operation_of(step);
    if (work == nullptr) continue;
    const auto kernel = last_kernels.try_emplace(*step.call.stream, no_node).first;
    if (work->kind == OperationKind::Kernel) kernel->second = step.tasks[0].node;
    if (uploads_new_tensor(list, step))
      suspects.emplace_back(step, work->time.duration(), kernel->second);
  }
  const auto is_in_stream_of_copies = [&](const Suspect& each) {
    return last_kernels[*each.call->stream] == no_node;
  };
  suspects.erase(std::remove_if(suspects.begin(), suspects.end(), is_in_stream_of_copies),
                 suspects.end());
  Time uploading{};
  for (const Suspect& each : suspects) uploading += each.delay;
  if (nanos(uploading) < least_share * nanos(working)) suspects.clear();
  return suspects;
}

/// Whatever comes next in the old stream waits for the upload, which itself waits only for copies:
/// one of them may have filled its source.
void edit(WorkList& list, const Chosen& chosen) {
  std::map<trace::StreamId, trace::StreamId> side_streams;
  std::map<trace::StreamId, StepIndex> unawaited;
  const auto is_no_copy = [&](StepIndex need) { return !crosses_link(list, list.steps[need]); };
  for (Step& step : list.steps) {
    if (!step.call.stream) continue;
    const trace::StreamId home = *step.call.stream;
    if (chosen(step) == nullptr) {
      if (const auto upload = unawaited.find(home); upload != unawaited.end()) {
        step.needs.push_back(upload->second);
        if (!step.tasks.empty()) unawaited.erase(upload);
      }
      continue;
    }
    if (side_streams.count(home) == 0) {
      side_streams[home] = add_stream_like(list, step);
      list.new_streams.back().kind = trace::StreamKind::NonBlocking;
    }
    step.call.stream = side_streams[home];
    step.needs.erase(std::remove_if(step.needs.begin(), step.needs.end(), is_no_copy),
                     step.needs.end());
    unawaited[home] = step.origin;
  }
}

Advice advise(const Example& it) {
  return {fmt::format("{} shares that stream with the kernels, so none runs for the {} that it "
                      "takes.",
                      it.work(), it.delay()),
          "Upload within `with torch.cuda.stream(copying):`. Before the tensor's first use, call "
          "wait_stream(copying) on the stream that uses it, and record_stream with that stream on "
          "the tensor.",
          "06_copy_compute_overlap"};
}

}  // namespace
}  // namespace upload_ahead_parts

const Cause upload_ahead{FindingId::SameStream, upload_ahead_parts::find, upload_ahead_parts::edit,
                         upload_ahead_parts::advise};

}  // namespace streams::analyze
