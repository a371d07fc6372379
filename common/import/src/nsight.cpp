/// @file
/// Reads the tables of Nsight Systems. Versions differ in which tables and columns they write, and
/// an empty table is left out. Those that describe the machine and its processes are not read.
#include "nsight.hpp"

#include "capture.hpp"
#include "database.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace streams::importing {
namespace nsight_parts {
namespace {

using trace::MemoryKind;
using trace::OperationKind;
using Cell = std::optional<Key>;

/// A `globalTid` or `globalPid` holds the machine, the process and, in its low bits, the thread.
constexpr Key ids_per_field = Key{1} << 24U;
Key process_in(Cell global) { return global.value_or(0) / ids_per_field % ids_per_field; }
ProcessKey thread_in(Cell global) {
  return {process_in(global), global.value_or(0) % ids_per_field};
}

std::uint32_t narrow(Cell cell, Key otherwise = 0) {
  return static_cast<std::uint32_t>(cell.value_or(otherwise));
}
Cell unless_invalid(Cell id) { return id == UINT32_MAX ? std::nullopt : id; }

/// Of a row that begins with `start` and `end`. What ran before the capture began is below zero.
std::optional<Interval> interval_of(const Row& row) {
  constexpr Key furthest = Key{1} << 61U;
  if (!row[0] || !row[1] || *row[1] < *row[0] || *row[0] < -furthest || *row[1] > furthest)
    return std::nullopt;
  return Interval{Time(*row[0] + furthest), Time(*row[1] + furthest)};
}

/// By ENUM_CUDA_MEM_KIND.
MemoryKind memory_of(Cell kind, bool is_on_host) {
  switch (kind.value_or(-1)) {
    case 0:
      return MemoryKind::Pageable;
    case 1:
      return MemoryKind::Pinned;
    case 4:
    case 6:
      return MemoryKind::Managed;
    default:
      return is_on_host ? MemoryKind::Pinned : MemoryKind::Device;
  }
}

class Export {
 public:
  Export(const Database& database, Capture& capture) : database_(database), capture_(capture) {}

  void read_devices() {
    database_.for_each(
        "TARGET_INFO_GPU",
        {"cuDevice", "name", "smCount", "maxWarpsPerSm", "threadsPerWarp", "asyncEngines"},
        [&](const Row& row) {
          capture_.count_record();
          if (row[0] < 0 || row[0] >= most_gpus) return;  // The program was not shown it.
          capture_.trace.devices.push_back({static_cast<trace::DeviceId>(*row[0]),
                                            std::string(row.text(1)), narrow(row[2]),
                                            narrow(row[3]) * narrow(row[4]), narrow(row[5])});
        });
  }

  void read_streams() {
    constexpr Key blocking = 1;
    constexpr Key null_stream = 3;
    const auto facts = [&](const Row& row) -> StreamFacts& {
      capture_.count_record();
      return capture_.streams[{row[0].value_or(0), row[1].value_or(0)}];
    };
    database_.for_each("TARGET_INFO_CUDA_STREAM", {"processId", "streamId", "flag", "priority"},
                       [&](const Row& row) {
                         StreamFacts& stream = facts(row);
                         if (row[2] == blocking) stream.kind = trace::StreamKind::Blocking;
                         if (row[2] == null_stream) stream.kind = trace::StreamKind::Legacy;
                         stream.priority = static_cast<std::int32_t>(narrow(row[3]));
                       });
    const auto mark_legacy = [&](const Row& row) { facts(row).kind = trace::StreamKind::Legacy; };
    database_.for_each("TARGET_INFO_CUDA_NULL_STREAM", {"processId", "streamId"}, mark_legacy);
    database_.for_each("TARGET_INFO_CUDA_CONTEXT_INFO", {"processId", "nullStreamId"}, mark_legacy);
  }

  void read_calls() {
    database_.for_each("CUPTI_ACTIVITY_KIND_RUNTIME",
                       {"start", "end", "globalTid", "correlationId", "nameId", "returnValue"},
                       [&](const Row& row) {
                         capture_.count_record();
                         const std::optional<Interval> time = interval_of(row);
                         if (time)
                           capture_.calls.push_back({thread_in(row[2]), row[3].value_or(0),
                                                     name(row[4]), *time, row[5]});
                       });
    constexpr Key module_loading = 6;
    constexpr Key function_loading = 7;
    database_.for_each("CUPTI_ACTIVITY_KIND_OVERHEAD",
                       {"start", "end", "globalTid", "overheadType"}, [&](const Row& row) {
                         capture_.count_record();
                         const std::optional<Interval> time = interval_of(row);
                         if (time && (row[3] == module_loading || row[3] == function_loading))
                           capture_.loads.emplace_back(process_in(row[2]), time->start);
                       });
  }

  void read_handles() {
    for (const char* table :
         {"CUPTI_ACTIVITY_KIND_CUDA_EVENT", "CUPTI_ACTIVITY_KIND_SYNCHRONIZATION"}) {
      database_.for_each(table, {"globalPid", "correlationId", "deviceId", "streamId", "eventId"},
                         [&](const Row& row) {
                           capture_.count_record();
                           Handles& handles =
                               capture_.handles[{process_in(row[0]), row[1].value_or(0)}];
                           if (const Cell stream = unless_invalid(row[3]))
                             handles.lane = {row[2].value_or(0), *stream};
                           handles.event = unless_invalid(row[4]);
                         });
    }
  }

  void read_kernels() {
    database_.for_each(
        "CUPTI_ACTIVITY_KIND_KERNEL",
        {"start", "end", "globalPid", "correlationId", "deviceId", "streamId", "demangledName",
         "shortName", "gridX", "gridY", "gridZ", "blockX", "blockY", "blockZ", "staticSharedMemory",
         "dynamicSharedMemory", "registersPerThread"},
        [&](const Row& row) {
          const auto extent = [&](int x) {
            return trace::Extent{narrow(row[x], 1), narrow(row[x + 1], 1), narrow(row[x + 2], 1)};
          };
          trace::Operation kernel{OperationKind::Kernel, name(row[6] ? row[6] : row[7])};
          kernel.shape = {extent(8), extent(11), narrow(row[14]) + narrow(row[15]),
                          narrow(row[16])};
          add_work(row, std::move(kernel));
        });
    bool has_graphs = false;
    database_.for_each("CUPTI_ACTIVITY_KIND_GRAPH_TRACE",
                       {"start", "end", "globalPid", "correlationId", "deviceId", "streamId"},
                       [&](const Row& row) {
                         add_work(row, {OperationKind::Kernel, capture_.shared("graph")});
                         has_graphs = true;
                       });
    if (has_graphs) {
      capture_.trace.blind_spots.push_back(
          {"each launch of a graph counts as one kernel; `nsys profile --cuda-graph-trace=node` "
           "shows its nodes"});
    }
  }

  void read_transfers() {
    // Of ENUM_CUDA_MEMCPY_OPER.
    enum : std::uint8_t {
      HostToDevice = 1,
      DeviceToHost,
      HostToArray,
      ArrayToHost,
      HostToHost = 9,
      FirstMigration = 11
    };
    std::size_t migrations = 0;
    database_.for_each(
        "CUPTI_ACTIVITY_KIND_MEMCPY",
        {"start", "end", "globalPid", "correlationId", "deviceId", "streamId", "bytes", "copyKind",
         "srcKind", "dstKind"},
        [&](const Row& row) {
          const Key way = row[7].value_or(0);
          if (way >= FirstMigration) {
            ++migrations;
            return;
          }
          trace::Operation copy{OperationKind::Copy};
          copy.transfer = {
              bytes_in(row),
              memory_of(row[8], way == HostToDevice || way == HostToArray || way == HostToHost),
              memory_of(row[9], way == DeviceToHost || way == ArrayToHost || way == HostToHost)};
          add_work(row, std::move(copy));
        });
    database_.for_each(
        "CUPTI_ACTIVITY_KIND_MEMSET",
        {"start", "end", "globalPid", "correlationId", "deviceId", "streamId", "bytes", "memKind"},
        [&](const Row& row) {
          trace::Operation memset{OperationKind::Memset};
          memset.transfer = {bytes_in(row), MemoryKind::Unknown, memory_of(row[7], false)};
          add_work(row, std::move(memset));
        });
    if (migrations > 0) {
      capture_.trace.blind_spots.push_back({"managed memory's moves are left out: the file has " +
                                            support::count_text(migrations, "migration")});
    }
  }

  /// PyTorch's `emit_nvtx` writes an operator as the range "aten::add, op_id = 7".
  void read_ranges() {
    database_.for_each(
        "NVTX_EVENTS", {"start", "end", "globalTid", "text", "textId"}, [&](const Row& row) {
          capture_.count_record();
          const std::optional<Interval> time = interval_of(row);
          if (!time) return;  // A mark, or a name for something.
          const std::string_view text = row[4] ? name(row[4]).view() : row.text(3);
          const bool is_operator = support::starts_with(text, "aten::") ||
                                   text.find(", op_id = ") != std::string_view::npos;
          capture_.scopes.push_back(
              {is_operator ? Scope::Kind::Operator : Scope::Kind::Range, thread_in(row[2]), *time,
               capture_.shared(is_operator ? text.substr(0, text.find(',')) : text)});
        });
  }

 private:
  static std::uint64_t bytes_in(const Row& row) { return std::max<Key>(0, row[6].value_or(0)); }

  /// Every table of work is asked for the same six columns first.
  void add_work(const Row& row, trace::Operation operation) {
    capture_.count_record();
    const std::optional<Interval> time = interval_of(row);
    if (!time) {
      ++capture_.untimed_work;
      return;
    }
    operation.time = *time;
    capture_.work.push_back({{process_in(row[2]), row[3].value_or(0)},
                             {row[4].value_or(0), row[5].value_or(0)},
                             std::move(operation)});
  }

  const trace::Name& name(Cell id) {
    const auto [entry, is_new] = names_.try_emplace(id.value_or(-1));
    if (is_new) entry->second = capture_.shared(id && has_strings_ ? database_.string(*id) : "");
    return entry->second;
  }

  const Database& database_;
  Capture& capture_;
  bool has_strings_ = database_.has("StringIds");
  std::unordered_map<Key, trace::Name> names_;
};

}  // namespace
}  // namespace nsight_parts

trace::Trace read_nsight(const std::string& path, const trace::Limits& limits) {
  const Database database(path, limits.text_bytes);
  if (database.has("StringTable")) {
    throw trace::Refusal(
        "is from nvprof, which streamscope does not read: profile with Nsight Systems");
  }
  if (!database.has("StringIds") && !database.has("META_DATA_EXPORT") &&
      !database.has("EXPORT_META_DATA") && !database.has("CUPTI_ACTIVITY_KIND_KERNEL")) {
    throw trace::Refusal("is an SQLite database, but not an export of Nsight Systems");
  }
  Capture capture;
  capture.most_records = limits.imported_records;
  capture.trace.origin.imported_from = "Nsight Systems";
  nsight_parts::Export tables(database, capture);
  tables.read_devices();
  tables.read_streams();
  tables.read_calls();
  tables.read_handles();
  tables.read_kernels();
  tables.read_transfers();
  tables.read_ranges();
  return assemble(std::move(capture));
}

}  // namespace streams::importing
