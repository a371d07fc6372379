/// @file
/// Rewrites a script as its author would who followed a finding: from the edited work list it takes
/// which calls are made, in which streams and with which waits, but no times of the device.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "action.hpp"
#include "timing/replay.hpp"

namespace scripted {

class AdviceFollower {
 public:
  using Step = streams::analyze::Step;
  using StepIndex = streams::analyze::StepIndex;
  using WorkList = streams::analyze::WorkList;

  /// `before` is the script's job as it was read, and `after` as it was edited.
  AdviceFollower(const std::vector<Action>& script, const WorkList& before, const WorkList& after)
      : before_(before), after_(after), orders_(arrange(after)) {
    read(script);
    for (const auto& order : orders_) {
      awaited_.insert(order.added_waits.begin(), order.added_waits.end());
      for (const auto& point : order.added_syncs) awaited_.insert(point.step);
    }
    for (const streams::trace::Stream& stream : after.new_streams) {
      const int number = streams_[stream.id] = first_new + static_cast<int>(stream.id);
      actions.emplace_back(Action{Verb::Stream, number}).flag =
          stream.kind == streams::trace::StreamKind::NonBlocking;
    }
    for (const Step& step : after.steps) copies_[step.origin] += step.tasks.empty() ? 0 : 1;
    for (StepIndex i = 0; i < after.steps.size(); ++i) write(i);
  }

  std::vector<Action> actions;

 private:
  static constexpr int first_new = 1000;

  struct Original {
    std::vector<Action> host_work;
    Action call;
  };

  void read(const std::vector<Action>& script) {
    std::vector<Action> host_work;
    for (const Action& action : script) {
      if (action.verb < Verb::Pause) {
        actions.push_back(action);
      } else if (action.verb < Verb::Upload) {
        host_work.push_back(action);
      } else {
        const auto stream = before_.steps.at(originals_.size()).call.stream;
        if (stream) streams_[*stream] = action.stream;
        originals_.push_back({std::exchange(host_work, {}), action});
      }
    }
    actions.at(0).amount = after_.connections;
  }

  void wait_for(StepIndex step, Verb verb, int stream = 0) {
    actions.emplace_back(Action{verb, stream}).event = first_new + static_cast<int>(step);
  }

  void write(StepIndex i) {
    const Step& step = after_.steps[i];
    Original& original = originals_.at(step.origin);
    for (const auto& point : orders_[i].added_syncs) wait_for(point.step, Verb::EventSync);
    for (Action action : std::exchange(original.host_work, {})) {
      if (action.verb == Verb::Pause) action.nanoseconds = step.gap.count();
      actions.push_back(action);
    }
    const int stream = step.call.stream ? streams_.at(*step.call.stream) : 0;
    for (const StepIndex need : orders_[i].added_waits) {
      wait_for(need, step.tasks.empty() ? Verb::EventSync : Verb::Wait, stream);
    }
    if (step.call.kind == streams::trace::CallKind::StreamSync) {
      actions.push_back({Verb::StreamSync, stream});
    } else if (step.call.kind != streams::trace::CallKind::Other) {
      write_call(step, original.call, stream);
    }
    if (awaited_.count(i) > 0) wait_for(i, Verb::Record, stream);
  }

  void write_call(const Step& step, Action call, int stream) {
    call.stream = stream;
    call.blocking = step.call.synchronous && stream == 0;
    const std::size_t chunks = copies_[step.origin];
    if (chunks > 1) {
      call.amount = call.amount / chunks / sizeof(int) * sizeof(int);
      call.offset = call.amount * written_[step.origin]++;
      call.blocks /= chunks;
    }
    const bool is_copy = call.verb == Verb::Upload || call.verb == Verb::Download;
    if (is_copy) {
      call.flag = !is_pageable(step.call.transfer);
      if (chunks == 1) {  // Those before it may have been merged in.
        call.offset -= std::min(call.offset, step.call.transfer.bytes - call.amount);
        call.amount = step.call.transfer.bytes;
      }
    }
    if (call.verb == Verb::HostFunction) call.nanoseconds = step.tasks[0].length.count();
    if (step.source->loads_module && !step.call.loads_module && written_[step.origin] <= 1) {
      actions.emplace_back(Action{Verb::Preload}).flag = call.flag;
    }
    // A blocking copy that moves to a stream becomes an Async one with a sync.
    const bool syncs = is_copy && step.call.synchronous && !call.blocking;
    if (syncs && !step.holds_host) actions.push_back({Verb::StreamSync, stream});
    actions.push_back(call);
    if (syncs && step.holds_host) actions.push_back({Verb::StreamSync, stream});
  }

  const WorkList& before_;
  const WorkList& after_;
  std::vector<streams::analyze::Order> orders_;
  std::vector<Original> originals_;  ///< By step of `before_`.
  std::map<streams::trace::StreamId, int> streams_;
  std::set<StepIndex> awaited_;
  std::map<StepIndex, std::size_t> copies_;
  std::map<StepIndex, std::size_t> written_;
};

}  // namespace scripted
