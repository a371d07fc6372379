/// @file
/// Writes files as PyTorch's profiler does.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>

#include "import/import.hpp"
#include "support/files.hpp"

namespace streams::profiled {

inline trace::Trace open_text(const std::string& text, const trace::Limits& limits = {}) {
  const support::TemporaryFolder folder;
  support::write_file(folder.path() / "trace.json", text);
  return importing::open_trace(folder.path() / "trace.json", limits);
}

/// A host and a GPU that keep time, in microseconds, by rules that share no code with the model.
class Job {
 public:
  void compute_on_host(double time) { now += time; }

  /// Python prepares a kernel, and launches it.
  void launch(const std::string& kernel, double python, double length, int stream = 7) {
    within("cpu_op", "aten::" + kernel, [&] {
      now += python;
      work("kernel", kernel, length, stream, R"("grid":[4096,1,1],"block":[256,1,1])");
      call("cudaLaunchKernel", now + call_time);
    });
  }

  /// Kernels k0, k1 and so on.
  void layers(int count, double python, double length, const std::string& name = "k") {
    for (int i = 0; i < count; ++i) launch(name + std::to_string(i), python, length);
  }

  void upload(int bytes, bool pinned, bool non_blocking, const std::string& name = "aten::to",
              int stream = 7) {
    within("cpu_op", name, [&] {
      work("gpu_memcpy",
           pinned ? "Memcpy HtoD (Pinned -> Device)" : "Memcpy HtoD (Pageable -> Device)",
           2 + (bytes / (pinned ? 50e3 : 10e3)), stream, fmt::format(R"("bytes":{})", bytes));
      call("cudaMemcpyAsync", pinned ? now + call_time : free_[stream]);
      if (!non_blocking) sync("cudaStreamSynchronize", stream);
    });
  }

  void download(int bytes, int stream, bool pinned = true) {
    within("cpu_op", "aten::copy_", [&] {
      work("gpu_memcpy",
           pinned ? "Memcpy DtoH (Device -> Pinned)" : "Memcpy DtoH (Device -> Pageable)",
           2 + (bytes / (pinned ? 50e3 : 17e3)), stream, fmt::format(R"("bytes":{})", bytes));
      call("cudaMemcpyAsync", pinned ? now + call_time : free_[stream]);
    });
  }

  void read_back(const std::string& name, int bytes = 4) {
    within("cpu_op", name, [&] {
      within("cpu_op", "aten::_local_scalar_dense", [&] {
        work("gpu_memcpy", "Memcpy DtoH (Device -> Pinned)", 2, 7,
             fmt::format(R"("bytes":{})", bytes));
        call("cudaMemcpyAsync", now + call_time);
        call("cudaStreamIsCapturing", now + 60);  // Slow enough to be kept.
        sync("cudaStreamSynchronize");
      });
    });
  }

  /// With no stream, for all of them.
  void sync(const std::string& name, int stream = 7, double then = 0) {
    double end = now;
    for (const auto& [each, time] : free_)
      end = stream == 0 || each == stream ? std::max(end, time) : end;
    call(name, end + call_time + then);
  }

  void wait_stream(int waiting, int awaited) {
    call("cudaEventRecord", now + 2);
    call("cudaStreamWaitEvent", now + 2);
    free_[waiting] = std::max(free_[waiting], free_[awaited]);
  }

  void call(const std::string& name, double end) {
    event("cuda_runtime", name, now, end, thread,
          fmt::format(R"("correlation":{})", correlation_++));
    now = end + 1;
  }

  template <typename Body>
  void within(const std::string& category, const std::string& name, Body body) {
    const double start = now;
    body();
    event(category, name, start, now, thread, R"("External id":1)");
  }

  [[nodiscard]] double end() const {
    double last = 0;
    for (const auto& [stream, time] : free_) last = std::max(last, time);
    return last;
  }

  [[nodiscard]] trace::Trace open() const { return open_text(text()); }

  [[nodiscard]] std::string text() const {
    return R"({"deviceProperties":[{"id":0,"name":"Card","numSms":100,"maxThreadsPerMultiprocessor":2048}],"traceEvents":[)" +
           events_ + "{}]}";
  }

  double now = 1000;
  int thread = 1;

 private:
  static constexpr double call_time = 5;

  void work(const std::string& category, const std::string& name, double length, int stream,
            const std::string& more) {
    const double start = std::max(now + call_time + 3, free_[stream] + 1);
    free_[stream] = start + length;
    event(category, name, start, start + length, stream,
          fmt::format(R"("correlation":{},"device":0,"stream":{},{})", correlation_, stream, more));
  }

  void event(const std::string& category, const std::string& name, double start, double end,
             int row, const std::string& arguments) {
    events_ += fmt::format(
        R"({{"ph":"X","cat":"{}","name":"{}","pid":0,"tid":{},"ts":{:.3f},"dur":{:.3f},"args":{{{}}}}},)",
        category, name, row, start, end - start, arguments);
  }

  std::string events_;
  std::map<int, double> free_;  ///< When each stream's work ends.
  int correlation_ = 1;
};

}  // namespace streams::profiled
