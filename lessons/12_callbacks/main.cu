/// @file
/// Lesson 12: what happens when a stream calls back into your host code?
/// Build: nvcc -O2 -Icommon/lab/include lessons/12_callbacks/main.cu -o lesson12

#include <condition_variable>
#include <lab/lab.hpp>
#include <mutex>
#include <thread>

namespace {

// Kernels can read and write pinned host memory directly, which keeps copies out of this lesson.
__global__ void append_digit(lab::WorkTime delay, int digit, int* number) {
  lab::spin_for(delay);
  *number = (*number * 10) + digit;
}

//! [order]
void CUDART_CB append_2(void* data) {
  int& number = *static_cast<int*>(data);
  number = (number * 10) + 2;
}

void CUDART_CB append_4(cudaStream_t /*stream*/, cudaError_t status, void* data) {
  int& number = *static_cast<int*>(data);
  if (status == cudaSuccess) number = (number * 10) + 4;
}

bool runs_in_stream_order(cudaStream_t stream, lab::WorkTime time) {
  const lab::PinnedBuffer<int> number(1);
  number[0] = 0;
  append_digit<<<1, 1, 0, stream>>>(time, 1, number.data());
  CUDA_CHECK(cudaLaunchHostFunc(stream, append_2, number.data()));
  append_digit<<<1, 1, 0, stream>>>(time, 3, number.data());
  CUDA_CHECK(cudaStreamAddCallback(stream, append_4, number.data(), 0));  // The older call.
  CUDA_CHECK(cudaStreamSynchronize(stream));
  return number[0] == 1234;
}
//! [order]

// One kernel's result, which the host has to save somewhere slow.
struct Task {
  std::chrono::microseconds time{};
  int* result = nullptr;
  int* saved = nullptr;
  std::mutex mutex;
  std::condition_variable changed;
  bool ready = false;
};

//! [functions]
void CUDART_CB save(void* data) {
  const Task& task = *static_cast<Task*>(data);
  std::this_thread::sleep_for(task.time);  // Stands for writing a file.
  *task.saved = *task.result;
}

// The other way: the host function only wakes a thread of ours, and that does the slow part.
void CUDART_CB wake(void* data) {
  Task& task = *static_cast<Task*>(data);
  const std::lock_guard lock(task.mutex);
  task.ready = true;
  task.changed.notify_one();
}

void save_when_woken(Task* task) {
  std::unique_lock lock(task->mutex);
  while (!task->ready) task->changed.wait(lock);
  task->ready = false;
  lock.unlock();
  save(task);
}
//! [functions]

//! [issue]
void issue(Task& task, int digit, cudaStream_t stream, cudaHostFn_t afterwards) {
  append_digit<<<1, 1, 0, stream>>>(task.time, digit, task.result);
  CUDA_CHECK(cudaLaunchHostFunc(stream, afterwards, &task));
}

void save_in_callbacks(std::vector<Task>& tasks, const lab::Streams& streams, int count) {
  for (int i = 0; i < count; ++i) issue(tasks[i], i + 1, streams[i].get(), save);
  CUDA_CHECK(cudaDeviceSynchronize());
}

void save_in_threads(std::vector<Task>& tasks, const lab::Streams& streams, int count) {
  for (int i = 0; i < count; ++i) issue(tasks[i], i + 1, streams[i].get(), wake);
  std::vector<std::thread> threads(count);
  for (int i = 0; i < count; ++i) threads[i] = std::thread(save_when_woken, &tasks[i]);
  const cudaError_t status = cudaDeviceSynchronize();
  for (int i = 0; i < count; ++i) {
    if (status != cudaSuccess) wake(&tasks[i]);  // After an error, CUDA skips host functions.
    threads[i].join();
  }
  CUDA_CHECK(status);
}
//! [issue]

void teach(lab::Lesson& lesson) {
  const std::vector<int> all{1, 2, 3, 4};
  const std::vector<int> first{1};
  const auto streams = lab::make_streams(all.size(), cudaStreamNonBlocking);
  const lab::PinnedBuffer<int> results(all.size());
  std::vector<int> saved(all.size());
  std::vector<Task> tasks(all.size());
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    tasks[i].time = lesson.kernel_time();
    tasks[i].result = &results[i];
    tasks[i].saved = &saved[i];
  }
  const auto add = [&](const char* name, auto* run, const std::vector<int>& expected) {
    const auto count = static_cast<int>(expected.size());
    return lesson.variant(name, [&, run, count] { run(tasks, streams, count); })
        .before([&] { std::fill_n(results.data(), results.size(), 0); })
        .checks(lab::expect_on_host(saved.data(), expected));
  };
  const auto four = add("4 streams, save in callback", save_in_callbacks, all);
  const auto handed = add("4 streams, save in threads", save_in_threads, all);
  lesson.section("For comparison: a quarter of the work");
  const auto one = add("1 stream, save in callback", save_in_callbacks, first);

  lesson.claim("slow host functions run one at a time, even in different streams",
               lab::faster(one, four, 1.8).may_fail_if("the driver has several callback threads"));
  lesson.claim("handing the work to threads restores the overlap", lab::faster(handed, four, 1.5));
  lesson.guarantee("a host function runs after its stream's earlier work and before its later work",
                   [&] { return runs_in_stream_order(streams[0].get(), lesson.kernel_time()); });
}

}  // namespace

int main(int argc, char** argv) {
  return lab::run_lesson(
      argc, argv,
      {"12_callbacks", "What happens when a stream calls back into your host code?",
       lab::kernel_microseconds(2000)},
      teach);
}
