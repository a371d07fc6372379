/// @file
/// Assignment 02: Election night. The task is in README.md.

#include <vector>

#include "task.hpp"

void election::solve(const Job& job) {
  std::vector<cudaStream_t> streams(job.districts);
  for (cudaStream_t& stream : streams) CUDA_CHECK(cudaStreamCreate(&stream));

  for (std::size_t district = 0; district < job.districts; ++district) {
    const std::size_t first = district * ballots_per_district;
    Word* ballots = job.device_ballots + first;
    unsigned* votes = job.device_votes + district * parties;

    CUDA_CHECK(cudaMemset(votes, 0, parties * sizeof(unsigned)));
    CUDA_CHECK(cudaMemcpyAsync(ballots, job.ballots + first, ballots_per_district * sizeof(Word),
                               cudaMemcpyHostToDevice));
    tally<<<1, tally_threads, 0, streams[district]>>>(ballots, job.device_register, votes);
    CUDA_CHECK(cudaMemcpy(job.votes + district * parties, votes, parties * sizeof(unsigned),
                          cudaMemcpyDeviceToHost));
  }

  for (cudaStream_t stream : streams) CUDA_CHECK(cudaStreamDestroy(stream));
}
