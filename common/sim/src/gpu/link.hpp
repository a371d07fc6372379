/// @file
/// The full-duplex link between the host and one device.
#pragma once

#include <functional>
#include <vector>

#include "gpu/task.hpp"
#include "settings.hpp"

namespace streams::sim {

/// Carries any number of flows at once, which share each direction's speed.
class Link {
 public:
  /// Moves `bytes` along `route`, and calls `done` when they have arrived.
  /// A route that does not cross the link just takes its time.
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
  void deliver(std::size_t first);

  std::vector<Flow> flows_;
  Time updated_{};
  std::uint64_t plan_ = 0;  ///< Counts plans: the timer of an earlier one does nothing.
};

}  // namespace streams::sim
