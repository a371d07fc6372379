/// @file
/// Kernels that wait for a clock or a flag, and the simulated time that work takes.

#include <sys/timeb.h>
#include <sys/times.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <thread>

#include "cases.cuh"

// Tutorials keep their streams in a global of this name, so the simulator's headers must not use
// it.
extern cudaStream_t streams[4];

using cases::finish;
using cases::zeroed;

__device__ long long nanoseconds_now() {
  long long now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__device__ void wait_for(long long nanoseconds) {
  const long long end = nanoseconds_now() + nanoseconds;
  while (nanoseconds_now() < end) {
  }
}

// The second of two runs, so that loading the kernel is not in it.
template <class Launch>
static double milliseconds_of(Launch launch) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  launch();
  cudaEventRecord(start);
  launch();
  cudaEventRecord(stop);
  finish();
  float milliseconds = 0;
  REQUIRE(cudaEventElapsedTime(&milliseconds, start, stop) == cudaSuccess);
  return milliseconds;
}

static bool is_just_over(double value, double least) {
  return value >= least && value < least * 1.005;
}

__global__ void spin_on_cycles(long long cycles) {
  const long long start = clock64();
  do {
  } while (clock64() - start < cycles);
}

__global__ void spin_on_clock(unsigned cycles) {
  const auto start = static_cast<unsigned>(clock());
  for (unsigned spent = 0; spent < cycles;) spent = static_cast<unsigned>(clock()) - start;
}

__global__ void sleep_in_steps(int steps) {
  while (steps-- > 0) __nanosleep(100'000);
}

// Real spinning would take this case two minutes.
static void lengths() {
  int kilohertz = 0;
  cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0);
  REQUIRE(is_just_over(milliseconds_of([&] { spin_on_cycles<<<1, 1>>>(60'000LL * kilohertz); }),
                       60'000));
  REQUIRE(
      is_just_over(milliseconds_of([&] { spin_on_cycles<<<64, 1024>>>(20LL * kilohertz); }), 20));
  REQUIRE(is_just_over(milliseconds_of([&] { spin_on_clock<<<1, 1>>>(20U * kilohertz); }), 20));
  REQUIRE(is_just_over(milliseconds_of([] { sleep_in_steps<<<1, 1>>>(9000); }), 900));
}

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"  // of ftime

static void old_clocks() {
  tms usage{};
  timeb before{};
  timeb after{};
  ftime(&before);
  const clock_t start = times(&usage);
  sleep_in_steps<<<1, 1>>>(100'000);
  finish();
  ftime(&after);
  const long ticks_per_second = sysconf(_SC_CLK_TCK);
  REQUIRE((times(&usage) - start) / ticks_per_second == 10);
  REQUIRE(usage.tms_utime / ticks_per_second == 10);
  REQUIRE(after.time - before.time == 10);
}

__global__ void wait_twice(long long* spent) {
  const long long start = nanoseconds_now();
  wait_for(1'000'000);
  wait_for((blockIdx.x + 1) * 1'000'000LL);
  spent[(blockIdx.x * blockDim.x) + threadIdx.x] = nanoseconds_now() - start;
}

// Enough threads that most of them skip ahead to where an earlier one stopped.
static void every_thread_keeps_its_own_time() {
  auto* spent = zeroed<long long>(4 * 256);
  wait_twice<<<4, 256>>>(spent);
  finish();
  for (int i = 0; i < 4 * 256; ++i) {
    const int block = i / 256;
    REQUIRE(is_just_over(static_cast<double>(spent[i]), (block + 2) * 1e6));
  }
}

__global__ void wait_then_write(long long nanoseconds, int* slots, int value) {
  __shared__ int kept;
  if (threadIdx.x == 0) {
    kept = value;
    wait_for(nanoseconds);
  }
  __syncthreads();
  if (threadIdx.x == 1) slots[atomicAdd(slots, 1) + 1] = kept;
}

static void effects_follow_waits() {
  int* slots = zeroed<int>(4);
  int value = 0;
  for (const long long milliseconds : {30, 10, 20}) {
    cudaStream_t stream = nullptr;
    cudaStreamCreate(&stream);
    wait_then_write<<<1, 2, 0, stream>>>(milliseconds * 1'000'000, slots, ++value);
  }
  finish();
  REQUIRE(slots[1] == 2 && slots[2] == 3 && slots[3] == 1);
}

__global__ void wait_for_flag(const volatile int* flag, long long patience, long long* waited) {
  const long long start = nanoseconds_now();
  while (*flag == 0 && nanoseconds_now() - start < patience) {
  }
  atomicMax(waited, nanoseconds_now() - start);
}

static void flags() {
  int* flag = nullptr;
  cudaHostAlloc(&flag, sizeof(int), cudaHostAllocMapped);
  *flag = 0;
  auto* waited = zeroed<long long>(2);
  wait_for_flag<<<2, 64>>>(flag, 1'000'000'000, waited);
  finish();
  REQUIRE(is_just_over(static_cast<double>(waited[0]), 1e9));

  wait_for_flag<<<2, 64>>>(flag, 1'000'000'000, waited + 1);
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  REQUIRE(cudaStreamQuery(nullptr) == cudaErrorNotReady);
  *static_cast<volatile int*>(flag) = 1;
  finish();
  REQUIRE(waited[1] > 49'000'000 && waited[1] < 51'000'000);
}

static void host_watches_a_plain_flag() {
  static bool done = false;
  sleep_in_steps<<<1, 1>>>(10);
  cudaLaunchHostFunc(nullptr, [](void* flag) { *static_cast<bool*>(flag) = true; }, &done);
  long spins = 0;
  while (!done) ++spins;  // NOLINT(bugprone-infinite-loop): under test
  REQUIRE(spins > 1000);
}

__global__ void iterate(float* value, int rounds) {
  float x = *value;
  for (int i = 0; i < rounds; ++i) x = (x * 0.5F) + 1;
  *value = x;
}

__global__ void take_jobs(int* next, int jobs) {
  while (atomicAdd(next, 1) < jobs) {
  }
}

// Neither loop waits, so neither may be hurried along.
static void work_takes_time_in_proportion() {
  float* value = nullptr;
  int* next = nullptr;
  cudaMalloc(&value, sizeof(float));
  cudaMalloc(&next, sizeof(int));
  const auto arithmetic = [&](int rounds) {
    return milliseconds_of([&] { iterate<<<1, 1>>>(value, rounds); });
  };
  const auto queue = [&](int jobs) {
    return milliseconds_of([&] {
      cudaMemset(next, 0, sizeof(int));
      take_jobs<<<1, 1>>>(next, jobs);
    });
  };
  REQUIRE(std::fabs((arithmetic(2'000'000) / arithmetic(500'000)) - 4) < 0.1);
  REQUIRE(std::fabs((queue(400'000) / queue(100'000)) - 4) < 0.1);
}

// Only a child process can let real time pass.
static void long_run() {
  float* const value = zeroed<float>(1);
  iterate<<<1, 1>>>(value, 1);
  finish();
  REQUIRE(std::system("sleep 5.1") == 0);  // NOLINT(bugprone-command-processor,cert-env33-c)
  iterate<<<3, 1>>>(value, 1);
  finish();
}

int main(int argc, char** argv) {
  return cases::run(argc, argv,
                    {CASE(lengths), CASE(old_clocks), CASE(every_thread_keeps_its_own_time),
                     CASE(effects_follow_waits), CASE(flags), CASE(host_watches_a_plain_flag),
                     CASE(work_takes_time_in_proportion), CASE(long_run)});
}
