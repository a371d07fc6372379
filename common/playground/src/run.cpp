/// @file
/// Makes the calls that source.cpp writes out.
#include "playground/run.hpp"

#include "host.hpp"

namespace streams::playground {
namespace {

using trace::Access;
using trace::AccessMode;
using trace::CallKind;
using trace::MemoryKind;

/// A buffer, or a chunk of one.
struct Memory {
  std::uint64_t host = 0;
  std::uint64_t gpu = 0;
  std::uint64_t bytes = 0;
  MemoryKind kind = MemoryKind::Pinned;

  [[nodiscard]] Access sampled(std::uint64_t address, AccessMode mode) const {
    Access access{address, sizeof(int), mode};
    access.count = samples;
    access.stride = bytes / samples;
    return access;
  }
};

class Runner {
 public:
  Runner(const Program& program, const Source& source)
      : program_(program),
        source_(source),
        card_(program.card()),
        host_(card_, program[Verb::Connections].number(Field::Connections)) {}

  Run run() {
    set_up();
    const Time start = host_.now();
    std::size_t loop = 0;
    for (std::size_t at = 0; at < program_.calls.size(); ++at) {
      const Line& line = program_.calls[at];
      if (line.verb == Verb::For) {
        loop = at;
        chunk_ = 0;
      } else if (line.verb != Verb::End) {
        perform(line, host_.site(source_.call_lines[at]));
      } else if (++*chunk_ < program_.chunks()) {
        at = loop;
      } else {
        chunk_.reset();
      }
    }
    perform({Verb::SyncDevice}, host_.site(source_.last_sync_line));
    const trace::Window job{{start, host_.now()}};
    return {host_.finish(), job};
  }

 private:
  void set_up() {
    const bool blocks = program_[Verb::Streams][Field::StreamKind] == "blocking";
    const std::uint32_t urgent = program_[Verb::Urgent].number(Field::Urgent);
    streams_.push_back(host_.add_stream(trace::StreamKind::Legacy, 0));
    for (std::uint32_t i = 1; i <= program_.count_of(Field::Stream); ++i) {
      streams_.push_back(
          host_.add_stream(blocks ? trace::StreamKind::Blocking : trace::StreamKind::NonBlocking,
                           i == urgent ? -1 : 0));
    }
    for (std::uint32_t i = 0; i < program_.count_of(Field::Event); ++i)
      events_.push_back(host_.add_event());
    std::uint64_t pageable = std::uint64_t{1} << 46U;
    const trace::SiteId site = host_.site(source_.allocation_line);
    for (const Buffer& buffer : program_.buffers()) {
      Memory& memory = buffers_[buffer.name];
      memory.bytes = buffer.bytes;
      memory.kind = buffer.pinned ? MemoryKind::Pinned : MemoryKind::Pageable;
      memory.host =
          buffer.pinned ? host_.allocate(buffer.bytes, memory.kind, site).address : pageable;
      pageable += 2 * buffer.bytes;
      if (buffer.pinned) host_.spend(card_.call.pin.time_for(static_cast<double>(buffer.bytes)));
      memory.gpu = host_.allocate(buffer.bytes, MemoryKind::Device, site).address;
    }
  }

  [[nodiscard]] Memory memory_of(const Line& line) const {
    Memory memory = buffers_.find(line.buffer())->second;
    if (!chunk_) return memory;
    memory.bytes /= program_.chunks();
    memory.host += *chunk_ * memory.bytes;
    memory.gpu += *chunk_ * memory.bytes;
    return memory;
  }

  void transfer(const Line& line, trace::Call call) {
    const Memory memory = memory_of(line);
    const model::Place host{std::nullopt, memory.kind == MemoryKind::Pageable};
    const bool up = line.verb == Verb::Upload;
    Task task;
    task.job.amount = memory.bytes;
    if (line.verb == Verb::Memset) {
      call.transfer = {memory.bytes, MemoryKind::Unknown, MemoryKind::Device};
      task.job.kind = model::Kind::Fill;
      task.job.route = model::fill_route(card_, {0}, 0);
      task.operation.kind = trace::OperationKind::Memset;
      task.operation.accesses = {{memory.gpu, memory.bytes, AccessMode::Write}};
    } else {
      call.transfer = {memory.bytes, up ? memory.kind : MemoryKind::Device,
                       up ? MemoryKind::Device : memory.kind};
      task.job.kind = model::Kind::Copy;
      task.job.route = model::copy_route(card_, up ? model::Place{0} : host,
                                         up ? host : model::Place{0}, memory.bytes, 0, false);
      task.operation.kind = trace::OperationKind::Copy;
      task.operation.accesses = {{up ? memory.host : memory.gpu, memory.bytes, AccessMode::Read},
                                 {up ? memory.gpu : memory.host, memory.bytes, AccessMode::Write}};
    }
    host_.enqueue(std::move(call), card_.call.copy, task);
  }

  void launch(const Line& line, trace::Call call) {
    Task task;
    task.job.kind = model::Kind::Kernel;
    task.job.blocks_per_multiprocessor = model::blocks_per_multiprocessor(card_.device, samples, 0);
    const auto room = static_cast<std::uint32_t>(task.job.blocks_per_multiprocessor *
                                                 card_.device.multiprocessors);
    const std::uint32_t blocks = line[Field::Grid] == "large" ? large_grid_waves * room : 1;
    task.job.amount = blocks;
    task.length = Time(program_.block_nanoseconds(line, chunk_.has_value()));
    task.site = host_.site(source_.kernel_line);
    task.operation.name = "work(int*, unsigned long, long long)";
    task.operation.shape = {{blocks}, {samples}, 0, 0, room};
    if (!line.buffer().empty()) {
      const Memory memory = memory_of(line);
      task.operation.accesses = {memory.sampled(memory.gpu, AccessMode::Read),
                                 memory.sampled(memory.gpu, AccessMode::Write)};
    }
    host_.enqueue(std::move(call), card_.call.launch, task);
  }

  void perform(const Line& line, trace::SiteId site) {
    const profile::Calls& costs = card_.call;
    const Time length = std::chrono::microseconds(line.number(Field::Microseconds));
    const auto call = [&](CallKind kind, const char* name) {
      trace::Call made{{}, kind};
      made.name = name;
      made.site = site;
      const std::string_view stream = line[Field::Stream];
      if (!stream.empty())
        made.stream = streams_[stream == "i" ? 1 + chunk_.value_or(0) : line.number(Field::Stream)];
      if (!line[Field::Event].empty()) made.event = events_[line.number(Field::Event) - 1];
      return made;
    };
    switch (line.verb) {
      case Verb::Upload:
      case Verb::Download:
        return transfer(line, call(CallKind::Copy, "cudaMemcpyAsync"));
      case Verb::Memset:
        return transfer(line, call(CallKind::Memset, "cudaMemsetAsync"));
      case Verb::Kernel:
        return launch(line, call(CallKind::Launch, "cudaLaunchKernel"));
      case Verb::Callback: {
        Task task;
        task.job.kind = model::Kind::HostFunction;
        task.length = length;
        task.operation = {trace::OperationKind::HostFunction, "host_work(void*)"};
        return host_.enqueue(call(CallKind::HostFunction, "cudaLaunchHostFunc"),
                             costs.host_function, task);
      }
      case Verb::Record:
        return host_.enqueue(call(CallKind::EventRecord, "cudaEventRecord"), costs.event_record);
      case Verb::Wait:
        return host_.enqueue(call(CallKind::StreamWait, "cudaStreamWaitEvent"), costs.stream_wait);
      case Verb::SyncStream:
        return host_.call(call(CallKind::StreamSync, "cudaStreamSynchronize"), costs.query);
      case Verb::SyncEvent:
        return host_.call(call(CallKind::EventSync, "cudaEventSynchronize"), costs.query);
      case Verb::SyncDevice:
        return host_.call(call(CallKind::DeviceSync, "cudaDeviceSynchronize"), costs.query);
      case Verb::Scratch: {
        trace::Call free = call(CallKind::Free, "cudaFree");
        free.allocation = host_.allocate(scratch_bytes, MemoryKind::Device, site).id;
        return host_.call(free, {}, costs.free);
      }
      case Verb::Work:
        return host_.spend(length);
      default: {
        const Memory memory = memory_of(line);
        return host_.touch(memory.sampled(memory.host, line.verb == Verb::Read ? AccessMode::Read
                                                                               : AccessMode::Write),
                           site);
      }
    }
  }

  static constexpr std::uint64_t scratch_bytes = 1024;

  const Program& program_;
  const Source& source_;
  const profile::Profile& card_;
  Host host_;
  std::vector<trace::StreamId> streams_;
  std::vector<trace::EventId> events_;
  std::map<std::string, Memory, std::less<>> buffers_;
  std::optional<std::uint32_t> chunk_;  ///< Within a loop.
};

}  // namespace

Run run(const Program& program, const Source& source) { return Runner(program, source).run(); }

}  // namespace streams::playground
