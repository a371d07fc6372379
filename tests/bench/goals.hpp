/// @file
/// The bounds that the pipeline is held to, each measured in the same rounds as its job.
#pragma once

#include <cmath>
#include <memory>
#include <optional>

#include "baselines.hpp"

namespace bench {

/// The pipeline may take `ratio` times a bound, which is `scale` times the time of `yardstick`.
struct Goal {
  std::string name;
  double ratio;
  std::optional<lab::Variant> yardstick{};  ///< If empty, the link's floor.
  double scale = 1;
};

/// Declares the variants that a goal needs, and works it out from their times.
using SetGoal = std::function<Goal(lab::Lesson&, lab::Link&)>;

inline SetGoal near_floor(double ratio) {
  return [ratio](lab::Lesson&, lab::Link&) { return Goal{"the floor", ratio}; };
}

/// For traffic that goes one way.
inline SetGoal near_hard_bound(double ratio) {
  return [ratio](lab::Lesson&, lab::Link& link) {
    return Goal{"the hard bound", ratio, link.hard_bound()};
  };
}

/// For equal traffic both ways. In n chunks, a job loses floor / n at its ends and n gaps between
/// its copies; at the best n those add up to twice the root of their product.
inline SetGoal near_gap_bound(double ratio) {
  return [ratio](lab::Lesson& lesson, lab::Link& link) {
    constexpr std::size_t pieces = 128;
    const lab::Variant in_pieces = link.both_ways("gaps", pieces);
    const double gap =
        std::max(lesson.ratio(in_pieces, link.floor()) - 1, 0.0) / pieces;  // Floors.
    return Goal{"the gap bound", ratio, std::nullopt, 1 + (2 * std::sqrt(gap))};
  };
}

template <class T>
SetGoal near_kernel_alone(const Job<T>& job, double ratio) {
  return [&job, ratio](lab::Lesson& lesson, lab::Link&) {
    lesson.section("The kernel alone, with its data on the device");
    const lab::Variant kernel = lesson.variant("kernel alone", [&job] { job.run_kernel_alone(); });
    return Goal{"the kernel alone", ratio, kernel.role(lab::Role::reference)};
  };
}

/// Copies a job's pageable inputs into a pinned ring and its output out of it, with no GPU and
/// nothing to wait for.
template <class T>
void stage_on_the_host(pipeline::detail::CopyCrew& crew, const Job<T>& job,
                       const lab::PinnedBuffer<std::byte>& ring) {
  constexpr std::size_t piece = std::size_t{1} << 20U;
  pipeline::detail::CopyCrew::Batch batch;
  std::size_t used = 0;
  const auto next_slot = [&] { return ring.data() + (used++ * piece % ring.size()); };
  for (std::size_t at = 0, all = job.count * sizeof(T); at < all; at += piece) {
    const std::size_t bytes = std::min(piece, all - at);
    const auto here = [at](T* array) { return reinterpret_cast<std::byte*>(array) + at; };
    for (T* input : std::array{job.host.a, job.host.b}) {
      if (input != nullptr) crew.submit(batch, next_slot(), here(input), bytes);
    }
    crew.submit(batch, here(job.host.c), next_slot(), bytes);
  }
  crew.finish(batch);
}

/// For pageable arrays, which the host must copy as well: whichever goal allows the longer time.
template <class T>
SetGoal near_floor_or_host(const Job<T>& job, double of_floor, double of_host) {
  return [&job, of_floor, of_host](lab::Lesson& lesson, lab::Link& link) {
    lesson.section("The host alone: the same bytes through a pinned ring, on every core");
    const auto crew = std::make_shared<pipeline::detail::CopyCrew>(lesson.device().host_threads);
    const auto ring = std::make_shared<lab::PinnedBuffer<std::byte>>(std::size_t{24} << 20U);
    const auto copy = [&job, crew, ring] { stage_on_the_host(*crew, job, *ring); };
    const lab::Variant host =
        lesson.variant("host's bound", copy).role(lab::Role::reference).without_timeline();
    return of_host * lesson.ratio(host, link.floor()) > of_floor
               ? Goal{"the host's bound", of_host, host}
               : Goal{"the floor", of_floor};
  };
}

}  // namespace bench
