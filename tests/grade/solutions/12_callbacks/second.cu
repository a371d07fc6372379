/// @file
/// Assignment 12, second solution: the kernels leave the caller's stream, and the callbacks stay.

#include "task.hpp"

void subtitles::solve(const Job& job) {
  cudaStream_t compute = nullptr;
  CUDA_CHECK(cudaStreamCreate(&compute));
  const cudaStreamCallback_t announce = [](cudaStream_t, cudaError_t status, void* line) {
    if (status == cudaSuccess) publish(*static_cast<const Line*>(line));
  };

  for (Line* line = job.lines; line != job.lines + job.line_count; ++line) {
    transcribe<<<1, text_words, 0, compute>>>(line->number, job.device_context, line->device_text);
    CUDA_CHECK(cudaMemcpyAsync(line->text, line->device_text, text_words * sizeof(Word),
                               cudaMemcpyDeviceToHost, compute));
    cudaEvent_t downloaded = nullptr;
    CUDA_CHECK(cudaEventCreate(&downloaded));
    CUDA_CHECK(cudaEventRecord(downloaded, compute));
    CUDA_CHECK(cudaStreamWaitEvent(job.stream, downloaded));
    CUDA_CHECK(cudaEventDestroy(downloaded));
    CUDA_CHECK(cudaStreamAddCallback(job.stream, announce, line, 0));
  }
  CUDA_CHECK(cudaStreamDestroy(compute));
}
