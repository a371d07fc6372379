/// @file
/// The heart of the pipeline: an upload, a compute and a download stream, tied together by events.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <optional>
#include <vector>

#include "pipeline/detail/job.hpp"
#include "pipeline/detail/resources.hpp"

namespace pipeline::detail {

/// A pair of timing events.
class Stopwatch {
 public:
  /// Issues `work` into `stream`, between the two events if `timed`.
  template <class Work>
  void around(cudaStream_t stream, bool timed, const Work& work) {
    if (timed) check(cudaEventRecord(start_.get(), stream), "recording an event");
    work();
    if (timed) check(cudaEventRecord(stop_.get(), stream), "recording an event");
  }

  [[nodiscard]] Microseconds elapsed() const {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "reading a timer");
    return std::chrono::duration<double, std::milli>(milliseconds);
  }

 private:
  Event start_ = make_event(cudaEventDefault);
  Event stop_ = make_event(cudaEventDefault);
};

/// Sends chunks through the device. Between begin() and finish() it only queues work.
class Stages {
 public:
  Stages() {
    for (Event& event : downloaded_) event = make_event(cudaEventDisableTiming);
  }

  /// Gets ready for `chunks` chunks, and to time the one with index `timed`, if any.
  void begin(Job& job, std::size_t chunks, SlotSize slot_size, std::optional<std::size_t> timed) {
    ring_.arrange(std::min(chunks, device_slots), slot_size, job.resident_bytes);
    make_room_for_results(job, chunks);
    one_stream_ = chunks == 1;  // Nothing could overlap, and crossing streams takes time.
    timed_ = timed;
    for (const Lane& lane : job.lanes) {
      if (lane.way != Direction::resident || lane.on_device) continue;
      // CUDA refuses a copy that runs over the edge of a pinned range, but does not say why.
      check(cudaMemcpyAsync(ring_.head() + lane.slot_offset, lane.source, lane.whole_bytes,
                            cudaMemcpyHostToDevice, (one_stream_ ? compute_ : upload_).get()),
            "uploading a resident array (is it pinned in pieces?)");
    }
  }

  /// Queues a chunk's upload, kernel and download. Pageable arrays use the pinned slot `staging`.
  void issue(const Job& job, const Span& span, std::byte* staging) {
    cudaStream_t compute = compute_.get();
    cudaStream_t upload = one_stream_ ? compute : upload_.get();
    cudaStream_t download = one_stream_ ? compute : download_.get();
    cudaEvent_t slot_free = downloaded_[span.index % device_slots].get();
    std::byte* slot = ring_.slot(span.index);
    const bool timed = span.index == timed_;

    addresses_.clear();
    for (const Lane& lane : job.lanes) addresses_.push_back(address_of(lane, slot));

    if (span.index >= device_slots) {
      check(cudaStreamWaitEvent(upload, slot_free), "waiting for a slot");
    }
    upload_watch_.around(upload, timed, [&] { copy_in(job, span, slot, staging, upload); });
    hand_over(upload, uploaded_, compute);
    kernel_watch_.around(compute, timed, [&] {
      clear_results(job, slot);
      launch(job, span);
    });
    hand_over(compute, computed_, download);
    download_watch_.around(download, timed, [&] {
      for (const Lane& lane : job.lanes) {
        if (lane.comes_down()) copy_out(lane, span, slot, staging, download);
      }
    });
    if (job.staged || !one_stream_) {
      check(cudaEventRecord(slot_free, download), "recording an event");
    }
  }

  /// In place of begin() and issue(): queues every chunk's kernel on the host arrays themselves.
  /// Only results, which kernels add to, go through a slot.
  void issue_zero_copy(Job& job, const std::vector<Span>& spans) {
    const std::size_t result_bytes = lay_out_slot(job, 0);
    ring_.arrange(1, {result_bytes, result_bytes});
    make_room_for_results(job, spans.size());
    one_stream_ = true;
    std::byte* slot = ring_.head();
    for (const Span& span : spans) {
      addresses_.clear();
      for (const Lane& lane : job.lanes) {
        addresses_.push_back(lane.mapped != nullptr ? lane.mapped + lane.bytes(span.offset)
                                                    : address_of(lane, slot));
      }
      clear_results(job, slot);
      launch(job, span);
      for (const Lane& lane : job.lanes) {
        if (lane.mapped == nullptr) copy_out(lane, span, slot, nullptr, compute_.get());
      }
    }
  }

  /// Blocks until one of the last `device_slots` chunks of a staged job is back in host memory.
  void wait_for(const Span& span) {
    check(cudaEventSynchronize(downloaded_[span.index % device_slots].get()), "running a chunk");
  }

  /// Blocks until every chunk is back. The last download comes after everything else.
  void finish() {
    check(cudaStreamSynchronize((one_stream_ ? compute_ : download_).get()), "running the job");
  }

  /// Waits for whatever a failed run has queued. The first error is already on its way up.
  void abandon() noexcept {
    cudaStreamSynchronize(upload_.get());
    cudaStreamSynchronize(compute_.get());
    cudaStreamSynchronize(download_.get());
    static_cast<void>(cudaGetLastError());
  }

  /// After finish(): what the timed chunk, of `count` elements, took.
  [[nodiscard]] StageTimes times(std::size_t count) const {
    return {count, upload_watch_.elapsed(), kernel_watch_.elapsed(), download_watch_.elapsed()};
  }

  [[nodiscard]] std::size_t device_bytes() const { return ring_.capacity(); }

  [[nodiscard]] std::size_t pinned_bytes() const { return results_.capacity(); }

 private:
  [[nodiscard]] void* address_of(const Lane& lane, std::byte* slot) const {
    if (lane.on_device) return const_cast<std::byte*>(lane.source);  // The callable gets it const.
    return (lane.way == Direction::resident ? ring_.head() : slot) + lane.slot_offset;
  }

  /// The results come down into pinned memory, since a download into a vector would hold the host.
  void make_room_for_results(Job& job, std::size_t chunks) {
    const auto bytes_of = [&](const Lane& lane) {
      return lane.way == Direction::per_chunk ? aligned(chunks * lane.whole_bytes) : 0;
    };
    std::size_t bytes = 0;
    for (const Lane& lane : job.lanes) bytes += bytes_of(lane);
    results_.arrange(1, {bytes, 2 * bytes});
    std::byte* next = results_.head();
    for (Lane& lane : job.lanes) {
      if (lane.way == Direction::per_chunk) lane.destination = next;
      next += bytes_of(lane);
    }
  }

  void clear_results(const Job& job, std::byte* slot) {
    for (const Lane& lane : job.lanes) {
      if (lane.way != Direction::per_chunk) continue;
      check(cudaMemsetAsync(slot + lane.slot_offset, 0, lane.whole_bytes, compute_.get()),
            "clearing a chunk's result");
    }
  }

  /// Makes `next` wait for what `previous` holds now. A wait binds to the event's latest record,
  /// so one event serves every chunk.
  static void hand_over(cudaStream_t previous, const Event& event, cudaStream_t next) {
    if (previous == next) return;
    check(cudaEventRecord(event.get(), previous), "recording an event");
    check(cudaStreamWaitEvent(next, event.get()), "waiting for a stage");
  }

  /// Staged arrays lie in the pinned slot as they do on the device, so neighbours share a copy.
  static void copy_in(const Job& job, const Span& span, std::byte* slot, const std::byte* staging,
                      cudaStream_t stream) {
    constexpr std::size_t widest_gap = std::size_t{32} << 10;  // Quicker than one more copy.
    const auto upload = [&](const Part& part, const std::byte* from) {
      check(cudaMemcpyAsync(slot + part.slot, from, part.bytes, cudaMemcpyHostToDevice, stream),
            "uploading a chunk");
    };
    Part staged;
    for (const Lane& lane : job.lanes) {
      if (!lane.goes_up()) continue;
      const Part part = lane.part(span);
      if (staged.bytes > 0 &&
          (!lane.pageable || part.slot > staged.slot + staged.bytes + widest_gap)) {
        upload(staged, staging + staged.slot);
        staged = {};
      }
      if (!lane.pageable) {
        upload(part, lane.source + part.host);
      } else if (staged.bytes == 0) {
        staged = part;
      } else {
        staged.bytes = part.slot + part.bytes - staged.slot;
      }
    }
    if (staged.bytes > 0) upload(staged, staging + staged.slot);
  }

  static void copy_out(const Lane& lane, const Span& span, const std::byte* slot,
                       std::byte* staging, cudaStream_t stream) {
    const Part part = lane.part(span);
    std::byte* to = lane.pageable ? staging + part.slot : lane.destination + part.host;
    check(cudaMemcpyAsync(to, slot + part.slot, part.bytes, cudaMemcpyDeviceToHost, stream),
          "downloading a chunk");
  }

  void launch(const Job& job, const Span& span) {
    job.launch(Chunk{span.offset, span.count, compute_.get()}, addresses_.data());
    check(cudaGetLastError(), "the callable's launch");
  }

  Stream upload_ = make_stream();
  Stream compute_ = make_stream();
  Stream download_ = make_stream();
  Event uploaded_ = make_event(cudaEventDisableTiming);
  Event computed_ = make_event(cudaEventDisableTiming);
  std::array<Event, device_slots> downloaded_;
  Stopwatch upload_watch_;
  Stopwatch kernel_watch_;
  Stopwatch download_watch_;
  Ring<DeviceMemory> ring_;
  Ring<PinnedMemory> results_;
  std::vector<void*> addresses_;
  std::optional<std::size_t> timed_;
  bool one_stream_ = false;
};

}  // namespace pipeline::detail
