/// @file
/// One host thread and its GPU: calls go in, and a trace comes out.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "model/calls.hpp"
#include "model/kernel_cost.hpp"
#include "model/machine.hpp"
#include "trace/ordering.hpp"

namespace streams::playground {

using trace::Time;

/// Work for a stream, and what its operation in the trace will say.
struct Task : model::Work {
  trace::Operation operation;
  Time length{};                        ///< Of a host function, or of each block's wait.
  trace::Optional<trace::SiteId> site;  ///< Of a kernel's access.
};

/// Takes its order from common/trace and its times from common/model, as the simulator does.
class Host final : model::Driver {
 public:
  Host(const profile::Profile& card, std::uint32_t connections);

  [[nodiscard]] Time now() const { return agenda_.now(); }

  trace::StreamId add_stream(trace::StreamKind kind, int priority);
  trace::EventId add_event();
  trace::SiteId site(std::uint32_t line);

  /// Returns the memory, at an address of its own.
  trace::Allocation allocate(std::uint64_t bytes, trace::MemoryKind kind, trace::SiteId site);

  /// Makes a call that takes `before`, waits if the rules say so, and then takes `after`.
  void call(trace::Call call, profile::Duration before, profile::Duration after = {});

  /// Makes a call that puts work into its stream.
  void enqueue(trace::Call call, profile::Duration cost, const Task& task = {});

  /// The host computes.
  void spend(profile::Duration time);

  /// The host reads or writes.
  void touch(const trace::Access& access, trace::SiteId site);

  /// A normalized trace. All work must have been waited for.
  [[nodiscard]] trace::Trace finish();

 private:
  struct Lane {
    model::Stream stream;
    model::Warmth warmth;
  };

  trace::Effect enter(trace::Call& call);
  void leave(trace::Call& call);
  void wait_for(const model::Work& work);
  void wait_for_earlier_work(const trace::Effect& effect, const trace::Call& call);
  void follow_data(const Task& task);

  void run_wave(model::Wave& wave) override;
  void run_function(model::Work& work) override;
  void on_end(model::Work& work) override;

  const profile::Profile& card_;
  trace::Trace trace_;
  trace::Ordering ordering_;
  model::Agenda agenda_;
  model::Machine machine_;
  model::Staging staging_;
  std::deque<Lane> lanes_;  ///< By stream.
  std::map<trace::CallId, Task> tasks_;
  std::map<std::uint32_t, trace::SiteId> sites_;
  std::map<std::uint64_t, trace::CallId> allocators_;         ///< Of device memory, by address.
  std::map<std::uint64_t, std::uint64_t> written_;            ///< Its ranges that hold data.
  std::set<std::pair<std::uint64_t, std::uint64_t>> cached_;  ///< Samples that a kernel has used.
};

}  // namespace streams::playground
