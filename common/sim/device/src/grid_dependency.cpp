/// @file
/// The two calls of device code in a programmatic dependent launch.

#include <cuda_runtime_api.h>

#include <algorithm>

#include "grid.hpp"

namespace streams::sim::executor {

void Grid::trigger() const { kernel_triggers(thread_->clock.waited, thread_->clock.operations); }

void Grid::wait_for_primary() {
  if (!launch_->is_programmatic) return;
  if (memory_.footprint.is_early()) {
    let_others_poll();  // So that all of the block's threads have done their early part.
    memory_.footprint.set_early(false);
  }
  if (!primary_end_) {
    memory_.sites.close_all();
    primary_end_ = kernel_awaits_primary(thread_->clock.waited, thread_->clock.operations);
    reached_ = std::max(reached_, *primary_end_);
    memory_.footprint.resume();
    counted_operations = 0;
  }
  sleep(std::max(*primary_end_, thread_->clock.waited) - thread_->clock.waited);
}

}  // namespace streams::sim::executor

void cudaTriggerProgrammaticLaunchCompletion() noexcept {
  streams::sim::executor::GridCall()->trigger();
}

void cudaGridDependencySynchronize() noexcept {
  streams::sim::executor::GridCall()->wait_for_primary();
}
