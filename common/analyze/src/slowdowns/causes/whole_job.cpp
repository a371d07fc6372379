/// @file
/// `same-stream`: cut upload, kernel and download into chunks.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "slowdowns/edits.hpp"

namespace streams::analyze {
namespace whole_job_parts {
namespace {

using trace::Direction;

constexpr std::uint64_t least_bytes = std::uint64_t{1} << 20U;
constexpr std::uint64_t most_chunks = 32;
constexpr std::uint64_t least_blocks = 16;
constexpr std::size_t chunk_streams = 4;

bool is_large_copy(const WorkList& list, const Step& step, Direction way) {
  return crosses_link(list, step) && direction(step.call.transfer) == way &&
         step.call.transfer.bytes >= least_bytes;
}

/// Follows the data from large uploads through a few kernels of many blocks to downloads, as far
/// as all of these ran alone.
std::vector<bool> find_members(const WorkList& list) {
  constexpr int most_kernels = 4;
  constexpr int unreached = -1;
  std::vector<int> depths(list.steps.size(), unreached);  // 0 for an upload, then 1, 2, ...
  std::vector<bool> members(list.steps.size());
  const std::function<void(StepIndex)> add = [&](StepIndex i) {
    members[i] = true;
    for (const StepIndex need : list.steps[i].needs) {
      if (!members[need] && depths[need] != unreached && depths[need] < depths[i]) add(need);
    }
  };
  for (const Step& step : list.steps) {
    if (!is_movable(list, step) || !list.analysis->ran_alone(step.tasks[0].node)) continue;
    const bool is_download =
        crosses_link(list, step) && direction(step.call.transfer) == Direction::Download;
    int depth = 0;
    for (const StepIndex need : step.needs) {
      depth = std::max(depth, depths[need] + 1);
      if (is_download && depths[need] > 0) add(need);
    }
    if (is_large_copy(list, step, Direction::Upload)) depths[step.origin] = 0;
    members[step.origin] = depth > 1 && is_large_copy(list, step, Direction::Download);
    if (step.call.kind == CallKind::Launch && depth > 0 && depth <= most_kernels &&
        list.operation_of(step)->shape.grid.volume() >= least_blocks) {
      depths[step.origin] = depth;
    }
  }
  return members;
}

/// Whether a job's steps can all be issued where its last one is.
bool can_gather(const WorkList& list, const std::vector<StepIndex>& job) {
  const trace::Call& first = list.steps[job.front()].call;
  const auto in_job = [&](StepIndex i) { return std::binary_search(job.begin(), job.end(), i); };
  for (StepIndex i = job.front(); i <= job.back(); ++i) {
    const Step& step = list.steps[i];
    const Span<NodeIndex> used = list.analysis->hazards.host_needs[index(step.call.id)];
    if (std::any_of(used.begin(), used.end(),
                    [&](NodeIndex node) { return in_job(list.step_of(node)); })) {
      return false;
    }
    if (in_job(i) && (step.call.stream != first.stream || step.call.thread != first.thread))
      return false;
    const bool is_work = !step.tasks.empty() && step.call.kind != CallKind::EventRecord;
    if (!in_job(i) && is_work &&
        (!is_movable(list, step) || std::any_of(step.needs.begin(), step.needs.end(), in_job))) {
      return false;
    }
  }
  return job.size() > 1;
}

std::vector<Suspect> find(const WorkList& list) {
  const std::vector<bool> members = find_members(list);
  std::vector<std::vector<StepIndex>> jobs;
  bool is_uploading = false;
  for (const Step& step : list.steps) {
    if (!members[step.origin]) continue;
    const bool uploads = is_large_copy(list, step, Direction::Upload);
    if (!std::exchange(is_uploading, uploads) && uploads) jobs.emplace_back();
    jobs.back().push_back(step.origin);
  }
  std::vector<Suspect> suspects;
  for (const std::vector<StepIndex>& job : jobs) {
    if (!can_gather(list, job)) continue;
    for (const StepIndex i : job) {
      Suspect& suspect =
          suspects.emplace_back(list.steps[i], list.operation_of(list.steps[i])->time.duration());
      suspect.leader = list.steps[job.front()].source;
      suspect.count = job.size();
    }
  }
  return suspects;
}

/// More chunks shorten the pipeline's start and end, but each copy has a fixed cost. The sum of the
/// two is least where they are equal.
std::uint64_t chunk_count(const profile::Transfers& link, std::uint64_t bytes) {
  const double best = std::sqrt(link.upload.time_for(static_cast<double>(bytes)) /
                                (link.copy_overhead + link.copy_handover));
  return static_cast<std::uint64_t>(std::clamp(std::round(best), 2.0, double{most_chunks}));
}

/// A kernel of one wave may be a loop over all the data, so its chunks take turns.
void shrink_kernel(const WorkList& list, Task& kernel, std::uint64_t chunks) {
  const auto multiprocessors = static_cast<std::uint64_t>(list.profile.device.multiprocessors);
  model::Job& job = kernel.job;
  Blocks middle =
      *std::partition_point(kernel.blocks.begin(), kernel.blocks.end() - 1,
                            [&](const Blocks& each) { return each.end <= job.amount / 2; });
  if (job.amount > multiprocessors * static_cast<std::uint64_t>(job.blocks_per_multiprocessor)) {
    job.amount = (job.amount + chunks - 1) / chunks;
  } else {
    const Time whole = model::wave_time(list.profile, middle.cost, job.amount, 1);
    job.amount = multiprocessors;
    job.blocks_per_multiprocessor = 1;
    middle = {job.amount, job.amount, {whole / chunks}};
  }
  kernel.blocks = {middle};
}

Step chunk_of(const WorkList& list, const Step& whole, std::uint64_t number, std::uint64_t chunks) {
  Step chunk{whole.source, whole.call, whole.origin, whole.tasks, whole.needs};
  chunk.call.synchronous = false;
  chunk.call.loads_module = whole.call.loads_module && number == 0;
  chunk.waits = whole.waits;
  if (whole.call.kind == CallKind::Copy) {
    trace::Transfer part = whole.call.transfer;
    part.bytes /= chunks;
    set_copy(list, chunk, part);
    return chunk;
  }
  chunk.cost = number == 0 ? whole.cost : model::ticks(list.profile.call.launch);
  shrink_kernel(list, chunk.tasks.back(), chunks);
  if (chunk.tasks.size() > 1) chunk.tasks[0].job.amount /= chunks;  // A prefetch.
  return chunk;
}

/// Makes a new list, in which each job's chunks stand where its last step did.
class Cutter {
 public:
  explicit Cutter(WorkList& list)
      : list_(list), old_(std::exchange(list.steps, {})), places_(old_.size()) {}

  void cut(const Chosen& chosen) {
    std::vector<const Step*> job;
    for (const Step& step : old_) {
      places_[step.origin].call = add(step);
      if (chosen(step) == nullptr) {
        places_[step.origin].work = {places_[step.origin].call};
        continue;
      }
      drop(list_.steps.back());
      job.push_back(&step);
      if (job.size() == chosen(step)->count) add_chunks(std::exchange(job, {}));
    }
  }

 private:
  struct Place {
    StepIndex call = no_step;
    std::vector<StepIndex> work;
  };

  StepIndex add(Step step) {
    for (std::vector<StepIndex>* needs : {&step.needs, &step.host_needs}) {
      for (const StepIndex need : std::exchange(*needs, {})) {
        needs->insert(needs->end(), places_[need].work.begin(), places_[need].work.end());
      }
    }
    if (step.woken_by) step.woken_by->step = places_[step.woken_by->step].call;
    for (Point& point : step.awaits) point.step = places_[point.step].call;
    list_.steps.push_back(std::move(step));
    return static_cast<StepIndex>(list_.steps.size() - 1);
  }

  void add_chunks(const std::vector<const Step*>& job) {
    const std::uint64_t chunks = chunk_count(list_.profile.link, job[0]->call.transfer.bytes);
    const auto first = static_cast<StepIndex>(list_.steps.size());
    for (std::uint64_t number = 0; number < chunks; ++number) {
      for (const Step* whole : job) {
        const StepIndex i = add(chunk_of(list_, *whole, number, chunks));
        list_.steps[i].call.stream = job.back()->call.stream;
        if (whole != job.front()) list_.steps[i].needs.push_back(i - 1);
      }
    }
    for (StepIndex i = first; i < list_.steps.size(); ++i) {
      places_[list_.steps[i].origin].work.push_back(i);
    }
    const Step& last = *job.back();
    if (!last.holds_host) return;
    Step sync{last.source, {last.call.id, CallKind::StreamSync}, last.origin};
    sync.call.name = "cudaStreamSynchronize";
    sync.call.thread = last.call.thread;
    sync.call.stream = last.call.stream;
    sync.after_earlier = last.after_own;
    add(sync);
  }

  WorkList& list_;
  std::vector<Step> old_;
  std::vector<Place> places_;  ///< By old step.
};

void edit(WorkList& list, const Chosen& chosen) {
  Cutter(list).cut(chosen);
  spread(list, chunk_streams, [&](const Step& step) { return chosen(step) != nullptr; });
}

Advice advise(const Example& it) {
  return {fmt::format("{} runs whole and alone: the kernel waits for all of the upload, and the "
                      "download for all of the kernel.",
                      it.work()),
          "If the kernel can work on part of the data, split the job into chunks, and issue each "
          "chunk's cudaMemcpyAsync, kernel and cudaMemcpyAsync in one of several streams.",
          "06_copy_compute_overlap"};
}

}  // namespace
}  // namespace whole_job_parts

const Cause whole_job{FindingId::SameStream, whole_job_parts::find, whole_job_parts::edit,
                      whole_job_parts::advise, true};

}  // namespace streams::analyze
