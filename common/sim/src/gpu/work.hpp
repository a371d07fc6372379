/// @file
/// A task that has been issued, from its dependencies to its end.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "gpu/task.hpp"
#include "settings.hpp"
#include "trace/ordering.hpp"

namespace streams::sim {

struct Work;
struct Lane;
struct HardwareQueue;

/// Work lives for as long as a queue, a predecessor or an event refers to it.
using WorkPtr = std::shared_ptr<Work>;

/// One issued task.
struct Work {
  Task task;
  trace::CallId call{};
  std::optional<std::uint32_t> node;  ///< Its index, if it is a node of a graph.
  int device = 0;
  int priority = 0;
  Engine engine = Engine::None;  ///< A marker takes that of the last work that it waited for.

  std::size_t obstacles = 1;  ///< Unfinished predecessors, and its own call until release().
  Time earliest{};
  std::vector<WorkPtr> dependents;
  std::shared_ptr<Lane> lane;      ///< Set if it goes through a connection.
  HardwareQueue* queue = nullptr;  ///< Likewise.

  bool follows_other_engine = false;  ///< Whether its stream's last work was for another engine.
  bool finished = false;
  trace::Interval time;
};

/// Makes work that starts no sooner than its release().
[[nodiscard]] WorkPtr make_work(Task task, trace::CallId call, int device, int priority);

/// Makes `work` wait for `predecessor`.
void add_dependency(const WorkPtr& work, Work& predecessor);

/// Makes `work` the one whose end is the end of its call's work.
void represent_call(const WorkPtr& work);

/// Makes `work`, a node of a graph, one that an edge may come from.
void represent_node(const WorkPtr& work);

/// The work that an edge comes from; null once it has finished.
[[nodiscard]] WorkPtr unfinished_work(const trace::Edge& edge);

/// Whether any call's work has not finished.
[[nodiscard]] bool has_unfinished_work();

/// Hands work over to the device: its call has done its part.
void release(const WorkPtr& work);

/// Starts work that nothing holds back any more, at its earliest time.
void dispatch(const WorkPtr& work);

/// Ends work now, and wakes the work and the threads that wait for it.
void finish(const WorkPtr& work);

/// Puts a fault of this work into the trace.
void record_fault(const Work& work, trace::Fault fault, const void* instruction = nullptr);

/// The trace's record of work that is ending now, with the fields that all kinds share.
[[nodiscard]] trace::Operation operation_of(const Work& work, trace::OperationKind kind);

}  // namespace streams::sim
