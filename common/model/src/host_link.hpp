/// @file
/// The full-duplex link between the host and one device.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "model/agenda.hpp"
#include "model/routes.hpp"

namespace streams::model {

/// Carries any number of flows at once, which share each direction's speed.
class HostLink {
 public:
  HostLink(const profile::Transfers& speeds, Agenda& agenda) : speeds_(speeds), agenda_(agenda) {}

  /// Moves `bytes` along a route that crosses the link, and calls `done` when they have arrived.
  void carry(const Route& route, std::uint64_t bytes, std::function<void()> done);

 private:
  struct Flow {
    bool upwards;
    bool by_kernel;
    double bytes_left;
    double limit;  ///< In bytes a second, like `speed`.
    double speed;
    std::function<void()> done;
  };

  void bring_up_to_date();
  void share_speed();
  void plan_next_arrival();
  void deliver(Agenda& agenda);

  const profile::Transfers& speeds_;
  Agenda& agenda_;
  std::vector<Flow> flows_;
  Time updated_{};
  std::optional<Agenda::Ticket> plan_;  ///< The event of an earlier plan does nothing.
  std::size_t first_to_arrive_ = 0;
};

}  // namespace streams::model
