/// @file
/// Host threads that copy memory, because one core cannot keep up with the link. No CUDA here.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstring>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

namespace pipeline::detail {

/// A queue of copies and the threads that work through it, oldest first. Waking a thread takes
/// longer than copying a piece, so threads yield instead of sleeping until a pause grows long.
class CopyCrew {
 public:
  /// Copies that are waited for together. It must outlive them.
  struct Batch {
    std::atomic<std::size_t> unfinished{0};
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
  void submit(Batch& batch, std::byte* to, const std::byte* from, std::size_t bytes) {
    std::unique_lock lock = lock_queue();
    for (std::size_t offset = 0; offset < bytes; offset += piece_bytes) {
      queue_.push_back({&batch, to + offset, from + offset, std::min(piece_bytes, bytes - offset)});
      ++batch.unfinished;
    }
    has_work_ = !queue_.empty();
    lock.unlock();
    // The caller makes a small copy sooner than a sleeping thread wakes.
    if (bytes >= piece_bytes) work_arrived_.notify_all();
  }

  /// Helps with the queue until every copy of `batch` is complete.
  void finish(const Batch& batch) {
    while (batch.unfinished > 0) {
      if (!copy_a_piece()) std::this_thread::yield();
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  static constexpr std::size_t piece_bytes = std::size_t{256} << 10;
  static constexpr std::chrono::microseconds long_pause{300};

  struct Piece {
    Batch* batch;
    std::byte* to;
    const std::byte* from;
    std::size_t bytes;
  };

  std::unique_lock<std::mutex> lock_queue() {
    while (!mutex_.try_lock()) std::this_thread::yield();
    return {mutex_, std::adopt_lock};
  }

  /// Returns false if there is none.
  bool copy_a_piece() {
    if (!has_work_) return false;
    std::unique_lock lock = lock_queue();
    if (queue_.empty()) return false;
    const Piece piece = queue_.front();
    queue_.pop_front();
    has_work_ = !queue_.empty();
    lock.unlock();
    std::memcpy(piece.to, piece.from, piece.bytes);
    --piece.batch->unfinished;
    return true;
  }

  void work() {
    while (wait_for_work()) {
      for (auto busy = Clock::now(); Clock::now() - busy < long_pause;) {
        if (copy_a_piece()) {
          busy = Clock::now();
        } else {
          std::this_thread::yield();
        }
      }
    }
  }

  /// Returns false once the crew is dismissed.
  bool wait_for_work() {
    std::unique_lock lock(mutex_);
    work_arrived_.wait(lock, [this] { return dismissed_ || !queue_.empty(); });
    return !dismissed_;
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
  std::deque<Piece> queue_;
  std::atomic<bool> has_work_{false};  ///< Lets idle threads leave the mutex alone.
  bool dismissed_ = false;
  std::vector<std::thread> workers_;
};

}  // namespace pipeline::detail
