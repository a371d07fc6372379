/// @file
/// Follows a graph's allocations from launch to free, in the order of the calls.
#include "api/memory_nodes.hpp"

#include <algorithm>

#include "api/allocation.hpp"
#include "api/pools.hpp"

namespace streams::sim {
namespace {

void require_allocated(const GraphMemory& owner) {
  if (owner.while_allocated) return;
  trace::Fault fault{trace::FaultKind::Freed, "is given memory"};
  fault.related = memory().who_freed(owner.bytes.begin);
  require(fault.related.has_value(), "no launch of its graph has allocated the memory yet");
  throw Failure{cudaErrorInvalidValue, "the graph's memory has been freed already", fault};
}

void note_free(GraphMemory& owner, trace::CallId call) {
  if (Block* const block = memory().find(owner.bytes.begin)) block->freed_by = call;
  owner.while_allocated = nullptr;
}

}  // namespace

std::shared_ptr<GraphMemory> reserve_graph_memory(Call& call, std::size_t bytes, int device,
                                                  const std::set<int>& users) {
  Block* const block = memory().allocate(Origin::Graph, bytes, device);
  require(block != nullptr, cudaErrorMemoryAllocation);
  auto owner = std::make_shared<GraphMemory>(*block);
  for (const int user : users) {
    owner->access.push_back({{cudaMemLocationTypeDevice, user}, cudaMemAccessFlagsProtReadWrite});
  }
  block->users = std::make_shared<std::set<int>>(users);
  block->owner = owner;
  context().declare(*block);
  call.record.allocation = block->id;
  call.record.captured = true;
  call.commit();
  block->allocated_by = call.record.id;
  return owner;
}

NodeWork allocation_work(Call& call, std::size_t bytes, int device, const std::set<int>& users) {
  NodeWork work{cudaGraphNodeTypeMemAlloc, {}, {}, device};
  call.record.kind = trace::CallKind::AllocateAsync;
  work.memory = reserve_graph_memory(call, bytes, device, users);
  work.task = allocation_marker(work.memory->bytes);
  return work;
}

NodeWork allocation_work(Call& call, const cudaMemAllocNodeParams& params) {
  const int device = device_of(params.poolProps);
  require(params.bytesize > 0);
  std::set<int> users;
  set_access(users, device, params.accessDescs, params.accessDescCount);
  return allocation_work(call, params.bytesize, device, users);
}

NodeWork free_work(Call& call, const void* pointer, cudaGraph_t graph) {
  const Block* const block = block_holding(pointer, 0, "the pointer");
  require(block != nullptr && block->origin == Origin::Graph,
          "a graph can free only memory that a graph allocates");
  NodeWork work{cudaGraphNodeTypeMemFree, {}, {}, block->device};
  work.memory = block_to_free(pointer, {Origin::Graph}).owner.lock();
  const std::set<cudaGraph_t>& others = work.memory->freed_in;
  cudaGraph_t owner = work.memory->allocated_in;
  require(others.count(graph) == 0, "the graph frees that memory already");
  require(others.empty() || (graph != owner && others.count(owner) == 0),
          "memory is freed by the graph that allocates it or by others, not by both");
  call.record.kind = trace::CallKind::FreeAsync;
  call.record.allocation = block->id;
  return work;
}

std::shared_ptr<GraphMemory> free_graph_memory(Call& call, Block& block, trace::CallKind kind) {
  std::shared_ptr<GraphMemory> owner = block.owner.lock();
  require_allocated(*owner);
  call.record.kind = kind;
  call.record.allocation = block.id;
  call.commit();
  note_free(*owner, call.record.id);
  return owner;
}

void check_memory_nodes(const Plan& plan, bool frees_at_launch) {
  for (const auto& each : plan.allocated) {
    require(frees_at_launch || !each->while_allocated,
            "what its last launch allocated has not been freed, by the program or through "
            "cudaGraphInstantiateFlagAutoFreeOnLaunch");
  }
  for (const auto& each : plan.freed) {
    if (std::count(plan.allocated.begin(), plan.allocated.end(), each) == 0)
      require_allocated(*each);
  }
}

void apply_memory_nodes(const Plan& plan, trace::CallId launch) {
  for (const auto& each : plan.allocated) each->while_allocated = each;
  for (const auto& each : plan.freed) note_free(*each, launch);
}

}  // namespace streams::sim
