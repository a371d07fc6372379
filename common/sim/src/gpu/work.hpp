/// @file
/// A task that has been issued: the timing model says when it runs, and the simulator runs it.
#pragma once

#include <memory>
#include <optional>

#include "gpu/task.hpp"
#include "model/machine.hpp"
#include "settings.hpp"
#include "trace/ordering.hpp"

namespace streams::sim {

struct Work;
struct KernelProgress;

/// Work lives until it has finished, and for as long as an event or a call refers to it.
using WorkPtr = std::shared_ptr<Work>;

/// One issued task.
struct Work : model::Work {
  Task task;
  trace::CallId call{};
  std::optional<std::uint32_t> node;       ///< Its index, if it is a node of a graph.
  WorkPtr self;                            ///< Until it has finished.
  std::shared_ptr<model::Stream> lane;     ///< Its stream's, unless it belongs to a graph.
  std::shared_ptr<KernelProgress> kernel;  ///< While a kernel runs.
  trace::Tick early_tick = 0;              ///< When a transfer's first half moved.
  Time primary_end{};  ///< Of a programmatic launch: when the kernel ahead of it ended.
};

/// The timing model of the process's devices.
[[nodiscard]] model::Machine& timing_model();

/// How many connections each device has: `CUDA_DEVICE_MAX_CONNECTIONS`, or the profile's number.
/// It is read at the first call of this function.
[[nodiscard]] std::size_t connection_count();

/// Makes work that starts no sooner than the model is told to release it.
[[nodiscard]] WorkPtr make_work(Task task, trace::CallId call, int device, int priority,
                                std::shared_ptr<model::Stream> lane = nullptr);

/// Makes `work` the one whose end is the end of its call's work.
void represent_call(const WorkPtr& work);

/// Makes `work`, a node of a graph, one that an edge may come from.
void represent_node(const WorkPtr& work);

/// The work that an edge comes from; null once it has finished.
[[nodiscard]] WorkPtr unfinished_work(const trace::Edge& edge);

/// Whether any call's work has not finished.
[[nodiscard]] bool has_unfinished_work();

/// Puts a fault of this work into the trace.
void record_fault(const Work& work, trace::Fault fault, const void* instruction = nullptr);

/// The trace's record of work that is ending now, with the fields that all kinds share.
[[nodiscard]] trace::Operation operation_of(const Work& work, trace::OperationKind kind);

}  // namespace streams::sim
