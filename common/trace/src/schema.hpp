/// @file
/// The file format's keys and words. The writer and the reader both walk these lists,
/// so a new field is added here, and to ids.hpp if it is an id.
#pragma once

#include <array>
#include <cstring>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "trace/trace.hpp"

namespace streams::trace::schema {

/// One member of a record, and its key in the file.
template <typename Record, typename Value>
struct Field {
  std::string_view key;
  Value Record::* member;
};

template <typename Record, typename Value>
constexpr Field<Record, Value> field(std::string_view key, Value Record::* member) {
  return {key, member};
}

/// The fields of a record, less those that a Chrome trace event has a place of its own for.
template <typename Record>
inline constexpr std::tuple<> fields{};

/// The words for an enumeration's values, in their order. Identifiers have none.
template <typename Enum>
inline constexpr std::array<std::string_view, 0> words{};

template <typename... Words>
constexpr std::array<std::string_view, sizeof...(Words)> list(Words... each) {
  return {each...};
}

// clang-format off
template <> inline constexpr auto words<MemoryKind> =
    list("unknown", "pageable", "pinned", "device", "managed");
template <> inline constexpr auto words<AccessMode> = list("read", "write", "unknown", "free");
template <> inline constexpr auto words<Certainty> = list("exact", "possible");
template <> inline constexpr auto words<Manner> =
    list("usual", "store", "exchange", "tensor", "new-tensor", "early");
template <> inline constexpr auto words<StreamKind> =
    list("legacy", "per-thread", "blocking", "non-blocking");
template <> inline constexpr auto words<CallKind> =
    list("other", "launch", "copy", "memset", "prefetch", "host-function", "graph-launch",
         "event-record", "stream-wait", "allocate-async", "free-async", "stream-other",
         "stream-sync", "stream-query", "event-sync", "event-query", "device-sync", "elapsed-time",
         "allocate", "free");
template <> inline constexpr auto words<Outcome> = list("success", "not-ready", "failed", "probe");
template <> inline constexpr auto words<SourceRead> = list("usual", "in-stream", "at-call");
template <> inline constexpr auto words<OperationKind> =
    list("kernel", "copy", "memset", "prefetch", "host-function", "value-wait");
template <> inline constexpr auto words<HostActionKind> = list("access", "release", "acquire");
template <> inline constexpr auto words<OverheadKind> =
    list("module-load", "context-creation", "queue-full", "recorder");
template <> inline constexpr auto words<FaultKind> =
    list("call", "kernel", "device-pointer", "wrong-free", "freed", "out-of-scope",
         "wrong-direction", "unwritten-read", "deadlock");
template <> inline constexpr auto words<GapKind> =
    list("interrupted", "dropped-records", "unmodelled-ordering", "unknown-accesses");

template <> inline constexpr auto fields<Origin> = std::tuple(
    field("simulated", &Origin::simulated), field("profile", &Origin::profile),
    field("host_accesses", &Origin::host_accesses), field("thread_sync", &Origin::thread_sync),
    field("ticks", &Origin::ticks), field("imported_from", &Origin::imported_from));
template <> inline constexpr auto fields<Gap> = std::tuple(
    field("kind", &Gap::kind), field("detail", &Gap::detail));
template <> inline constexpr auto fields<Process> = std::tuple(
    field("id", &Process::id), field("pid", &Process::pid), field("command", &Process::command),
    field("connections", &Process::connections), field("profile", &Process::profile));
template <> inline constexpr auto fields<Thread> = std::tuple(
    field("id", &Thread::id), field("process", &Thread::process), field("name", &Thread::name));
template <> inline constexpr auto fields<LinkSpeed> = std::tuple(
    field("upload", &LinkSpeed::upload), field("download", &LinkSpeed::download),
    field("duplex", &LinkSpeed::duplex));
template <> inline constexpr auto fields<Device> = std::tuple(
    field("id", &Device::id), field("name", &Device::name),
    field("multiprocessors", &Device::multiprocessors),
    field("threads_per_multiprocessor", &Device::threads_per_multiprocessor),
    field("copy_engines", &Device::copy_engines),
    field("concurrent_managed_access", &Device::concurrent_managed_access),
    field("link", &Device::link));
template <> inline constexpr auto fields<Partition> = std::tuple(
    field("number", &Partition::number), field("multiprocessors", &Partition::multiprocessors));
template <> inline constexpr auto fields<Stream> = std::tuple(
    field("id", &Stream::id), field("process", &Stream::process), field("device", &Stream::device),
    field("kind", &Stream::kind), field("priority", &Stream::priority),
    field("name", &Stream::name), field("asked_priority", &Stream::asked_priority),
    field("partition", &Stream::partition), field("context", &Stream::context));
template <> inline constexpr auto fields<Event> = std::tuple(
    field("id", &Event::id), field("timing", &Event::timing),
    field("blocking_sync", &Event::blocking_sync), field("interprocess", &Event::interprocess),
    field("shared_as", &Event::shared_as));
template <> inline constexpr auto fields<Allocation> = std::tuple(
    field("id", &Allocation::id), field("process", &Allocation::process),
    field("address", &Allocation::address), field("bytes", &Allocation::bytes),
    field("kind", &Allocation::kind), field("pooled", &Allocation::pooled));
template <> inline constexpr auto fields<Access> = std::tuple(
    field("address", &Access::address), field("bytes", &Access::bytes),
    field("mode", &Access::mode), field("certainty", &Access::certainty),
    field("synchronizing", &Access::synchronizing), field("manner", &Access::manner),
    field("count", &Access::count), field("stride", &Access::stride), field("tick", &Access::tick));
template <> inline constexpr auto fields<GraphNode> = std::tuple(
    field("dependencies", &GraphNode::dependencies), field("accesses", &GraphNode::accesses),
    field("call", &GraphNode::call), field("records", &GraphNode::records),
    field("awaits", &GraphNode::awaits), field("allocates", &GraphNode::allocates),
    field("frees", &GraphNode::frees));
template <> inline constexpr auto fields<Graph> = std::tuple(
    field("id", &Graph::id), field("nodes", &Graph::nodes), field("original", &Graph::original));
template <> inline constexpr auto fields<Frame> = std::tuple(
    field("module", &Frame::module), field("offset", &Frame::offset));
template <> inline constexpr auto fields<Caller> = std::tuple(
    field("file", &Caller::file), field("line", &Caller::line),
    field("of_wrapper", &Caller::of_wrapper));
template <> inline constexpr auto fields<Site> = std::tuple(
    field("id", &Site::id), field("file", &Site::file), field("line", &Site::line),
    field("frames", &Site::frames), field("callers", &Site::callers),
    field("operator", &Site::operator_name), field("function", &Site::function));
template <> inline constexpr auto fields<Transfer> = std::tuple(
    field("bytes", &Transfer::bytes), field("from", &Transfer::from), field("to", &Transfer::to));
template <> inline constexpr auto fields<Peers> = std::tuple(
    field("from", &Peers::from), field("to", &Peers::to));
template <> inline constexpr auto fields<Call> = std::tuple(
    field("id", &Call::id), field("kind", &Call::kind), field("thread", &Call::thread),
    field("stream", &Call::stream), field("site", &Call::site), field("device", &Call::device),
    field("outcome", &Call::outcome), field("error", &Call::error),
    field("synchronous", &Call::synchronous), field("captured", &Call::captured),
    field("loads_module", &Call::loads_module), field("event", &Call::event),
    field("end_event", &Call::end_event), field("graph", &Call::graph),
    field("allocation", &Call::allocation), field("inside", &Call::inside),
    field("peers", &Call::peers), field("transfer", &Call::transfer),
    field("argument_hash", &Call::argument_hash), field("accesses", &Call::accesses),
    field("source_read", &Call::source_read), field("programmatic", &Call::programmatic),
    field("continues_batch", &Call::continues_batch));
template <> inline constexpr auto fields<Extent> = std::tuple(
    field("x", &Extent::x), field("y", &Extent::y), field("z", &Extent::z));
template <> inline constexpr auto fields<KernelShape> = std::tuple(
    field("grid", &KernelShape::grid), field("block", &KernelShape::block),
    field("shared_bytes", &KernelShape::shared_bytes), field("registers", &KernelShape::registers),
    field("resident_blocks", &KernelShape::resident_blocks));
template <> inline constexpr auto fields<Operation> = std::tuple(
    field("kind", &Operation::kind), field("call", &Operation::call),
    field("stream", &Operation::stream), field("node", &Operation::node),
    field("channel", &Operation::channel), field("engine", &Operation::engine),
    field("transfer", &Operation::transfer), field("shape", &Operation::shape),
    field("accesses", &Operation::accesses), field("priority", &Operation::priority));
template <> inline constexpr auto fields<Waves> = std::tuple(
    field("call", &Waves::call), field("node", &Waves::node), field("count", &Waves::count),
    field("blocks", &Waves::blocks), field("wait_ns", &Waves::wait),
    field("floor_ns", &Waves::floor), field("work_ps", &Waves::work_ps),
    field("pinned_read", &Waves::pinned_read), field("pinned_written", &Waves::pinned_written),
    field("faulted", &Waves::faulted), field("sync_ns", &Waves::sync),
    field("trigger_ns", &Waves::trigger));
template <> inline constexpr auto fields<HostAction> = std::tuple(
    field("kind", &HostAction::kind), field("thread", &HostAction::thread),
    field("after", &HostAction::after), field("inside", &HostAction::inside),
    field("time_ns", &HostAction::time), field("object", &HostAction::object),
    field("site", &HostAction::site), field("accesses", &HostAction::accesses),
    field("tick", &HostAction::tick));
template <> inline constexpr auto fields<Fault> = std::tuple(
    field("kind", &Fault::kind), field("detail", &Fault::detail), field("call", &Fault::call),
    field("node", &Fault::node), field("site", &Fault::site), field("related", &Fault::related),
    field("thread", &Fault::thread), field("error", &Fault::error),
    field("address", &Fault::address));
template <> inline constexpr auto fields<BlindSpot> = std::tuple(
    field("detail", &BlindSpot::detail));
template <> inline constexpr auto fields<Range> = std::tuple(field("thread", &Range::thread));
template <> inline constexpr auto fields<Overhead> = std::tuple(
    field("kind", &Overhead::kind), field("thread", &Overhead::thread));
template <> inline constexpr auto fields<PageFaults> = std::tuple(
    field("process", &PageFaults::process), field("device", &PageFaults::device),
    field("bytes", &PageFaults::bytes), field("to_device", &PageFaults::to_device),
    field("call", &PageFaults::call));

/// A Trace's lists, each with the category (`cat`) of its events, in the order of writing.
template <> inline constexpr auto fields<Trace> = std::tuple(
    field("gap", &Trace::gaps), field("blind-spot", &Trace::blind_spots),
    field("fault", &Trace::faults), field("process", &Trace::processes),
    field("thread", &Trace::threads), field("device", &Trace::devices),
    field("stream", &Trace::streams), field("event", &Trace::events),
    field("allocation", &Trace::allocations), field("graph", &Trace::graphs),
    field("site", &Trace::sites), field("range", &Trace::ranges), field("call", &Trace::calls),
    field("operation", &Trace::operations), field("waves", &Trace::waves),
    field("host-action", &Trace::host_actions), field("overhead", &Trace::overheads),
    field("page-faults", &Trace::page_faults));
// clang-format on

/// Calls `visit` with each Field of a record type.
template <typename Record, typename Visit>
constexpr void for_each_field(Visit visit) {
  std::apply([&](const auto&... each) { (visit(each), ...); }, fields<Record>);
}

/// Inlined with a constant, this takes an instruction or two, where `==` calls the C library.
[[gnu::always_inline]] inline bool is(std::string_view text, std::string_view word) {
  return text.size() == word.size() && std::memcmp(text.data(), word.data(), word.size()) == 0;
}

/// The value that a word stands for.
template <typename Enum, std::size_t First = 0>
std::optional<Enum> value_of(std::string_view text) {
  if constexpr (First < words<Enum>.size()) {
    constexpr std::string_view word = words<Enum>[First];
    return is(text, word) ? static_cast<Enum>(First) : value_of<Enum, First + 1>(text);
  } else {
    return std::nullopt;
  }
}

/// Calls `visit` with the member that `key` stands for, if there is one.
template <typename Record, std::size_t First = 0, typename Visit>
[[gnu::always_inline]] inline void with_field(std::string_view key, const Visit& visit) {
  if constexpr (First < std::tuple_size_v<decltype(fields<Record>)>) {
    constexpr auto each = std::get<First>(fields<Record>);
    if (is(key, each.key)) return visit(each.member);
    with_field<Record, First + 1>(key, visit);
  }
}

/// The `cat` of a record type's events.
template <typename Record>
constexpr std::string_view category() {
  using List = Field<Trace, std::vector<Record>>;
  return std::get<List>(fields<Trace>).key;
}

template <typename T>
inline constexpr bool is_optional = false;
template <typename T>
inline constexpr bool is_optional<std::optional<T>> = true;
template <typename T>
inline constexpr bool is_optional<Optional<T>> = true;

template <typename T>
inline constexpr bool is_vector = false;
template <typename T>
inline constexpr bool is_vector<std::vector<T>> = true;
template <typename T>
inline constexpr bool is_vector<SharedList<T>> = true;

template <typename T>
inline constexpr bool is_record = std::tuple_size_v<decltype(fields<T>)> > 0;

/// Whether a record lasts for an Interval called `time`, and so shows on a timeline.
template <typename T, typename = void>
inline constexpr bool is_timed = false;
template <typename T>
inline constexpr bool is_timed<T, std::void_t<decltype(T::time)>> =
    std::is_same_v<decltype(T::time), Interval>;

/// Calls `visit` with every record of a trace.
template <typename AnyTrace, typename Visit>
void for_each_record(AnyTrace& trace, Visit visit) {
  for_each_field<Trace>([&](const auto& records) {
    for (auto& record : trace.*records.member) visit(record);
  });
}

}  // namespace streams::trace::schema
