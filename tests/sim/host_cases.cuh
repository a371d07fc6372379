/// @file
/// The simulated host: clocks, work, threads and OpenMP, with round.profile.
#pragma once

#include <omp.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <shared_mutex>
#include <thread>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "timing.cuh"

namespace cases {

inline void on_threads(int count, const std::function<void(int)>& body) {
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) threads.emplace_back(body, i);
  for (std::thread& thread : threads) thread.join();
}

inline double cpu_milliseconds() {
  return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

CASE(all_clocks_read_simulated_time) {
  timeval before{};
  timeval after{};
  const std::time_t whole = std::time(nullptr);
  const double wall = omp_get_wtime();
  gettimeofday(&before, nullptr);
  EXPECT_TAKES(3600'000, sleep(1800);
               std::this_thread::sleep_until(std::chrono::system_clock::now() + 30min));
  gettimeofday(&after, nullptr);
  EXPECT(after.tv_sec - before.tv_sec == 3600 && std::time(nullptr) - whole == 3600);
  EXPECT(std::abs(omp_get_wtime() - wall - 3600) < 1e-3);
}

CASE(a_spinning_sync_uses_the_cpu_and_a_blocking_one_does_not) {
  for (const unsigned flags : {cudaEventDefault, cudaEventBlockingSync}) {
    cudaEvent_t event = new_event(flags);
    busy(nullptr, 10ms);
    CUDA_CHECK(cudaEventRecord(event));
    const double before = cpu_milliseconds();
    CUDA_CHECK(cudaEventSynchronize(event));
    expect_time(flags == cudaEventDefault ? 10 : 0, cpu_milliseconds() - before, __FILE__,
                __LINE__);
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  expect_time(cpu_milliseconds(), usage.ru_utime.tv_usec / 1000.0, __FILE__, __LINE__);
}

CASE(host_work_takes_time_in_proportion) {
  std::vector<int> data(4 * ints);
  const auto fill = [&](std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) data[i] = static_cast<int>(i);
  };
  const double once = host_time([&] { fill(ints); });
  EXPECT(once >= 0.25);
  EXPECT_TAKES(4 * once, fill(4 * ints));
  EXPECT_TAKES(1, std::memcpy(data.data(), data.data() + ints, megabyte));
  EXPECT_TAKES(2,
               on_threads(4, [&](int i) { std::memset(data.data() + (i * ints), 0, megabyte); }));
}

CASE(a_copy_is_quicker_while_its_source_is_cached) {
  const std::vector<char> from(14 * megabyte);
  std::vector<char> to(from.size());
  const auto copy = [&](std::size_t first, std::size_t megabytes) {
    std::memcpy(to.data(), &from[first * megabyte], megabytes * megabyte);
  };
  EXPECT_TAKES(1, copy(0, 1));
  EXPECT_TAKES(0.5, copy(0, 1));
  EXPECT_TAKES(13, copy(1, 13));
  EXPECT_TAKES(13, copy(1, 13));
  EXPECT_TAKES(1, copy(0, 1));
}

CASE(streaming_stores_cost_what_a_copy_does) {
#ifdef __SSE2__
  int* data = new_pinned(ints);
  const double time = host_time([&] {
    for (std::size_t i = 0; i < ints; i += 4)
      _mm_stream_si128(reinterpret_cast<__m128i*>(data + i), _mm_set1_epi32(7));
  });
  EXPECT(time >= 1 && time < 1.5 && std::count(data, data + ints, 7) == ints);
#else
  needs(false, "SSE2");
#endif
}

CASE(threads_run_side_by_side) {
  EXPECT(std::thread::hardware_concurrency() == 6);
  EXPECT_TAKES(2, on_threads(4, [](int) {
                 const auto end = std::chrono::steady_clock::now() + 2ms;
                 while (std::chrono::steady_clock::now() < end) {
                 }
               }));
}

CASE(threads_that_launch_at_once_slow_each_other) {
  const auto streams = new_streams(4);
  const auto issue = [&](int thread) {
    for (int i = 0; i < 1000; ++i) lab::do_nothing<<<1, 1, 0, streams[thread]>>>();
  };
  EXPECT_SPAN(1, issue(0));
  EXPECT_SPAN(1.75, on_threads(4, issue));
}

CASE(each_thread_has_its_own_default_stream_device_and_error) {
  EXPECT_SPAN(1, on_threads(4, [](int) { busy(cudaStreamPerThread); }));
  EXPECT_SPAN(4, on_threads(4, [](int) { busy(cudaStreamLegacy); }));
  on_threads(1, [](int) {
    cudaSetDevice(1);
    cudaSetDevice(9);
  });
  int device = -1;
  CUDA_CHECK(cudaGetDevice(&device));
  EXPECT(device == 0 && cudaGetLastError() == cudaSuccess);
}

CASE(locks_make_threads_take_turns) {
  std::recursive_timed_mutex mutex;
  std::shared_mutex shared;
  EXPECT_TAKES(4, on_threads(4, [&](int) {
                 const std::lock_guard outer(mutex);
                 const std::lock_guard inner(mutex);
                 rest(1ms);
               }));
  EXPECT_TAKES(1, on_threads(4, [&](int) {
                 const std::shared_lock reader(shared);
                 rest(1ms);
               }));
  const std::lock_guard held(mutex);
  EXPECT_TAKES(3,
               on_threads(1, [&](int) { EXPECT(!mutex.try_lock() && !mutex.try_lock_for(3ms)); }));
}

CASE(a_host_function_wakes_a_waiting_thread) {
  static std::mutex mutex;
  static std::condition_variable changed;
  static bool done = false;
  const auto signal = [](void*) {
    const std::lock_guard guard(mutex);
    done = true;
    changed.notify_all();
  };
  busy(nullptr, 5ms);
  CUDA_CHECK(cudaLaunchHostFunc(nullptr, signal, nullptr));
  std::unique_lock lock(mutex);
  EXPECT_TAKES(2, EXPECT(!changed.wait_for(lock, 2ms, [] { return done; })));
  EXPECT_TAKES(3, changed.wait(lock, [] { return done; }));
}

CASE(spinning_on_an_atomic_lets_others_run) {
  std::atomic<bool> ready{false};
  EXPECT_TAKES(4, on_threads(2, [&](int thread) {
                 if (thread == 1) rest(4ms);
                 if (thread == 1) ready = true;
                 while (!ready) {
                 }
               }));
}

CASE(futures_statics_and_call_once_can_wait) {
  const auto slow_answer = [] {
    rest(2ms);
    return 42;
  };
  std::future<int> answer = std::async(std::launch::async, slow_answer);
  EXPECT_TAKES(1, EXPECT(answer.wait_for(1ms) == std::future_status::timeout));
  EXPECT_TAKES(1, EXPECT(answer.get() == 42));
  std::once_flag once;
  EXPECT_TAKES(4, on_threads(3, [&](int) {
                 static const int shared = slow_answer();
                 std::call_once(once, slow_answer);
                 EXPECT(shared == 42);
               }));
}

CASE(barriers_semaphores_and_pthread_exit_work) {
  pthread_barrier_t barrier;
  sem_t places;
  pthread_barrier_init(&barrier, nullptr, 4);
  sem_init(&places, 0, 2);
  EXPECT_TAKES(3 + 2, on_threads(4, [&](int thread) {
                 rest(thread * 1ms);
                 pthread_barrier_wait(&barrier);
                 sem_wait(&places);
                 rest(1ms);
                 sem_post(&places);
               }));
  pthread_t thread{};
  void* result = nullptr;
  EXPECT(pthread_create(
             &thread, nullptr, [](void* value) -> void* { pthread_exit(value); }, &barrier) == 0);
  EXPECT(pthread_join(thread, &result) == 0 && result == &barrier);
}

CASE(openmp_teams_run_side_by_side) {
  int members = 0;
  int singles = 0;
  int nested = 0;
  const double time = host_time([&] {
#pragma omp parallel
    {
      rest(omp_get_thread_num() * 1ms);
#pragma omp single
      ++singles;
#pragma omp critical
      {
        rest(1ms);
        ++members;
      }
#pragma omp parallel num_threads(3)
      nested = omp_get_num_threads();
    }
  });
  expect_time(5 + 6, time, __FILE__, __LINE__);
  EXPECT(members == 6 && singles == 1 && nested == 1);
}

CASE(openmp_schedules_hand_out_each_iteration_once) {
  std::vector<int> visits(100);
  long sum = 0;
#pragma omp parallel for schedule(dynamic, 7) reduction(+ : sum)
  for (int i = 99; i >= 0; i -= 3) sum += i;
#pragma omp parallel for schedule(guided)
  for (int i = 0; i < 100; ++i) ++visits[i];
#pragma omp parallel num_threads(3)
  {
#pragma omp for schedule(dynamic)
    for (std::size_t i = 0; i < visits.size(); ++i) ++visits[i];  // NOLINT(modernize-loop-convert)
#pragma omp sections
    {
#pragma omp section
      visits[0] += 10;
#pragma omp section
#pragma omp task
      visits[1] += 10;
    }
  }
  EXPECT(sum == 1683 && visits[0] == 12 && visits[1] == 12);
  EXPECT(std::count(visits.begin(), visits.end(), 2) == 98);
}

CASE(a_child_can_use_cuda_unless_its_parent_has) {
  const auto child_status = [] {
    const pid_t child = fork();
    if (child == 0) _exit(cudaDeviceSynchronize());
    int status = 0;
    waitpid(child, &status, 0);
    return WEXITSTATUS(status);
  };
  EXPECT(child_status() == cudaSuccess);
  new_device();
  EXPECT(child_status() == cudaErrorInitializationError);
}

}  // namespace cases
