/// @file
/// Issues a graph's nodes, and the bodies of its conditional nodes as their turn comes.
#include "gpu/graph_run.hpp"

#include <algorithm>

#include "gpu/gpu.hpp"
#include "tracing/tracer.hpp"

namespace streams::sim {
namespace {

/// The body that a conditional node runs now, or null.
const std::vector<PlannedNode>* chosen_body(const PlannedNode& node) {
  if (gpu(node.device).fault != cudaSuccess) return nullptr;
  std::size_t choice = node.condition->get();
  if (node.condition->type != cudaGraphCondTypeSwitch) choice = choice != 0 ? 0 : 1;
  return choice < node.bodies.size() ? &node.bodies[choice] : nullptr;
}

bool has_kernel(const std::vector<PlannedNode>& nodes) {
  return std::any_of(nodes.begin(), nodes.end(), [](const PlannedNode& node) {
    return std::holds_alternative<KernelTask>(node.task) ||
           std::any_of(node.bodies.begin(), node.bodies.end(), has_kernel);
  });
}

struct GraphRun : std::enable_shared_from_this<GraphRun> {
  std::vector<WorkPtr> issue(const std::vector<PlannedNode>& nodes, Work& before) {
    std::vector<WorkPtr> works;
    works.reserve(nodes.size());
    for (const PlannedNode& node : nodes) {
      Work& work =
          *works.emplace_back(make_work(node.task, before.call, node.device, before.job.priority));
      work.node = issued++;
      work.job.in_graph = true;
      const std::vector<std::uint32_t>& after = node.declared.dependencies;
      if (after.empty()) model::Machine::follow(work, before);
      const auto* const kernel = std::get_if<KernelTask>(&node.task);
      for (const std::uint32_t earlier : after) {
        const bool starts_early = kernel != nullptr && kernel->launch.is_programmatic &&
                                  after.size() == 1 &&
                                  works[earlier]->job.kind == model::Kind::Kernel;
        (starts_early ? model::Machine::follow_trigger : model::Machine::follow)(work,
                                                                                 *works[earlier]);
      }
    }
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (nodes[i].condition) test_at(*works[i], nodes[i], *works[i + 1]);
    }
    return works;
  }

  void test_at(Work& test, const PlannedNode& node, Work& exit) {
    test.job.kind = model::Kind::Condition;
    std::get<Marker>(test.task).action = [run = shared_from_this(), &test, &node, &exit] {
      run->run_body(test, node, exit);
    };
  }

  void run_body(Work& test, const PlannedNode& node, Work& exit) {
    const std::vector<PlannedNode>* const body = chosen_body(node);
    if (body == nullptr) return;
    const bool loops = node.condition->type == cudaGraphCondTypeWhile;
    if (loops && !has_kernel(*body))
      fatal("a graph's while loop cannot end: its body has no kernel");
    const std::vector<WorkPtr> works = issue(*body, test);
    if (loops) test_at(*works.back(), node, exit);
    model::Machine::follow(exit, *works.back());
    for (const WorkPtr& work : works) timing_model().release_on_device(*work);
    if (!ran) return;
    for (const PlannedNode& each : *body) {
      std::vector<std::uint32_t>& after = ran->nodes.emplace_back(each.declared).dependencies;
      for (std::uint32_t& earlier : after) earlier += *works.front()->node;
      if (after.empty()) after = {*test.node};
    }
    ran->nodes[*exit.node].dependencies = {*works.back()->node};
  }

  std::shared_ptr<const Plan> plan;
  std::optional<trace::Graph> ran;
  std::uint32_t issued = 0;
};

}  // namespace

std::vector<WorkPtr> issue_graph(const std::shared_ptr<const Plan>& plan,
                                 std::optional<trace::Graph> declaration, Work& first, Work& last) {
  const auto run = std::make_shared<GraphRun>();
  run->plan = plan;
  if (tracer() != nullptr) run->ran = std::move(declaration);
  std::get<Marker>(first.task).action = [plan] {
    for (const auto& condition : plan->conditions) {
      if (condition->at_launch) condition->set(*condition->at_launch);
    }
  };
  // Until then it also keeps the plan, and so the graph's memory.
  std::get<Marker>(last.task).action = [run] {
    if (run->ran) record(*run->ran);
  };
  std::vector<WorkPtr> works = run->issue(plan->nodes, first);
  model::Machine::follow(last, first);
  for (const WorkPtr& work : works) model::Machine::follow(last, *work);
  return works;
}

}  // namespace streams::sim
