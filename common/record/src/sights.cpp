/// @file
/// Joins a watched run's sights to its operations and calls.
#include "sights.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "device_work.hpp"
#include "gaps.hpp"
#include "memory_faults.hpp"
#include "support/error.hpp"
#include "support/quantities.hpp"
#include "unseen_kernels.hpp"

namespace streams::record {
namespace {

using trace::Access;

/// Takes the accesses that only a kernel's arguments suggest out of a graph's node.
std::vector<Access> take_guesses(std::vector<Access>& accesses) {
  const auto is_exact = [](const Access& each) {
    return each.certainty == trace::Certainty::Exact;
  };
  if (std::all_of(accesses.begin(), accesses.end(), is_exact)) return {};
  return std::exchange(accesses, {});
}

/// Only the arguments tell which of a kernel's writes are the first to a new tensor.
void mark_new_tensors(std::vector<Access>& seen, const std::vector<Access>& guesses) {
  for (const Access& guess : guesses) {
    if (guess.manner != trace::Manner::NewTensor) continue;
    for (Access& access : seen) {
      if (access.mode == trace::AccessMode::Write && !access.synchronizing &&
          access.address < guess.end() && guess.address < access.end()) {
        access.manner = guess.manner;
      }
    }
  }
}

/// @return whether every kernel was seen in full.
bool add_kernel_accesses(const Journal& journal, trace::Trace& trace) {
  std::unordered_map<std::uint32_t, const Tailed<SightEntry>*> launches;
  for (const auto& entry : journal.sights) {
    if (entry.work != 0 && (entry.sight == Sight::Kernel || entry.sight == Sight::PartOfKernel))
      launches[entry.work] = &entry;
  }
  std::map<std::pair<trace::GraphId, std::uint32_t>, std::vector<Access>> of_nodes;
  for (trace::Graph& graph : trace.graphs) {
    for (std::uint32_t i = 0; i < graph.nodes.size(); ++i)
      of_nodes[{graph.id, i}] = take_guesses(graph.nodes[i].accesses);
  }
  Kernels unseen;
  for (trace::Operation& operation : trace.operations) {
    const auto launch = launches.find(operation.channel.value_or(0));
    operation.channel = {};
    if (operation.kind != trace::OperationKind::Kernel) continue;
    trace::Call& call = trace.calls[index(*operation.call)];
    const std::vector<Access> guesses = operation.node
                                            ? of_nodes[{*call.graph, *operation.node}]
                                            : std::vector<Access>(std::exchange(call.accesses, {}));
    std::vector<Access>& accesses = operation.accesses;
    if (launch != launches.end()) accesses = elements_of<Access>(launch->second->tail);
    mark_new_tensors(accesses, guesses);
    if (launch != launches.end() && launch->second->sight == Sight::Kernel) continue;
    unseen.push_back(&operation);
    for (Access guess : guesses) {
      // Nothing is known of how far a plain pointer reaches.
      if (guess.manner == trace::Manner::Usual) guess.bytes = 1;
      accesses.push_back(guess);
    }
  }
  if (unseen.empty()) return true;
  const std::string detail = "the bytes of " + support::count_text(unseen.size(), "kernel") +
                             " were not all seen, so their arguments stand in";
  if (const std::optional<std::string> rival = rival_of(unseen, journal, trace)) {
    add_gap(trace, trace::GapKind::UnknownAccesses,
            detail + ", and nothing orders one of them with " + *rival);
  } else {
    trace.blind_spots.push_back(
        {detail + "; no work that could share their memory runs beside them, so they cannot race, "
                  "but reads of unwritten memory are not checked"});
  }
  return false;
}

/// The newest call that had been entered at `time`.
trace::Optional<trace::CallId> call_before(const Journal& journal, Timestamp time) {
  const auto later =
      std::partition_point(journal.calls.begin(), journal.calls.end(),
                           [&](const CallEntry& call) { return call.begin <= time; });
  if (later == journal.calls.begin()) return {};
  return static_cast<trace::CallId>(later - journal.calls.begin() - 1);
}

void add_host_accesses(const Journal& journal, trace::Trace& trace) {
  std::set<trace::SiteId> sites;
  for (const trace::Site& site : trace.sites) sites.insert(site.id);
  std::set<Handle> flags;
  for (const auto& entry : journal.sights) {
    if (entry.sight == Sight::Flag) flags.insert(elements_of<Access>(entry.tail).at(0).address);
  }
  std::unordered_map<std::uint32_t, trace::Operation*> functions;
  for (trace::Operation& operation : trace.operations) {
    if (operation.kind == trace::OperationKind::HostFunction)
      functions[journal.calls[index(*operation.call)].correlation] = &operation;
  }
  for (const auto& entry : journal.sights) {
    if (entry.sight != Sight::Host) continue;
    Access access = elements_of<Access>(entry.tail).at(0);
    access.synchronizing =
        access.mode == trace::AccessMode::Read && flags.count(access.address) > 0;
    if (const auto function = functions.find(entry.work); function != functions.end()) {
      static_cast<std::vector<Access>&>(function->second->accesses).push_back(access);
    } else if (entry.work == 0) {
      trace::HostAction& action = trace.host_actions.emplace_back();
      action.thread = trace::ThreadId{entry.thread};
      action.after = call_before(journal, entry.time);
      action.time = time_of(entry.time);
      if (sites.count(static_cast<trace::SiteId>(entry.stack)) > 0)
        action.site = static_cast<trace::SiteId>(entry.stack);
      action.accesses.push_back(access);
    }
  }
}

}  // namespace

void require_watchable(const Journal& journal) {
  for (const auto& entry : journal.sights) {
    if (entry.sight != Sight::Refused) continue;
    throw support::Unavailable("races cannot be watched on this GPU (" + std::string(entry.tail) +
                               "): the Sanitizer API refuses some virtualised cards, and a driver "
                               "that is older than the toolkit; use `streamscope sim FILE.cu`");
  }
}

void add_sights(const Journal& journal, trace::Trace& trace) {
  if (journal.sights.empty()) return;
  trace.origin.host_accesses = true;
  for (const auto& entry : journal.sights) {
    if (entry.sight == Sight::Missed)
      add_gap(trace, trace::GapKind::UnknownAccesses, std::string(entry.tail));
    if (entry.sight == Sight::Limit) trace.blind_spots.push_back({std::string(entry.tail)});
  }
  const bool saw_all = add_kernel_accesses(journal, trace);
  add_host_accesses(journal, trace);
  add_memory_faults(trace, saw_all && trace.complete());
  trace.blind_spots.push_back(
      {"not checked: races between the threads of one kernel, reads of textures and of constant "
       "memory, and the host's accesses to memory that is neither pinned nor managed"});
}

}  // namespace streams::record
