/// @file
/// Yardsticks for a job that copies data to the GPU and back: what the link alone would take.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "lab/arrays.hpp"
#include "lab/claim.hpp"
#include "lab/cuda_check.hpp"
#include "lab/handles.hpp"
#include "lab/lesson.hpp"
#include "lab/text.hpp"
#include "lab/transfer.hpp"

namespace lab {

/// Adds a section of reference variants that move a job's bytes with no kernel and no ordering.
/// Declare it after the job's variants and before the first claim, so that all share their rounds.
class Link {
 public:
  /// `label` tells the rows apart in a lesson that has several jobs.
  Link(Lesson& lesson, std::vector<Transfer> uploads, std::vector<Transfer> downloads,
       const std::string& label = "")
      : lesson_(&lesson),
        uploads_(std::move(uploads)),
        downloads_(std::move(downloads)),
        prefix_(label.empty() ? label : label + ", ") {
    lesson.section("The link alone: the same bytes, no computing");
    bounds_.push_back(
        add("hard bound: larger direction", [this] { copy(1, mostly_up(), !mostly_up()); }));
    // One shape is easily measured too high, which would flatter every variant compared with it.
    for (const std::size_t pieces : {1U, 4U, 16U}) floors_.push_back(both_ways("floor", pieces));
  }

  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  Link(Link&&) = delete;
  Link& operator=(Link&&) = delete;
  ~Link() = default;

  /// For a job that may use zero-copy: lets a kernel try for the hard bound too. On some machines
  /// a kernel gets more out of the link than a copy engine does. Call it before the first claim.
  void allow_for_zero_copy() {
    bounds_.push_back(add("hard bound: by a kernel", [this] {
      for (const Transfer& transfer : mostly_up() ? uploads_ : downloads_) {
        detail::move_by_kernel(transfer, up_.get());
      }
      CUDA_CHECK(cudaStreamSynchronize(up_.get()));
    }));
  }

  /// Adds a row that copies both directions at once, each array in so many `pieces`. Call it before
  /// the first claim.
  Variant both_ways(const std::string& purpose, std::size_t pieces) {
    return add(purpose + ": both, in " + count_of(pieces, "piece"),
               [this, pieces] { copy(pieces, true, true); });
  }

  /// The larger direction moved alone. Nothing that does the job can beat it.
  [[nodiscard]] Variant hard_bound() const { return lesson_->fastest(bounds_); }

  /// The fastest way found to copy both directions at once.
  [[nodiscard]] Variant floor() const { return lesson_->fastest(floors_); }

  /// The claim that `variant` takes at most `factor` times the floor. It does not apply if the
  /// variant is more than 1% under the floor, because then the floor is wrong.
  [[nodiscard]] Claim near_floor(Variant variant, double factor) const {
    Claim claim = within(variant, floor(), factor);
    claim.least_credible = 0.99;
    return claim;
  }

 private:
  static std::size_t total(const std::vector<Transfer>& transfers) {
    std::size_t bytes = 0;
    for (const Transfer& transfer : transfers) bytes += transfer.bytes;
    return bytes;
  }

  static void issue(const std::vector<Transfer>& transfers, std::size_t piece, std::size_t pieces,
                    cudaMemcpyKind kind, const Stream& stream) {
    for (const Transfer& transfer : transfers) {
      const std::vector<Chunk> chunks = split(transfer.bytes, pieces);
      if (piece >= chunks.size()) continue;
      const auto [first, count] = chunks[piece];
      CUDA_CHECK(cudaMemcpyAsync(static_cast<char*>(transfer.to) + first,
                                 static_cast<const char*>(transfer.from) + first, count, kind,
                                 stream.get()));
    }
  }

  [[nodiscard]] bool mostly_up() const { return total(uploads_) >= total(downloads_); }

  void copy(std::size_t pieces, bool upload, bool download) const {
    for (std::size_t piece = 0; piece < pieces; ++piece) {
      if (upload) issue(uploads_, piece, pieces, cudaMemcpyHostToDevice, up_);
      if (download) issue(downloads_, piece, pieces, cudaMemcpyDeviceToHost, down_);
    }
    CUDA_CHECK(cudaStreamSynchronize(up_.get()));
    CUDA_CHECK(cudaStreamSynchronize(down_.get()));
  }

  Variant add(const std::string& name, const std::function<void()>& move) {
    const Variant variant = lesson_->variant(prefix_ + name, move)
                                .role(Role::reference)
                                .without_timeline()
                                .as_yardstick();
    // An untimed run first lets the host's caches and threads settle after the variant before.
    return lesson_->device().simulated() ? variant : variant.before(move);
  }

  Lesson* lesson_;
  std::vector<Transfer> uploads_;
  std::vector<Transfer> downloads_;
  std::string prefix_;
  Stream up_{cudaStreamNonBlocking};
  Stream down_{cudaStreamNonBlocking};
  std::vector<Variant> bounds_;
  std::vector<Variant> floors_;
};

}  // namespace lab
