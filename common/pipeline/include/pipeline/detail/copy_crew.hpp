/// @file
/// Host threads that copy memory, because one core cannot keep up with the link. No CUDA here.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

// Race detectors cannot see streaming stores, so under one the copies are plain.
#if defined(__SSE2__) && !defined(__SANITIZE_THREAD__)
#define PIPELINE_STREAMING_STORES
#include <emmintrin.h>
#endif

namespace pipeline::detail {

/// `memcpy` for bytes that this core will not read again. An ordinary store first fetches the
/// cache line that it is about to overwrite; a streaming store saves that trip to memory.
inline void copy_past_cache(std::byte* to, const std::byte* from, std::size_t bytes) {
  std::size_t done = 0;
#ifdef PIPELINE_STREAMING_STORES
  constexpr std::size_t line = 64;
  constexpr std::size_t page = 4096;  // The CPU's own prefetching stops at the end of a page.
  done = std::min(bytes, (line - reinterpret_cast<std::uintptr_t>(to) % line) % line);
  std::memcpy(to, from, done);
  for (; bytes - done >= line; done += line) {
    if (bytes - done > page) __builtin_prefetch(from + done + page, 0, 2);
    const auto* source = reinterpret_cast<const __m128i*>(from + done);
    auto* target = reinterpret_cast<__m128i*>(to + done);
    for (std::size_t part = 0; part < line / sizeof(__m128i); ++part) {
      _mm_stream_si128(target + part, _mm_loadu_si128(source + part));
    }
  }
  _mm_sfence();  // Unlocking a mutex does not promise to publish streaming stores.
#endif
  std::memcpy(to + done, from + done, bytes - done);
}

/// Where a copy leaves its bytes.
enum class Leave : std::uint8_t {
  in_cache,   ///< For a small buffer that is read soon: an upload can take them from there.
  in_memory,  ///< For a large array, which would only push everything else out.
};

/// A queue of copies and the threads that work through it, oldest first.
class CopyCrew {
 public:
  /// Copies that are waited for together. It must outlive them.
  struct Batch {
    std::size_t unfinished = 0;  ///< Guarded by the crew's mutex.
  };

  /// `threads` counts the caller, who works while waiting: 1 starts no thread.
  explicit CopyCrew(unsigned threads) {
    try {
      for (unsigned started = 1; started < threads; ++started) {
        workers_.emplace_back([this] { work(); });
      }
    } catch (...) {
      dismiss();
      throw;
    }
  }
  CopyCrew(const CopyCrew&) = delete;
  CopyCrew& operator=(const CopyCrew&) = delete;
  CopyCrew(CopyCrew&&) = delete;
  CopyCrew& operator=(CopyCrew&&) = delete;
  ~CopyCrew() { dismiss(); }

  /// Queues a copy and returns at once.
  void submit(Batch& batch, std::byte* to, const std::byte* from, std::size_t bytes, Leave leave) {
    std::unique_lock lock(mutex_);
    for (std::size_t offset = 0; offset < bytes; offset += piece_bytes) {
      queue_.push_back(
          {&batch, to + offset, from + offset, std::min(piece_bytes, bytes - offset), leave});
      ++batch.unfinished;
    }
    lock.unlock();
    // The caller makes a small copy sooner than a sleeping thread wakes.
    if (bytes >= piece_bytes) work_arrived_.notify_all();
  }

  /// Helps with the queue until every copy of `batch` is complete.
  void finish(const Batch& batch) {
    std::unique_lock lock(mutex_);
    while (batch.unfinished > 0) {
      if (queue_.empty()) {
        batch_finished_.wait(lock);
      } else {
        copy_next_piece(lock);
      }
    }
  }

 private:
  static constexpr std::size_t piece_bytes = std::size_t{256} << 10;

  struct Piece {
    Batch* batch;
    std::byte* to;
    const std::byte* from;
    std::size_t bytes;
    Leave leave;
  };

  void copy_next_piece(std::unique_lock<std::mutex>& lock) {
    const Piece piece = queue_.front();
    queue_.pop_front();
    lock.unlock();
    if (piece.leave == Leave::in_cache) {
      std::memcpy(piece.to, piece.from, piece.bytes);
    } else {
      copy_past_cache(piece.to, piece.from, piece.bytes);
    }
    lock.lock();
    if (--piece.batch->unfinished == 0) batch_finished_.notify_all();
  }

  void work() {
    std::unique_lock lock(mutex_);
    while (true) {
      work_arrived_.wait(lock, [this] { return dismissed_ || !queue_.empty(); });
      if (dismissed_) return;
      copy_next_piece(lock);
    }
  }

  void dismiss() noexcept {
    {
      const std::scoped_lock lock(mutex_);
      dismissed_ = true;
    }
    work_arrived_.notify_all();
    for (std::thread& worker : workers_) worker.join();
  }

  std::mutex mutex_;
  std::condition_variable work_arrived_;
  std::condition_variable batch_finished_;
  std::deque<Piece> queue_;
  bool dismissed_ = false;
  std::vector<std::thread> workers_;
};

}  // namespace pipeline::detail
