/// @file
/// Assignment 02, second solution: the default stream as a deliberate barrier on both sides.

#include "task.hpp"

void election::solve(const Job& job) {
  const std::size_t vote_bytes = job.districts * parties * sizeof(unsigned);
  CUDA_CHECK(cudaMemsetAsync(job.device_votes, 0, vote_bytes));
  CUDA_CHECK(cudaMemcpyAsync(job.device_ballots, job.ballots,
                             job.districts * ballots_per_district * sizeof(Word),
                             cudaMemcpyHostToDevice));
  for (std::size_t district = 0; district < job.districts; ++district) {
    cudaStream_t stream = nullptr;
    CUDA_CHECK(cudaStreamCreate(&stream));
    tally<<<1, tally_threads, 0, stream>>>(job.device_ballots + district * ballots_per_district,
                                           job.device_register,
                                           job.device_votes + district * parties);
    CUDA_CHECK(cudaStreamDestroy(stream));
  }
  CUDA_CHECK(cudaMemcpy(job.votes, job.device_votes, vote_bytes, cudaMemcpyDeviceToHost));
}
