/// @file
/// Writes a playground program out. run.cpp must make the same calls.
#include "playground/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace streams::playground {
namespace {

constexpr const char* heading = R"(// From the playground of CUDA Streams Lab.
// On a GPU:     nvcc -O2 -arch=native playground.cu && streamscope run -- ./a.out
// Without one:  streamscope sim --device {card} playground.cu
#include <cuda_runtime.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                           \
  if (const cudaError_t error = (call); error != cudaSuccess) {{               \
    std::fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorName(error)); \
    std::exit(1);                                                             \
  }}

constexpr int chunks = {chunks};

struct Buffer {{
  int* host;
  int* gpu;
  size_t bytes;
}};

Buffer chunk(Buffer whole, int i) {{
  const size_t at = whole.bytes / chunks / sizeof(int) * i;
  return {{whole.host + at, whole.gpu + at, whole.bytes / chunks}};
}}

// Kernels and the host touch {samples} evenly spaced ints, which stand for all the data.
__host__ __device__ size_t sample(size_t bytes, int k) {{ return bytes / {samples} / sizeof(int) * k; }}

__device__ long long now() {{
  long long nanoseconds;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
}}

// Each block takes so many nanoseconds.
__global__ void work(int* data, size_t bytes, long long nanoseconds) {{
  if (threadIdx.x == 0) {{
    for (const long long end = now() + nanoseconds; now() < end;) {{}}
  }}
  __syncthreads();)";

constexpr const char* helpers = R"(}}

void CUDART_CB host_work(void* microseconds) {{
  using Clock = std::chrono::steady_clock;
  const auto end = Clock::now() + std::chrono::microseconds(reinterpret_cast<size_t>(microseconds));
  while (Clock::now() < end) {{}}
}}

Buffer make_buffer(size_t bytes, bool pinned) {{
  Buffer made{{nullptr, nullptr, bytes}};
  if (pinned) CHECK(cudaMallocHost(&made.host, bytes));
  if (!pinned) made.host = static_cast<int*>(std::calloc(bytes, 1));)";

constexpr const char* variables = R"(  return made;
}}

cudaStream_t stream[1 + {streams}];
cudaEvent_t event[1 + {events}];
Buffer a, b, c, d;
int large;  // Blocks that fill the GPU {waves} times over.
void* scratch;
unsigned sum;
)";

constexpr const char* set_up = R"(
int main() {{
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "{connections}", 1);
  int multiprocessors = 0, blocks = 0;
  CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, work, {samples}, 0));
  large = {waves} * multiprocessors * blocks;
  cudaFuncAttributes loaded;  // Asking for them loads the kernel, so its first launch need not.
  CHECK(cudaFuncGetAttributes(&loaded, work));
  for (int i = 1; i <= {streams}; ++i) {{
    CHECK(cudaStreamCreateWithPriority(&stream[i], {flags}, {priority}));
  }}
  for (int i = 1; i <= {events}; ++i) CHECK(cudaEventCreateWithFlags(&event[i], cudaEventDisableTiming));)";

class Writer {
 public:
  explicit Writer(const Program& program) : program_(program) {}

  Source write() {
    add_part(heading);
    source_.kernel_line =
        add("  if (data != nullptr && blockIdx.x == 0) ++data[sample(bytes, threadIdx.x)];");
    add_part(helpers);
    source_.allocation_line = add("  CHECK(cudaMalloc(&made.gpu, bytes));");
    add_part(variables);
    source_.job_line = add("void job() {");
    for (auto call = program_.calls.begin(); call != program_.calls.end(); ++call) {
      in_loop_ = in_loop_ && call->verb != Verb::End;
      source_.call_lines.push_back(add((in_loop_ ? "    " : "  ") + statement(*call)));
      if (call->verb == Verb::For) begin_loop(call);
    }
    source_.job_end_line = add("}");
    add_part(set_up);
    for (const Buffer& buffer : program_.buffers()) {
      add(fmt::format("  {} = make_buffer({} << 20, {});", buffer.name, buffer.bytes >> 20U,
                      buffer.pinned));
    }
    add("  job();");
    source_.last_sync_line = add("  CHECK(cudaDeviceSynchronize());");
    add("  CHECK(cudaGetLastError());\n  std::printf(\"The host read a sum of %u.\\n\", sum);\n}");
    return source_;
  }

 private:
  /// Returns the number of the last line.
  std::uint32_t add(const std::string& lines) {
    source_.text += lines + '\n';
    return lines_ += 1 + static_cast<std::uint32_t>(std::count(lines.begin(), lines.end(), '\n'));
  }

  void add_part(const char* form) {
    const std::uint32_t urgent = program_[Verb::Urgent].number(Field::Urgent);
    const bool blocks = program_[Verb::Streams][Field::StreamKind] == "blocking";
    add(fmt::format(
        fmt::runtime(form), fmt::arg("card", program_[Verb::Card][Field::Card]),
        fmt::arg("chunks", program_.chunks()), fmt::arg("samples", samples),
        fmt::arg("waves", large_grid_waves), fmt::arg("streams", program_.count_of(Field::Stream)),
        fmt::arg("events", program_.count_of(Field::Event)),
        fmt::arg("connections", program_[Verb::Connections][Field::Connections]),
        fmt::arg("flags", blocks ? "cudaStreamDefault" : "cudaStreamNonBlocking"),
        fmt::arg("priority", urgent > 0 ? fmt::format("i == {} ? -1 : 0", urgent) : "0")));
  }

  void begin_loop(std::vector<Line>::const_iterator call) {
    in_loop_ = true;
    std::set<std::string_view> used;
    for (; call->verb != Verb::End; ++call) used.insert(call->buffer());
    used.erase("");
    for (const std::string_view name : used)
      add(fmt::format("    const Buffer {0}i = chunk({0}, i);", name));
  }

  [[nodiscard]] std::string statement(const Line& call) const {
    const std::string_view number = call[Field::Stream];
    const std::string_view own = in_loop_ ? "1 + i" : "1";
    const std::string stream =
        number == "0" ? "0" : fmt::format("stream[{}]", number == "i" ? own : number);
    const std::string buffer = fmt::format("{}{}", call.buffer(), in_loop_ ? "i" : "");
    const std::string_view event = call[Field::Event];
    const std::string_view time = call[Field::Microseconds];
    const std::string each_sample = fmt::format("for (int k = 0; k < {}; ++k)", samples);
    switch (call.verb) {
      case Verb::Upload:
        return fmt::format(
            "CHECK(cudaMemcpyAsync({0}.gpu, {0}.host, {0}.bytes, cudaMemcpyHostToDevice, {1}));",
            buffer, stream);
      case Verb::Download:
        return fmt::format(
            "CHECK(cudaMemcpyAsync({0}.host, {0}.gpu, {0}.bytes, cudaMemcpyDeviceToHost, {1}));",
            buffer, stream);
      case Verb::Memset:
        return fmt::format("CHECK(cudaMemsetAsync({0}.gpu, 0, {0}.bytes, {1}));", buffer, stream);
      case Verb::Kernel:
        return fmt::format(
            "work<<<{}, {}, 0, {}>>>({}, {});", call[Field::Grid] == "large" ? "large" : "1",
            samples, stream,
            call.buffer().empty() ? "nullptr, 0" : fmt::format("{0}.gpu, {0}.bytes", buffer),
            program_.block_nanoseconds(call, in_loop_));
      case Verb::Callback:
        return fmt::format("CHECK(cudaLaunchHostFunc({}, host_work, (void*){}));", stream, time);
      case Verb::Record:
        return fmt::format("CHECK(cudaEventRecord(event[{}], {}));", event, stream);
      case Verb::Wait:
        return fmt::format("CHECK(cudaStreamWaitEvent({}, event[{}]));", stream, event);
      case Verb::SyncStream:
        return fmt::format("CHECK(cudaStreamSynchronize({}));", stream);
      case Verb::SyncEvent:
        return fmt::format("CHECK(cudaEventSynchronize(event[{}]));", event);
      case Verb::SyncDevice:
        return "CHECK(cudaDeviceSynchronize());";
      case Verb::Scratch:
        return "CHECK(cudaMalloc(&scratch, 1024)); CHECK(cudaFree(scratch));";
      case Verb::Work:
        return fmt::format("host_work((void*){});", time);
      case Verb::Read:
        return fmt::format("{1} sum += {0}.host[sample({0}.bytes, k)];", buffer, each_sample);
      case Verb::Write:
        return fmt::format("{1} {0}.host[sample({0}.bytes, k)] = k;", buffer, each_sample);
      case Verb::For:
        return "for (int i = 0; i < chunks; ++i) {";
      default:
        return "}";
    }
  }

  const Program& program_;
  Source source_;
  std::uint32_t lines_ = 0;
  bool in_loop_ = false;
};

}  // namespace

Source to_source(const Program& program) { return Writer(program).write(); }

}  // namespace streams::playground
