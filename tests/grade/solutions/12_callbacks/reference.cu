/// @file
/// Assignment 12, reference: host functions publish from a side stream, where they delay no kernel.

#include "task.hpp"

namespace {

void CUDART_CB publish_line(void* line) {
  subtitles::publish(*static_cast<const subtitles::Line*>(line));
}

}  // namespace

void subtitles::solve(const Job& job) {
  cudaStream_t side = nullptr;
  cudaEvent_t reached = nullptr;
  CUDA_CHECK(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));
  CUDA_CHECK(cudaEventCreateWithFlags(&reached, cudaEventDisableTiming));

  for (std::size_t i = 0; i < job.line_count; ++i) {
    Line& line = job.lines[i];
    transcribe<<<1, text_words, 0, job.stream>>>(line.number, job.device_context, line.device_text);
    CUDA_CHECK(cudaEventRecord(reached, job.stream));
    CUDA_CHECK(cudaStreamWaitEvent(side, reached));
    CUDA_CHECK(cudaMemcpyAsync(line.text, line.device_text, text_words * sizeof(Word),
                               cudaMemcpyDeviceToHost, side));
    CUDA_CHECK(cudaLaunchHostFunc(side, publish_line, &line));
  }

  CUDA_CHECK(cudaEventRecord(reached, side));
  CUDA_CHECK(cudaStreamWaitEvent(job.stream, reached));
  CUDA_CHECK(cudaEventDestroy(reached));
  CUDA_CHECK(cudaStreamDestroy(side));
}
