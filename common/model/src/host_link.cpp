/// @file
/// A fluid model: speeds are constant between the moments at which a flow starts or ends.
#include "host_link.hpp"

#include <algorithm>

namespace streams::model {

void HostLink::carry(const Route& route, std::uint64_t bytes, std::function<void()> done) {
  bring_up_to_date();
  flows_.push_back({route.link == Engine::Upload, route.engine == Engine::Compute,
                    static_cast<double>(bytes), route.limit.bytes_per_second, 0, std::move(done)});
  plan_next_arrival();
}

void HostLink::bring_up_to_date() {
  const std::chrono::duration<double> elapsed = agenda_.now() - updated_;
  for (Flow& flow : flows_) {
    flow.bytes_left = std::max(0.0, flow.bytes_left - (flow.speed * elapsed.count()));
  }
  updated_ = agenda_.now();
}

void HostLink::share_speed() {
  const profile::Transfers& link = speeds_;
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

void HostLink::plan_next_arrival() {
  plan_.reset();
  if (flows_.empty()) return;
  share_speed();
  const auto first = std::min_element(
      flows_.begin(), flows_.end(),
      [](const Flow& a, const Flow& b) { return a.bytes_left / a.speed < b.bytes_left / b.speed; });
  first_to_arrive_ = static_cast<std::size_t>(first - flows_.begin());
  const Time left = ticks(profile::Bandwidth{first->speed}.time_for(first->bytes_left));
  plan_ = agenda_.take_ticket();
  agenda_.at<&HostLink::deliver>(updated_ + left, *this, agenda_, *plan_);
}

void HostLink::deliver(Agenda& agenda) {
  if (agenda.running() != plan_) return;
  bring_up_to_date();
  const std::function<void()> done = std::move(flows_[first_to_arrive_].done);
  flows_.erase(flows_.begin() + static_cast<std::ptrdiff_t>(first_to_arrive_));
  plan_next_arrival();
  done();
}

}  // namespace streams::model
