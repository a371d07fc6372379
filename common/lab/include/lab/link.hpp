/// @file
/// Yardsticks for a job that copies data to the GPU and back: what the link alone would take.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "lab/arrays.hpp"
#include "lab/claim.hpp"
#include "lab/cuda_check.hpp"
#include "lab/handles.hpp"
#include "lab/lesson.hpp"
#include "lab/text.hpp"

namespace lab {

/// One of a job's copies, between pinned and device memory.
struct Transfer {
  void* to;           ///< The destination, which gets overwritten.
  const void* from;   ///< The source.
  std::size_t bytes;  ///< The length.
};

/// Adds a section of reference variants that move a job's bytes with no kernel and no ordering.
/// Declare it after the job's variants and before the first claim, so that all share their rounds.
class Link {
 public:
  /// `label` tells the rows apart in a lesson that has several jobs.
  Link(Lesson& lesson, std::vector<Transfer> uploads, std::vector<Transfer> downloads,
       const std::string& label = "")
      : lesson_(&lesson), uploads_(std::move(uploads)), downloads_(std::move(downloads)) {
    const std::string prefix = label.empty() ? label : label + ", ";
    lesson.section("The link alone: the same bytes, no kernel");
    const bool mostly_up = total(uploads_) >= total(downloads_);
    references_.push_back(add(prefix + "hard bound: larger direction", 1, mostly_up, !mostly_up));
    // One shape is easily measured too high, which would flatter every variant compared with it.
    for (const std::size_t pieces : {1U, 4U, 16U}) {
      references_.push_back(
          add(prefix + "floor: both, in " + count_of(pieces, "piece"), pieces, true, true));
    }
  }

  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  Link(Link&&) = delete;
  Link& operator=(Link&&) = delete;
  ~Link() = default;

  /// The larger direction copied alone. Nothing that does the job can beat it.
  [[nodiscard]] Variant hard_bound() const { return references_.front(); }

  /// The fastest way found to copy both directions at once.
  [[nodiscard]] Variant floor() const {
    return lesson_->fastest({references_.begin() + 1, references_.end()});
  }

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

  Variant add(const std::string& name, std::size_t pieces, bool upload, bool download) {
    const auto copy = [this, pieces, upload, download] {
      for (std::size_t piece = 0; piece < pieces; ++piece) {
        if (upload) issue(uploads_, piece, pieces, cudaMemcpyHostToDevice, up_);
        if (download) issue(downloads_, piece, pieces, cudaMemcpyDeviceToHost, down_);
      }
      CUDA_CHECK(cudaStreamSynchronize(up_.get()));
      CUDA_CHECK(cudaStreamSynchronize(down_.get()));
    };
    const Variant variant =
        lesson_->variant(name, copy).role(Role::reference).without_timeline().as_yardstick();
    // An untimed run first lets the host's caches and threads settle after the variant before.
    return lesson_->device().simulated() ? variant : variant.before(copy);
  }

  Lesson* lesson_;
  std::vector<Transfer> uploads_;
  std::vector<Transfer> downloads_;
  Stream up_{cudaStreamNonBlocking};
  Stream down_{cudaStreamNonBlocking};
  std::vector<Variant> references_;  // The hard bound, then the shapes of the floor.
};

}  // namespace lab
