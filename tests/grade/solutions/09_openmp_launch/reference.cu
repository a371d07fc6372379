/// @file
/// Assignment 09, reference: four OpenMP threads take clips as they become free.

#include <omp.h>

#include "task.hpp"

void tunes::solve(const Job& job) {
#pragma omp parallel for num_threads(max_fetches) schedule(dynamic)
  for (std::size_t clip = 0; clip < job.clips; ++clip) {
    cudaStream_t stream = job.streams[omp_get_thread_num()];
    Word* audio = job.audio + clip * clip_words;
    Word* device_audio = job.device_audio + clip * clip_words;
    Word* device_print = job.device_prints + clip * print_words;

    fetch(clip, audio);
    CUDA_CHECK(cudaMemcpyAsync(device_audio, audio, clip_words * sizeof(Word),
                               cudaMemcpyHostToDevice, stream));
    fingerprint<<<1, print_words, 0, stream>>>(device_audio, device_print);
    CUDA_CHECK(cudaMemcpyAsync(job.prints + clip * print_words, device_print,
                               print_words * sizeof(Word), cudaMemcpyDeviceToHost, stream));
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}
