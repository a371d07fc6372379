/// @file
/// Assignment 02, reference: all of a district's work goes into its own blocking stream.

#include <vector>

#include "task.hpp"

void election::solve(const Job& job) {
  // Blocking streams wait for the register, which is being written in the legacy default stream.
  std::vector<cudaStream_t> streams(job.districts);
  for (cudaStream_t& stream : streams) CUDA_CHECK(cudaStreamCreate(&stream));

  for (std::size_t district = 0; district < job.districts; ++district) {
    cudaStream_t stream = streams[district];
    const std::size_t first = district * ballots_per_district;
    Word* ballots = job.device_ballots + first;
    unsigned* votes = job.device_votes + district * parties;

    CUDA_CHECK(cudaMemsetAsync(votes, 0, parties * sizeof(unsigned), stream));
    CUDA_CHECK(cudaMemcpyAsync(ballots, job.ballots + first, ballots_per_district * sizeof(Word),
                               cudaMemcpyHostToDevice, stream));
    tally<<<1, tally_threads, 0, stream>>>(ballots, job.device_register, votes);
    CUDA_CHECK(cudaMemcpyAsync(job.votes + district * parties, votes, parties * sizeof(unsigned),
                               cudaMemcpyDeviceToHost, stream));
  }

  for (cudaStream_t stream : streams) {
    CUDA_CHECK(cudaStreamSynchronize(stream));
    CUDA_CHECK(cudaStreamDestroy(stream));
  }
}
