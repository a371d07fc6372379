/// @file
/// `peer-staged`: enable peer access.
#include <fmt/format.h>

#include <algorithm>

#include "slowdowns/edits.hpp"

namespace streams::analyze {
namespace peer_staged_parts {
namespace {

bool leaves_for_host(const Task& task) { return task.job.route.link == model::Engine::Download; }

std::vector<Suspect> find(const WorkList& list) {
  std::vector<Suspect> suspects;
  for (const Step& step : list.steps) {
    const trace::Call& call = step.call;
    const bool between_devices = call.transfer.from == trace::MemoryKind::Device &&
                                 call.transfer.to == trace::MemoryKind::Device;
    if (call.kind == CallKind::Copy && between_devices &&
        std::any_of(step.tasks.begin(), step.tasks.end(), leaves_for_host)) {
      const NodeIndex node = step.tasks[0].node;
      suspects.emplace_back(step, list.analysis->graph.nodes[node].operation->time.duration());
    }
  }
  return suspects;
}

void edit(WorkList& list, const Chosen& chosen) {
  for (Step& step : list.steps) {
    if (chosen(step) == nullptr) continue;
    step.tasks.resize(1);
    model::Job& job = step.tasks[0].job;
    job.amount = step.call.transfer.bytes;
    job.route = model::copy_route(list.profile, {job.device + 1}, {job.device}, job.amount,
                                  job.device, true);
  }
}

Advice advise(const Example& it) {
  return {fmt::format("{} sends {} to another device by way of the host, which takes {}.",
                      it.call(), bytes_text(it.suspect.call->transfer.bytes), it.delay()),
          "If cudaDeviceCanAccessPeer allows it, call cudaDeviceEnablePeerAccess on each device "
          "for the other, once, before the copies. For pool memory, call cudaMemPoolSetAccess.",
          "20_multi_gpu"};
}

}  // namespace
}  // namespace peer_staged_parts

const Cause peer_staged{FindingId::PeerStaged, peer_staged_parts::find, peer_staged_parts::edit,
                        peer_staged_parts::advise};

}  // namespace streams::analyze
