/// @file
/// Times seeded random stream programs, so that a GPU and the simulator can be compared.
/// Usage: random_streams FIRST_SEED COUNT. A seed gives the same program everywhere.
#include <cuda_runtime.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <lab/buffers.hpp>
#include <lab/handles.hpp>
#include <lab/work.hpp>
#include <optional>
#include <string>
#include <vector>

namespace {

constexpr int format_version = 1;
constexpr std::size_t most_streams = 6;
constexpr std::size_t event_count = 4;
constexpr std::size_t slot_bytes = std::size_t{16} << 20U;
constexpr int repetitions = 5;

/// SplitMix64. The standard library's distributions differ from one version to the next.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::size_t between(std::size_t least, std::size_t most) {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return least + ((bits ^ (bits >> 31U)) % (most - least + 1));
  }

 private:
  std::uint64_t state_;
};

enum class Action : std::uint8_t {
  kernel,
  upload,
  download,
  record,
  wait,
  stream_sync,
  event_sync,
  device_sync
};

struct Step {
  Action action;
  std::size_t stream;  ///< Into Bench::streams; the last is the legacy default stream.
  std::size_t event;
  std::chrono::microseconds length;
  std::size_t bytes;
};

/// What all programs share. Each stream has its own slot of memory, so no program has a race.
struct Bench {
  lab::Streams blocking = lab::make_streams(most_streams / 2, cudaStreamDefault);
  lab::Streams non_blocking = lab::make_streams(most_streams / 2, cudaStreamNonBlocking);
  lab::Events events = lab::make_events(event_count, cudaEventDisableTiming);
  lab::PinnedBuffer<char> host{(most_streams + 1) * slot_bytes};
  lab::DeviceBuffer<char> device{(most_streams + 1) * slot_bytes};
  lab::DeviceBuffer<unsigned> kernels_run{1};

  [[nodiscard]] cudaStream_t stream(std::size_t index) const {
    if (index == most_streams) return cudaStreamLegacy;
    return (index % 2 == 0 ? blocking : non_blocking)[index / 2].get();
  }
};

Action choose_action(Random& random) {
  constexpr std::pair<Action, std::size_t> percentages[] = {
      {Action::kernel, 40}, {Action::upload, 15},     {Action::download, 15}, {Action::record, 11},
      {Action::wait, 11},   {Action::stream_sync, 4}, {Action::event_sync, 2}};
  std::size_t roll = random.between(0, 99);
  for (const auto& [action, share] : percentages) {
    if (roll < share) return action;
    roll -= share;
  }
  return Action::device_sync;
}

std::vector<Step> generate(std::uint64_t seed) {
  Random random(seed);
  const std::size_t streams = random.between(1, most_streams);
  std::vector<Step> steps(random.between(16, 48));
  for (Step& step : steps) {
    step.action = choose_action(random);
    step.stream = random.between(0, 11) == 0 ? most_streams : random.between(0, streams - 1);
    step.event = random.between(0, event_count - 1);
    step.length = std::chrono::microseconds(random.between(50, 1000));
    step.bytes = slot_bytes >> random.between(0, 6);
  }
  return steps;
}

cudaError_t issue(const Step& step, const Bench& bench) {
  cudaStream_t stream = bench.stream(step.stream);
  cudaEvent_t event = bench.events[step.event].get();
  char* const host = bench.host.data() + (step.stream * slot_bytes);
  char* const device = bench.device.data() + (step.stream * slot_bytes);
  switch (step.action) {
    case Action::kernel:
      lab::work_for<<<1, 1, 0, stream>>>(step.length, bench.kernels_run.data());
      return cudaGetLastError();
    case Action::upload:
      return cudaMemcpyAsync(device, host, step.bytes, cudaMemcpyHostToDevice, stream);
    case Action::download:
      return cudaMemcpyAsync(host, device, step.bytes, cudaMemcpyDeviceToHost, stream);
    case Action::record:
      return cudaEventRecord(event, stream);
    case Action::wait:
      return cudaStreamWaitEvent(stream, event, 0);
    case Action::stream_sync:
      return cudaStreamSynchronize(stream);
    case Action::event_sync:
      return cudaEventSynchronize(event);
    default:
      return cudaDeviceSynchronize();
  }
}

double time_once(const std::vector<Step>& steps, const Bench& bench) {
  CUDA_CHECK(cudaMemset(bench.kernels_run.data(), 0, sizeof(unsigned)));
  CUDA_CHECK(cudaDeviceSynchronize());
  const auto start = std::chrono::steady_clock::now();
  for (const Step& step : steps) CUDA_CHECK(issue(step, bench));
  CUDA_CHECK(cudaDeviceSynchronize());
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

  unsigned ran = 0;
  CUDA_CHECK(cudaMemcpy(&ran, bench.kernels_run.data(), sizeof ran, cudaMemcpyDeviceToHost));
  const auto launched = std::count_if(
      steps.begin(), steps.end(), [](const Step& step) { return step.action == Action::kernel; });
  if (ran != launched) throw lab::Stop(lab::Status::error, "not every kernel ran");
  return time.count();
}

/// The simulator gives every run the same time, so it needs only one.
double median_time(const std::vector<Step>& steps, const Bench& bench, bool simulated) {
  if (simulated) return time_once(steps, bench);
  time_once(steps, bench);
  std::vector<double> times(repetitions);
  for (double& time : times) time = time_once(steps, bench);
  std::sort(times.begin(), times.end());
  return times[repetitions / 2];
}

void print_times(std::uint64_t first_seed, std::uint64_t count) {
  cudaDeviceProp properties{};
  CUDA_CHECK(cudaGetDeviceProperties(&properties, 0));
  std::string name = properties.name;
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c < ' ' || c == '"' || c == '\\'; }, '?');
  const bool simulated = name.rfind("Simulated ", 0) == 0;
  const Bench bench;
  lab::load(lab::work_for);
  std::printf(R"({"version":%d,"device":"%s","simulated":%s,"programs":[)", format_version,
              name.c_str(), simulated ? "true" : "false");
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::vector<Step> steps = generate(first_seed + i);
    std::printf("%s\n{\"seed\":%s,\"operations\":%zu,\"ms\":%.4f}", i == 0 ? "" : ",",
                std::to_string(first_seed + i).c_str(), steps.size(),
                median_time(steps, bench, simulated));
  }
  std::puts("\n]}");
}

std::optional<std::uint64_t> whole_number(const char* text) {
  std::uint64_t number = 0;
  const char* const last = text + std::strlen(text);
  const auto [end, error] = std::from_chars(text, last, number);
  return error == std::errc() && end == last ? std::optional(number) : std::nullopt;
}

}  // namespace

int main(int argc, char** argv) {
  const auto first_seed = argc == 3 ? whole_number(argv[1]) : std::nullopt;
  const auto count = argc == 3 ? whole_number(argv[2]) : std::nullopt;
  if (!first_seed || !count) {
    std::fputs("usage: random_streams FIRST_SEED COUNT\n", stderr);
    return static_cast<int>(lab::Status::usage);
  }
  try {
    print_times(*first_seed, *count);
    return 0;
  } catch (const lab::Stop& stop) {
    std::fprintf(stderr, "%s\n", stop.what());
    return static_cast<int>(stop.status());
  }
}
