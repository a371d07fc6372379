/// @file
/// Lays records out as Chrome trace events.
#include "trace/writer.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <unordered_map>

#include "encode.hpp"
#include "support/error.hpp"

namespace streams::trace {
namespace {

constexpr std::size_t buffer_bytes = std::size_t{64} << 10U;

/// A row in Perfetto. Readers of the trace ignore it.
struct Row {
  std::size_t pid;
  std::size_t tid;
};

constexpr std::size_t host_group = 1;
constexpr std::size_t device_group = 2;

Row row_of(ThreadId thread) { return {host_group, 100 + index(thread)}; }
Row row_of(StreamId stream) { return {device_group, 1'000'000 + index(stream)}; }

[[noreturn]] void fail_to_write(const std::string& path, const std::string& cause) {
  throw support::Error("cannot write " + support::printable(path) + ": " + cause);
}

/// Lets Ctrl-C and the like wait while it lives, so that they leave a trace and not its draft.
class HeldInterrupts {
 public:
  explicit HeldInterrupts(bool wanted) {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
      if (wanted) sigaddset(&held, signal);
    }
    pthread_sigmask(SIG_BLOCK, &held, &earlier_);
  }
  ~HeldInterrupts() { pthread_sigmask(SIG_SETMASK, &earlier_, nullptr); }
  HeldInterrupts(const HeldInterrupts&) = delete;
  HeldInterrupts& operator=(const HeldInterrupts&) = delete;

 private:
  sigset_t earlier_{};
};

}  // namespace

class Writer::File {
 public:
  File(const std::string& path, const Origin& origin, const Limits& limits)
      : path_(path),
        limits_(limits),
        descriptor_(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) fail_to_write(path_, std::strerror(errno));
    text_ = R"({"streamscope":{"version":)" + std::to_string(format_version) + ",";
    schema::encode_fields(text_, origin);
    schema::close_with(text_, '}');
    text_ += R"(,"traceEvents":[)";
    name_row("process_name", {host_group, 0}, origin.simulated ? "Host (simulated)" : "Host");
    name_row("process_name", {device_group, 0},
             origin.simulated ? "GPU (simulated, profile " + origin.profile + ")" : "GPU");
  }
  ~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  /// A record with no place on the timeline: a metadata event, which viewers skip.
  template <typename Record>
  void describe(const Record& record) {
    begin_event('M', "streamscope", {host_group, 0});
    end_record(record);
  }

  template <typename Record>
  void draw(const Record& record, std::string_view name, Row row) {
    begin_event('X', name, row);
    text_ += R"(,"ts":)";
    schema::encode_microseconds(text_, record.time.start);
    text_ += R"(,"dur":)";
    schema::encode_microseconds(text_, record.time.duration());
    end_record(record);
  }

  void name_row(std::string_view what, Row row, std::string_view name) {
    begin_event('M', what, row);
    text_.append(R"(,"args":{"name":)").append(schema::quoted(name)).append("}}");
    end_event();
  }

  /// Only a graph's branches and programmatic launches overlap within a stream.
  Row place(const Operation& operation) {
    const StreamId stream = operation.stream.value_or(StreamId{});
    Interval& last = last_in_stream_[stream];
    if (operation.time.start >= last.end || operation.time.end <= last.start) {
      last = operation.time;
      return row_of(stream);
    }
    return place_in(branches_, operation.time);
  }

  Row place(const PageFaults& faults) { return place_in(faults_, faults.time); }

  /// A started range may end anywhere, even in the middle of another thread's call.
  Row place(const Range& range) { return place_in(ranges_, range.time); }

  void flush() {
    std::string_view rest = text_;
    while (descriptor_ >= 0 && !rest.empty()) {
      const ssize_t written = ::write(descriptor_, rest.data(), rest.size());
      if (written < 0 && errno != EINTR) fail_to_write(path_, std::strerror(errno));
      if (written > 0) rest.remove_prefix(static_cast<std::size_t>(written));
    }
    flushed_ += text_.size();
    text_.clear();
  }

  void finish() {
    if (descriptor_ < 0) return;
    text_ += "\n]}\n";
    flush();
    if (::close(std::exchange(descriptor_, -1)) != 0) fail_to_write(path_, std::strerror(errno));
  }

 private:
  /// Perfetto drops slices that partly overlap in one row, so those that may do so get as many rows
  /// as they need.
  struct SpareRows {
    const char* name;
    std::size_t group;
    std::size_t first;
    std::vector<Time> ends;
  };

  Row place_in(SpareRows& rows, Interval time) {
    const auto is_free = [&](Time end) { return end <= time.start; };
    const auto number = static_cast<std::size_t>(
        std::find_if(rows.ends.begin(), rows.ends.end(), is_free) - rows.ends.begin());
    const Row row{rows.group, rows.first + number};
    if (number == rows.ends.size()) {
      rows.ends.emplace_back();
      name_row("thread_name", row, rows.name + (' ' + std::to_string(number + 1)));
    }
    rows.ends[number] = time.end;
    return row;
  }

  void begin_event(char phase, std::string_view name, Row row) {
    event_start_ = text_.size();
    text_.append(std::exchange(separator_, ",\n")).append(R"({"ph":")") += phase;
    text_.append(R"(","name":)").append(schema::quoted(name)).append(R"(,"pid":)");
    schema::encode_number(text_, row.pid);
    text_ += R"(,"tid":)";
    schema::encode_number(text_, row.tid);
  }

  template <typename Record>
  void end_record(const Record& record) {
    append_record(record);
    end_event();
  }

  template <typename Record>
  void append_record(const Record& record) {
    text_.append(R"(,"cat":")").append(schema::category<Record>()).append(R"(","args":)");
    schema::encode(text_, record);
    text_ += '}';
  }

  /// Every value but an object's or array's first follows a comma.
  [[nodiscard]] bool has_too_many_values(std::string_view event) const {
    const auto begins_value = [](char each) { return each == ',' || each == '[' || each == '{'; };
    return event.size() > limits_.event_values &&
           static_cast<std::size_t>(std::count_if(event.begin(), event.end(), begins_value)) >=
               limits_.event_values;
  }

  void end_event() {
    constexpr std::size_t room_for_the_end = 1024;
    const bool overflows = flushed_ + text_.size() + room_for_the_end > limits_.file_bytes;
    if (is_full_) {
      text_.resize(event_start_);
    } else if (overflows || has_too_many_values(std::string_view(text_).substr(event_start_))) {
      text_.resize(event_start_);
      begin_event('M', "streamscope", {host_group, 0});
      append_record(Gap{GapKind::DroppedRecords,
                        overflows ? "the run goes on past the largest trace that can be read"
                                  : "one record was too large for a trace"});
      is_full_ = overflows;
    }
    if (text_.size() >= buffer_bytes) flush();
  }

  std::string path_;
  Limits limits_;
  std::uint64_t flushed_ = 0;
  std::size_t event_start_ = 0;  ///< In `text_`.
  bool is_full_ = false;
  int descriptor_;
  std::string text_;
  std::string_view separator_ = "\n";
  std::unordered_map<StreamId, Interval> last_in_stream_;
  SpareRows branches_{"graph branch", device_group, 2'000'000};
  SpareRows faults_{"page faults", device_group, 3'000'000};
  SpareRows ranges_{"ranges", host_group, 4'000'000};
};

Writer::Writer(const std::string& path, const Origin& origin, const Limits& limits)
    : file_(std::make_unique<File>(path, origin, limits)) {
  flush();
}
Writer::~Writer() = default;
Writer::Writer(Writer&& other) noexcept = default;
Writer& Writer::operator=(Writer&& other) noexcept = default;

void Writer::write(const Gap& gap) { file_->describe(gap); }
void Writer::write(const Process& process) { file_->describe(process); }
void Writer::write(const Device& device) { file_->describe(device); }
void Writer::write(const Event& event) { file_->describe(event); }
void Writer::write(const Allocation& allocation) { file_->describe(allocation); }
void Writer::write(const Graph& graph) { file_->describe(graph); }
void Writer::write(const Site& site) { file_->describe(site); }
void Writer::write(const Waves& waves) { file_->describe(waves); }
void Writer::write(const HostAction& action) { file_->describe(action); }
void Writer::write(const Fault& fault) { file_->describe(fault); }
void Writer::write(const BlindSpot& spot) { file_->describe(spot); }
void Writer::write(const Call& call) { file_->draw(call, call.name.view(), row_of(call.thread)); }
void Writer::write(const Range& range) { file_->draw(range, range.name, file_->place(range)); }

void Writer::write(const Thread& thread) {
  file_->name_row("thread_name", row_of(thread.id), label(thread));
  file_->describe(thread);
}

void Writer::write(const Stream& stream) {
  file_->name_row("thread_name", row_of(stream.id), label(stream));
  file_->describe(stream);
}

void Writer::write(const Operation& operation) {
  const Row row = file_->place(operation);
  if (operation.name.empty()) {
    file_->draw(operation, label(operation), row);
  } else {
    file_->draw(operation, operation.name.view(), row);
  }
}

void Writer::write(const Overhead& overhead) {
  file_->draw(overhead, schema::words<OverheadKind>.at(index(overhead.kind)),
              row_of(overhead.thread));
}

void Writer::write(const PageFaults& faults) {
  file_->draw(faults, "page faults", file_->place(faults));
}

void Writer::flush() { file_->flush(); }
void Writer::finish() { file_->finish(); }

void write_trace(const std::string& path, const Trace& trace) {
  namespace fs = std::filesystem;
  std::error_code error;
  // Renaming would replace a link, a pipe or /dev/stdout instead of writing through it.
  const fs::file_status status = fs::symlink_status(path, error);
  const bool in_place = fs::exists(status) && !fs::is_regular_file(status);
  const std::string draft = in_place ? path : path + ".draft-" + std::to_string(::getpid());
  const HeldInterrupts held(!in_place);
  try {
    Writer writer(draft, trace.origin);
    schema::for_each_record(trace, [&](const auto& record) { writer.write(record); });
    writer.finish();
  } catch (const support::Error& failure) {
    if (!in_place) fs::remove(draft, error);
    throw support::Error(
        support::replace_all(failure.what(), support::printable(draft), support::printable(path)));
  }
  if (in_place) return;
  fs::rename(draft, path, error);
  if (error) fail_to_write(path, error.message());
}

std::string part_path(const std::string& path, std::uint32_t pid) {
  return path + "." + std::to_string(pid);
}

}  // namespace streams::trace
