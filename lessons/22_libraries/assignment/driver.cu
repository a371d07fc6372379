/// @file
/// The grader's side of "The risk report": the kernel, the desks and the check.

#include "grade/driver.hpp"
#include "task.hpp"

namespace risk {

[[gnu::weak]] void reference_solve(const Job& job);

namespace {

using grade::Word;

/// Small whole numbers, so that their sums are exact in any order.
__host__ __device__ float gain(Word key, std::size_t portfolio, int day) {
  return static_cast<float>(grade::mix(key + portfolio * days + day) % 5) - 2;
}

float weight(grade::Inputs input, int day) { return static_cast<float>(input[day] % 2); }

struct Figures {
  float low = 2 * days;
  float exposure = 0;
};

Figures right_figures(Word key, grade::Inputs input, std::size_t portfolio) {
  Figures figures;
  float value = 0;
  for (int day = 0; day < days; ++day) {
    value += gain(key, portfolio, day);
    figures.low = value < figures.low ? value : figures.low;
    figures.exposure += value * weight(input, day);
  }
  return figures;
}

/// Handles are slow to create, so every trial has the same ones.
cublasHandle_t fresh_handle(std::size_t desk) {
  static cublasHandle_t handles[desk_count];
  cublasHandle_t& handle = handles[desk];
  if (handle == nullptr) CUBLAS_CHECK(cublasCreate(&handle));
  CUBLAS_CHECK(cublasSetStream(handle, nullptr));
  CUBLAS_CHECK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
  return handle;
}

/// Otherwise the pool's growth, which varies a lot, would be on the clock in every trial.
void keep_pool_memory() {
  cudaMemPool_t pool = nullptr;
  std::uint64_t everything = UINT64_MAX;
  CUDA_CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
  CUDA_CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &everything));
}

const float* device_weights(grade::Trial& trial) {
  auto* weights = trial.pinned<float>(days);
  for (int day = 0; day < days; ++day) weights[day] = weight(trial.inputs(), day);
  auto* copy = trial.device<float>(days);
  CUDA_CHECK(cudaMemcpy(copy, weights, days * sizeof(float), cudaMemcpyHostToDevice));
  return copy;
}

}  // namespace

__global__ void simulate(std::size_t portfolio, float* gains) {
  grade::work_for_microseconds(1500);
  for (unsigned day = threadIdx.x; day < days; day += threads) {
    gains[day] = gain(grade::secret, portfolio, static_cast<int>(day));
  }
}

}  // namespace risk

void grade::run_trial(Trial& trial) {
  using namespace risk;
  const std::size_t count = trial.size();
  const Word key = load_secret(trial);
  const Inputs input = trial.inputs();
  keep_pool_memory();
  const cudaStream_t* streams = trial.streams(desk_count);
  auto* desks = trial.pageable<Desk>(desk_count);
  for (std::size_t i = 0; i < desk_count; ++i) {
    desks[i] = {streams[i], fresh_handle(i), trial.device<float>(days), trial.device<float>(days)};
  }
  const Job job{count,
                desks,
                device_weights(trial),
                trial.device<float>(count),
                trial.device<float>(count),
                trial.pinned<float>(count),
                trial.pinned<float>(count)};

  trial.time([&] { trial.contender(solve, reference_solve)(job); });

  trial.expect("lows", job.lows, count,
               [=](std::size_t i) { return right_figures(key, input, i).low; });
  trial.expect("exposures", job.exposures, count,
               [=](std::size_t i) { return right_figures(key, input, i).exposure; });
}
