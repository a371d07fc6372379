/// @file
/// The `host` keys: memory, clocks and threads.
#pragma once

#include <condition_variable>
#include <cstring>
#include <mutex>
#include <thread>

#include "lab/cores.hpp"
#include "link.cuh"
#include "measuring.cuh"

namespace streams::calibrate {

/// The time of one `memcpy` of 1 KiB, among many from all over `memory` to its first part.
inline Seconds gathering_time(const Bench& bench, const lab::PinnedBuffer<char>& memory) {
  constexpr int count = 2048;
  constexpr std::size_t stride = 7919;  // A prime, so that no piece is read twice.
  const std::size_t pieces = (memory.size() / kibibyte) - count;
  std::size_t turn = 0;
  const auto gather = [&] {
    const std::size_t piece = count + (++turn * stride % pieces);
    std::memcpy(memory.data() + (turn % count * kibibyte), memory.data() + (piece * kibibyte),
                kibibyte);
  };
  return bench.per_call(gather, count);
}

/// Prints the speed of `memcpy` from a large array into a buffer that is used again and again: on
/// one thread, and on all at once as in staging, each with a small buffer and beside a busy link.
inline void measure_host_memory(const Bench& bench, std::size_t cores) {
  constexpr std::size_t bytes = 4 * link_bytes;
  const std::vector<char> from(bytes, 1);
  const lab::PinnedBuffer<char> to(bytes);
  const LinkProbe link;
  const auto copy_on = [&](std::size_t count, std::size_t buffer) {
    return bench.median([&] {
      if (count > 1) link.keep_busy(bytes);
      std::vector<Clock::time_point> starts(count);
      std::vector<Clock::time_point> ends(count);
      std::vector<std::thread> threads;
      threads.reserve(count);
      for (std::size_t t = 0; t < count; ++t) {
        threads.emplace_back([&, t, share = bytes / count] {
          starts[t] = Clock::now();
          for (std::size_t at = t * share; at < (t + 1) * share; at += mebibyte) {
            std::memcpy(to.data() + (t * share) + ((at - (t * share)) % buffer), from.data() + at,
                        std::min(mebibyte, ((t + 1) * share) - at));
          }
          ends[t] = Clock::now();
        });
      }
      for (std::thread& thread : threads) thread.join();
      return Seconds(*std::max_element(ends.begin(), ends.end()) -
                     *std::min_element(starts.begin(), starts.end()));
    });
  };
  const double speed = print_speed("host.copy_bandwidth", bytes, copy_on(1, link_bytes / 2));
  print_time("host.copy_latency", gathering_time(bench, to) - Seconds(kibibyte / speed));
  constexpr std::size_t cached = 4 * mebibyte;  // Too much for a core's own cache.
  print_speed("host.cached_bandwidth", cached,
              bench.per_call([&] { std::memcpy(to.data(), from.data(), cached); }, 2));
  print_speed("host.memory_bandwidth", bytes, copy_on(cores, 2 * mebibyte));
}

/// Half the time in which two sleeping threads hand a turn back and forth.
inline Seconds wake_time() {
  constexpr int turns = 200;
  std::mutex mutex;
  std::condition_variable changed;
  int turn = 0;
  const auto play = [&](int parity) {
    std::unique_lock<std::mutex> lock(mutex);
    for (int mine = parity; mine < turns; mine += 2) {
      changed.wait(lock, [&] { return turn == mine; });
      ++turn;
      changed.notify_one();
    }
  };
  std::thread partner(play, 1);
  const Seconds time = host_time([&] { play(0); });
  partner.join();
  return time / turns;
}

/// Prints every `host` key that can be measured.
inline void measure_host(const Bench& bench) {
  const std::size_t cores = lab::usable_cores();
  print_count("host.cores", cores);
  measure_host_memory(bench, cores);
  print_time("host.clock_read", bench.per_call([] { static_cast<void>(Clock::now()); }, 1000));
  const Seconds wake = print_time("host.thread_wake", bench.median(wake_time));
  const Seconds until_running = bench.median([] {
    Clock::time_point running;
    const Clock::time_point start = Clock::now();
    std::thread([&] { running = Clock::now(); }).join();
    return Seconds(running - start);
  });
  print_time("host.thread_start", until_running - wake);
  print_time("host.sleep_overshoot", bench.median([] {
    constexpr std::chrono::milliseconds nap(1);
    return host_time([&] { std::this_thread::sleep_for(nap); }) - nap;
  }));
}

}  // namespace streams::calibrate
