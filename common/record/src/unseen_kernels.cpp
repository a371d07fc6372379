/// @file
/// Looks for work and host accesses that nothing orders with those kernels.
#include "unseen_kernels.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "precedence.hpp"
#include "record/overlap.hpp"

namespace streams::record {
namespace {

using Allocations = std::set<const trace::Allocation*>;

bool meets(const trace::Access& access, const trace::Allocation& block) {
  return overlaps(access, block.address, block.address + block.bytes);
}

template <typename List>
bool any_meets(const List& accesses, const Allocations& blocks) {
  return std::any_of(blocks.begin(), blocks.end(), [&](const trace::Allocation* block) {
    return std::any_of(accesses.begin(), accesses.end(),
                       [&](const trace::Access& each) { return meets(each, *block); });
  });
}

/// The kernels with an argument that points into one of the blocks. A graph's node may have any.
Kernels handed(const Allocations& blocks, const Kernels& kernels, const Journal& journal) {
  Kernels found;
  if (blocks.empty()) return found;
  std::copy_if(kernels.begin(), kernels.end(), std::back_inserter(found), [&](const auto* kernel) {
    const Tailed<CallEntry>& call = journal.calls[index(*kernel->call)];
    std::vector<trace::Access> pointers;
    for (const Handle word : elements_of<Handle>(call.tail)) pointers.push_back({word, 1});
    return call.verb != Verb::Launch || any_meets(pointers, blocks);
  });
  return found;
}

/// The host's accesses are seen only while unfinished work may use their pages, and count only for
/// the kernels that have been issued by then.
bool host_is_rival(const Kernels& kernels, const Journal& journal, const trace::Trace& trace) {
  std::vector<std::pair<Timestamp, trace::Access>> accesses;
  for (const auto& entry : journal.sights) {
    if (entry.sight == Sight::Host)
      accesses.emplace_back(entry.time, elements_of<trace::Access>(entry.tail).at(0));
  }
  for (const trace::Allocation& block : trace.allocations) {
    if (block.kind == trace::MemoryKind::Device) continue;
    Timestamp last_access = 0;
    for (const auto& [time, access] : accesses) {
      if (meets(access, block)) last_access = std::max(last_access, time);
    }
    if (last_access == 0) continue;
    const bool is_managed = block.kind == trace::MemoryKind::Managed;  // Any kernel may reach it.
    for (const auto* const kernel : is_managed ? kernels : handed({&block}, kernels, journal)) {
      if (journal.calls[index(*kernel->call)].begin <= last_access) return true;
    }
  }
  return false;
}

/// Whether each node of the graph depends on the one before it.
bool is_chain(const trace::Graph& graph) {
  for (std::uint32_t i = 1; i < graph.nodes.size(); ++i) {
    const std::vector<std::uint32_t>& before = graph.nodes[i].dependencies;
    if (std::count(before.begin(), before.end(), i - 1) == 0) return false;
  }
  return true;
}

/// Streams that only clear blocks which no other work is seen to use. cuDNN has such streams for
/// its own state, and nothing waits for them.
struct Clearings {
  explicit Clearings(const trace::Trace& trace) {
    for (const trace::Stream& stream : trace.streams) streams.insert(stream.id);
    for (const trace::Operation& each : trace.operations) {
      const trace::Call& call = trace[*each.call];
      if (call.kind != trace::CallKind::Memset) streams.erase(*call.stream);
    }
    for (const trace::Call& call : trace.calls) {
      if (call.accesses.empty() || streams.count(*call.stream) == 0) continue;
      const auto block = std::find_if(
          trace.allocations.begin(), trace.allocations.end(),
          [&](const trace::Allocation& each) { return any_meets(call.accesses, {&each}); });
      if (block == trace.allocations.end()) {
        streams.erase(*call.stream);  // It clears a variable, which any kernel can name.
      } else {
        blocks.insert(&*block);
      }
    }
    for (const trace::Operation& each : trace.operations) {
      const trace::Call& call = trace[*each.call];
      if (streams.count(*call.stream) > 0) continue;
      if (call.graph || any_meets(call.accesses, blocks) || any_meets(each.accesses, blocks))
        streams.clear();
    }
  }

  std::set<trace::StreamId> streams;
  Allocations blocks;
};

/// A call whose work may run beside one of the kernels, in any stream but those `ignored`.
const trace::Call* work_beside(const Kernels& kernels, const std::set<trace::StreamId>& ignored,
                               const trace::Trace& trace) {
  std::vector<bool> is_work(trace.calls.size());
  std::vector<bool> is_asked(trace.calls.size());
  for (const trace::Operation& each : trace.operations) is_work[index(*each.call)] = true;
  for (const trace::Operation* const each : kernels) is_asked[index(*each->call)] = true;
  Precedence precedence(trace);
  Latest all_work;
  Latest asked_work;
  for (const trace::Call& call : trace.calls) {
    const Latest& after = precedence.follow(call);
    if (!is_work[index(call.id)] || ignored.count(*call.stream) > 0) continue;
    if (!holds_all(after, asked_work)) return &call;
    if (is_asked[index(call.id)]) {
      for (const auto& other : all_work) {
        if (!holds_all(after, {other})) return &trace[other.second];
      }
      if (call.graph && !is_chain(trace[*call.graph])) return &call;
      asked_work[*call.stream] = call.id;
    }
    all_work[*call.stream] = call.id;
    precedence.mark(call);
  }
  return nullptr;
}

}  // namespace

std::optional<std::string> rival_of(const Kernels& kernels, const Journal& journal,
                                    const trace::Trace& trace) {
  if (host_is_rival(kernels, journal, trace)) return "the host's accesses";
  const Clearings clearings(trace);
  const trace::Call* rival = work_beside(kernels, clearings.streams, trace);
  if (rival == nullptr) rival = work_beside(handed(clearings.blocks, kernels, journal), {}, trace);
  return rival == nullptr ? std::nullopt : std::optional("the work of a " + rival->name.str());
}

}  // namespace streams::record
