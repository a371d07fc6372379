/// @file
/// Hooks into PyTorch 2 by the names of its symbols, so that the recorder builds without it.
#include "pytorch.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <exception>
#include <initializer_list>
#include <memory>
#include <string_view>

#include "driver.hpp"
#include "imports.hpp"
#include "journal_writer.hpp"
#include "python_stacks.hpp"
#include "symbols.hpp"

namespace streams::record {
namespace {

/// `at::RecordFunction`: one run of an operator or a range.
struct RecordFunction;
using NoContext = std::unique_ptr<char>;

/// `at::RecordScope`.
enum class RecordScope : std::uint8_t { Function = 0, Backward = 1, User = 7 };

/// `at::RecordFunctionCallback`, with room to grow.
struct RecordFunctionCallback {
  NoContext (*start)(const RecordFunction*);
  void (*end)(const RecordFunction*, void* context);
  double sampling_probability = 1;
  std::array<bool, 40> scopes_and_needs{};
};

/// `c10::Device`.
struct TorchDevice {
  std::int8_t type;
  std::int8_t index;
};

const char* (*name_of_function)(const RecordFunction*) = nullptr;
void (*report_memory)(void*, std::int64_t, std::size_t, std::size_t, TorchDevice) = nullptr;
/// A DataLoader's worker inherits the hooks, and perhaps a lock of the recorder's that was held.
bool is_forked = false;

/// One thread's open operators, as far as the first `aten::` one. It needs no destructor.
class OpenOperators {
 public:
  void open(const RecordFunction* function) {
    if (innermost().invocation != 0 || depth_ == open_.size()) return;
    static std::atomic<std::uint32_t> invocations{0};
    const std::string_view name = name_of_function(function);
    const std::uint32_t invocation = name.rfind("aten::", 0) == 0 ? ++invocations : 0;
    open_.at(depth_) = {function, {id_of(name), invocation}};
    ++depth_;
  }

  /// An operator that ends on another thread is closed with the one around it.
  void close(const RecordFunction* function) {
    for (std::size_t i = depth_; i-- > 0;) {
      if (open_.at(i).function == function) depth_ = i;
    }
  }

  [[nodiscard]] RunningOperator innermost() const {
    return depth_ == 0 ? RunningOperator{} : open_.at(depth_ - 1).running;
  }

 private:
  struct Open {
    const RecordFunction* function = nullptr;
    RunningOperator running;
  };

  struct Named {
    std::size_t hash = 0;
    NameId id{};
  };

  /// Spares the thread the lock of the table of names.
  NameId id_of(std::string_view name) {
    const std::size_t hash = std::hash<std::string_view>()(name);
    Named& recent = recent_.at(hash % recent_.size());
    if (recent.hash != hash) recent = {hash, intern(name)};
    return recent.id;
  }

  std::array<Open, 16> open_{};
  std::size_t depth_ = 0;
  std::array<Named, 256> recent_{};
};

thread_local OpenOperators open_operators;

NoContext on_operator_start(const RecordFunction* function) {
  try {
    if (!is_forked) open_operators.open(function);
  } catch (const std::exception&) {
    count_lost_entry();
  }
  return nullptr;
}

void on_operator_end(const RecordFunction* function, void* /*context*/) {
  open_operators.close(function);
}

NoContext on_range_start(const RecordFunction* range) {
  if (!is_forked)
    append(RangeEntry{now(), handle_of(range), this_thread_id(), true}, name_of_function(range));
  return nullptr;
}

/// A DataLoader need not call CUDA. This call of no length gives its time the line of its loop.
void note_new_batch() {
  static thread_local PythonStacks stacks;
  CallEntry entry;
  entry.begin = entry.end = now();
  entry.thread = this_thread_id();
  entry.name = intern("the next batch");
  entry.stack = stacks.current({});
  append(entry);
}

void on_range_end(const RecordFunction* range, void* /*context*/) {
  if (is_forked) return;
  append(RangeEntry{now(), handle_of(range), this_thread_id(), false});
  try {
    if (std::string_view(name_of_function(range)).rfind("enumerate(DataLoader)", 0) == 0)
      note_new_batch();
  } catch (const std::exception&) {
    count_lost_entry();
  }
}

void on_block(void* address, std::int64_t bytes, std::size_t in_use, std::size_t reserved,
              TorchDevice device) {
  append(BlockEntry{now(), handle_of(address), bytes, running_operator().invocation});
  report_memory(address, bytes, in_use, reserved, device);
}

bool follow_operators(Symbols& symbols) {
  std::uint64_t (*add_callback)(RecordFunctionCallback) = nullptr;
  symbols.find(add_callback, "_ZN2at17addGlobalCallbackENS_22RecordFunctionCallbackE");
  symbols.find(name_of_function, "_ZNK2at14RecordFunction4nameEv");
  if (!symbols.found_all()) return false;
  const auto add = [&](RecordFunctionCallback callback, std::initializer_list<RecordScope> scopes) {
    for (const RecordScope scope : scopes) callback.scopes_and_needs.at(trace::index(scope)) = true;
    add_callback(callback);
  };
  add({on_operator_start, on_operator_end}, {RecordScope::Function, RecordScope::Backward});
  add({on_range_start, on_range_end}, {RecordScope::User});
  return true;
}

}  // namespace

void attach_to_pytorch() {
  // The allocator tells this function of every block. Its signature is that of PyTorch 2.
  constexpr const char* report = "_ZN3c1027reportMemoryUsageToProfilerEPvlmmNS_6DeviceE";
  static std::atomic<bool> attached{false};
  if (attached || passive()) return;
  void* const operators = dlopen("libtorch_cpu.so", RTLD_LAZY | RTLD_NOLOAD);
  if (operators == nullptr || attached.exchange(true)) return;
  pthread_atfork(nullptr, nullptr, [] { is_forked = true; });
  void* const allocator = dlopen("libc10_cuda.so", RTLD_LAZY | RTLD_NOLOAD);
  Symbols symbols(operators);
  symbols.find(report_memory, report);
  const bool follows = follow_operators(symbols) &&
                       (allocator == nullptr ||
                        redirect_import(allocator, report, reinterpret_cast<void*>(on_block)));
  if (!follows) append(NoticeEntry{Notice::UnknownPyTorch});
}

RunningOperator running_operator() { return open_operators.innermost(); }

}  // namespace streams::record
