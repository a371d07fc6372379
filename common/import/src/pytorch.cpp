/// @file
/// Reads the events of PyTorch's profiler, in the spellings of every version since 1.8.
#include "pytorch.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "support/text.hpp"

namespace streams::importing {
namespace {

using trace::JsonTree;
using trace::JsonType;
using trace::MemoryKind;
using Node = JsonTree::Node;

enum class Category : std::uint8_t {
  Operator,
  Annotation,
  Function,
  Call,
  Kernel,
  Copy,
  Memset,
  Sync,
  Overhead
};

constexpr std::array<std::pair<std::string_view, Category>, 16> categories{{
    {"cpu_op", Category::Operator},
    {"cuda_runtime", Category::Call},
    {"python_function", Category::Function},
    {"kernel", Category::Kernel},
    {"cuda_driver", Category::Call},
    {"gpu_memcpy", Category::Copy},
    {"gpu_memset", Category::Memset},
    {"user_annotation", Category::Annotation},
    {"cuda_sync", Category::Sync},
    {"cuda_event", Category::Sync},
    {"overhead", Category::Overhead},
    {"Operator", Category::Operator},
    {"Runtime", Category::Call},
    {"Kernel", Category::Kernel},
    {"Memcpy", Category::Copy},
    {"Memset", Category::Memset},
}};

const Node* member(const Node* object, std::string_view key) {
  if (object == nullptr || object->type != JsonType::Object) return nullptr;
  for (const Node* child = object + 1; child != object + object->size; child += child->size) {
    if (child->key() == key) return child;
  }
  return nullptr;
}

std::string_view text_of(const Node* node) {
  return node != nullptr && node->type == JsonType::Text ? node->text() : std::string_view();
}

/// Old files write a thread as "5555", and a stream as "stream 7".
std::optional<Key> key_of(const Node* node) {
  if (node == nullptr) return std::nullopt;
  if (node->type == JsonType::Unsigned || node->type == JsonType::Negative)
    return static_cast<Key>(node->bits);
  if (node->type == JsonType::Real) {  // As a file has them that went through a table of floats.
    constexpr double exact = 9e15;
    return std::abs(node->real()) < exact ? std::optional(std::llround(node->real()))
                                          : std::nullopt;
  }
  const std::string_view text = text_of(node);
  return support::whole_number(text.substr(text.rfind(' ') + 1));
}

/// -1 stands for "not known", also when it is written without a sign.
std::optional<Key> known(const Node* node) {
  const std::optional<Key> key = key_of(node);
  return key >= 0 && key != UINT32_MAX ? key : std::nullopt;
}

std::uint32_t count_of(const Node* node) {
  return static_cast<std::uint32_t>(known(node).value_or(0));
}

trace::Extent extent_of(const Node* list) {
  if (list == nullptr || list->type != JsonType::Array || list->size != 4) return {};
  return {count_of(list + 1), count_of(list + 2), count_of(list + 3)};
}

/// One side of "Memcpy HtoD (Pageable -> Device)". Only what is called pageable counts as such.
MemoryKind memory_of(char letter, std::string_view word) {
  if (support::starts_with(word, "Pageable")) return MemoryKind::Pageable;
  if (support::starts_with(word, "Managed")) return MemoryKind::Managed;
  return letter == 'H' ? MemoryKind::Pinned : MemoryKind::Device;
}

trace::Transfer transfer_of(std::string_view name) {
  const auto after = [&](std::string_view mark) {
    const std::size_t at = name.find(mark);
    return at == std::string_view::npos ? std::string_view() : name.substr(at + mark.size());
  };
  const std::string_view way = after("Memcpy ");
  if (way.size() < 4)
    return {0, MemoryKind::Unknown, memory_of(after("(Pinned").empty() ? 'D' : 'H', after("("))};
  return {0, memory_of(way[0], after("(")), memory_of(way[3], after("-> "))};
}

}  // namespace

struct PyTorchFormat::Event {
  [[nodiscard]] const Node* argument(std::string_view key) const { return member(arguments, key); }
  [[nodiscard]] ProcessKey thread() const { return {0, key_of(member(root, "tid")).value_or(0)}; }
  [[nodiscard]] ProcessKey correlation() const {
    return {0, known(argument("correlation")).value_or(0)};
  }
  [[nodiscard]] Key device() const {
    return known(argument("device")).value_or(known(member(root, "pid")).value_or(0));
  }

  const Node* root;
  const Node* arguments;
  std::string_view name;
  Interval time;
  bool is_old;
};

void PyTorchFormat::on_member(std::string_view key, const JsonTree& value) {
  if (key != "deviceProperties" || value.root().type != JsonType::Array) return;
  is_recognized_ = true;
  capture_.trace.devices.clear();
  JsonTree::for_each_child(value.root(), [&](const Node& device) {
    capture_.count_record();
    capture_.trace.devices.push_back({static_cast<trace::DeviceId>(count_of(member(&device, "id"))),
                                      std::string(text_of(member(&device, "name"))),
                                      count_of(member(&device, "numSms")),
                                      count_of(member(&device, "maxThreadsPerMultiprocessor"))});
  });
}

void PyTorchFormat::on_element(const JsonTree& element) {
  const Node* const root = &element.root();
  const std::string_view word = text_of(member(root, "cat"));
  const auto* const category = std::find_if(categories.begin(), categories.end(),
                                            [&](const auto& each) { return each.first == word; });
  if (category == categories.end() || text_of(member(root, "ph")) != "X") return;
  const auto time = [&](std::string_view key) {
    const Node* const node = member(root, key);
    return node != nullptr ? microseconds_of(*node) : std::nullopt;
  };
  const std::optional<Time> start = time("ts");
  const std::optional<Time> length = time("dur");
  // CUPTI gives 0 for a time that it could not take.
  if (!start || !length || (*start == Time{} && *length == Time{})) {
    const bool is_work =
        category->second >= Category::Kernel && category->second <= Category::Memset;
    capture_.untimed_work += is_work ? 1 : 0;
    return;
  }
  const Event event{root,
                    member(root, "args"),
                    text_of(member(root, "name")),
                    {*start, *start + *length},
                    word.front() <= 'Z'};
  // Other tools use some of these categories too.
  is_recognized_ = is_recognized_ || word == "cpu_op" || event.argument("correlation") != nullptr ||
                   event.argument("External id") != nullptr;
  switch (category->second) {
    case Category::Operator:  // Old files keep the user's ranges among the operators.
      return add_scope(event, event.name.find('#') != std::string_view::npos
                                  ? Scope::Kind::Range
                                  : Scope::Kind::Operator);
    case Category::Annotation:
      return add_scope(event, Scope::Kind::Range);
    case Category::Function:
      if (is_users_frame(event.name)) add_scope(event, Scope::Kind::Function);
      return;
    case Category::Call:
      return add_call(event);
    case Category::Kernel:
      return add_work(event, trace::OperationKind::Kernel);
    case Category::Copy:
      return add_work(event, trace::OperationKind::Copy);
    case Category::Memset:
      return add_work(event, trace::OperationKind::Memset);
    case Category::Sync:
      return add_handles(event);
    case Category::Overhead:
      if (!support::ends_with(event.name, " Loading")) return;
      capture_.count_record();
      capture_.loads.emplace_back(0, *start);
  }
}

void PyTorchFormat::add_call(const Event& event) {
  capture_.count_record();
  if (const std::optional<Key> id =
          event.is_old ? known(event.argument("external id")) : std::nullopt) {
    external_ids_.emplace_back(capture_.calls.size(), *id);
  }
  capture_.calls.push_back(
      {event.thread(), event.correlation().second, capture_.shared(event.name), event.time});
}

void PyTorchFormat::add_work(const Event& event, trace::OperationKind kind) {
  capture_.count_record();
  trace::Operation operation{kind, {}, event.time};
  if (kind == trace::OperationKind::Kernel) {
    operation.name = capture_.shared(event.name);
    operation.shape = {extent_of(event.argument("grid")), extent_of(event.argument("block")),
                       count_of(event.argument("shared memory")),
                       count_of(event.argument("registers per thread"))};
  } else {
    operation.transfer = transfer_of(event.name);
    operation.transfer.bytes = std::max<Key>(0, key_of(event.argument("bytes")).value_or(0));
  }
  const Lane lane{event.device(), key_of(event.argument("stream")).value_or(event.thread().second)};
  capture_.work.push_back({event.correlation(), lane, std::move(operation)});
}

/// A wait names the call that recorded its event, so that call's id stands for the event.
void PyTorchFormat::add_handles(const Event& event) {
  capture_.count_record();
  Handles& handles = capture_.handles[event.correlation()];
  if (const std::optional<Key> stream = known(event.argument("stream")))
    handles.lane = {event.device(), *stream};
  const std::optional<Key> record = known(event.argument("wait_on_cuda_event_record_corr_id"));
  const std::optional<Key> source = known(event.argument("wait_on_stream"));
  if (!record || !source) return;
  handles.event = record;
  capture_.handles[{0, *record}] = {Lane{event.device(), *source}, record};
}

void PyTorchFormat::add_scope(const Event& event, Scope::Kind kind) {
  capture_.count_record();
  Scope& scope = capture_.scopes.emplace_back(
      Scope{kind, event.thread(), event.time, capture_.shared(event.name)});
  if (kind != Scope::Kind::Operator) return;
  if (const std::optional<Key> id =
          event.is_old ? known(event.argument("External id")) : std::nullopt) {
    operators_[*id] = capture_.scopes.size() - 1;
  }
  const std::string_view stack = text_of(event.argument("Call stack"));
  if (stack.empty()) return;
  std::vector<std::string> frames;
  for (const std::string& frame : support::split(stack, ';')) {
    if (is_users_frame(support::trim(frame))) frames.emplace_back(support::trim(frame));
  }
  if (!frames.empty()) scope.stack = capture_.shared(support::join(frames, ";"));
}

/// Some old versions number a thread in one way for its calls, and in another for its operators.
void PyTorchFormat::match_threads() {
  std::map<ProcessKey, ProcessKey> renamed;
  for (const auto& [place, id] : external_ids_) {
    const auto found = operators_.find(id);
    if (found == operators_.end()) continue;
    const Scope& scope = capture_.scopes[found->second];
    const ApiCall& call = capture_.calls[place];
    if (scope.time.start <= call.time.start && call.time.end <= scope.time.end) {
      renamed.try_emplace(call.thread, scope.thread);
    }
  }
  for (ApiCall& call : capture_.calls)
    call.thread = renamed.try_emplace(call.thread, call.thread).first->second;
}

trace::Trace PyTorchFormat::finish() {
  if (!is_recognized_) {
    throw trace::Refusal(
        "is not a streamscope trace, nor one of PyTorch's profiler or Nsight Systems");
  }
  match_threads();
  capture_.trace.origin.imported_from = trace::pytorch_profiler;
  return assemble(std::move(capture_));
}

}  // namespace streams::importing
