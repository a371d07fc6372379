/// @file
/// Assignment 12: Live subtitles. The task is in README.md.

#include "task.hpp"

void subtitles::solve(const Job& job) {
  for (std::size_t i = 0; i < job.line_count; ++i) {
    const Line& line = job.lines[i];
    transcribe<<<1, text_words, 0, job.stream>>>(line.number, job.device_context, line.device_text);
    CUDA_CHECK(cudaMemcpyAsync(line.text, line.device_text, text_words * sizeof(Word),
                               cudaMemcpyDeviceToHost, job.stream));
    CUDA_CHECK(cudaStreamSynchronize(job.stream));
    publish(line);
  }
}
