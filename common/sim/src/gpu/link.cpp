/// @file
/// A fluid model: speeds are constant between the moments at which a flow starts or ends.
#include "gpu/link.hpp"

#include <algorithm>

#include "host/scheduler.hpp"

namespace streams::sim {

void Link::carry(const Route& route, std::uint64_t bytes, std::function<void()> done) {
  if (route.link == Engine::None || bytes == 0) {
    scheduler().at(scheduler().now() + ticks(route.limit.time_for(bytes)), std::move(done));
    return;
  }
  bring_up_to_date();
  flows_.push_back({route.link == Engine::Upload, route.engine == Engine::Compute,
                    static_cast<double>(bytes), route.limit.bytes_per_second, 0, std::move(done)});
  plan_next_arrival();
}

void Link::bring_up_to_date() {
  const std::chrono::duration<double> elapsed = scheduler().now() - updated_;
  for (Flow& flow : flows_)
    flow.bytes_left = std::max(0.0, flow.bytes_left - flow.speed * elapsed.count());
  updated_ = scheduler().now();
}

void Link::share_speed() {
  const profile::Transfers& link = machine().link;
  double asked_up = 0;
  double asked_down = 0;
  for (const Flow& flow : flows_) (flow.upwards ? asked_up : asked_down) += flow.limit;
  const double alone_up = std::min(asked_up, link.upload.bytes_per_second);
  const double alone_down = std::min(asked_down, link.download.bytes_per_second);
  const bool only_kernels =
      std::all_of(flows_.begin(), flows_.end(), [](const Flow& flow) { return flow.by_kernel; });
  const double both_ways = (only_kernels ? link.zero_copy_duplex : link.duplex).bytes_per_second;
  // A direction slows from its speed alone to the duplex speed as the other one fills up.
  const auto beside = [&](double own, double other, double other_most) {
    const double duplex = std::min(own, both_ways);
    const double fullness = std::min(1.0, other / std::min(other_most, both_ways));
    return own - (own - duplex) * fullness;
  };
  const double up = beside(alone_up, alone_down, link.download.bytes_per_second);
  const double down = beside(alone_down, alone_up, link.upload.bytes_per_second);
  for (Flow& flow : flows_)
    flow.speed = flow.limit * (flow.upwards ? up / asked_up : down / asked_down);
}

void Link::plan_next_arrival() {
  ++plan_;
  if (flows_.empty()) return;
  share_speed();
  const auto first = std::min_element(
      flows_.begin(), flows_.end(),
      [](const Flow& a, const Flow& b) { return a.bytes_left / a.speed < b.bytes_left / b.speed; });
  const Time arrival =
      updated_ + ticks(profile::Bandwidth{first->speed}.time_for(first->bytes_left));
  scheduler().at(arrival,
                 [this, plan = plan_, position = static_cast<std::size_t>(first - flows_.begin())] {
                   if (plan == plan_) deliver(position);
                 });
}

void Link::deliver(std::size_t first) {
  bring_up_to_date();
  const std::function<void()> done = std::move(flows_[first].done);
  flows_.erase(flows_.begin() + static_cast<std::ptrdiff_t>(first));
  plan_next_arrival();
  done();
}

}  // namespace streams::sim
