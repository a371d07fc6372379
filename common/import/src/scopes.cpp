/// @file
/// Finds the operator and the Python frames around each call.
#include <algorithm>
#include <array>

#include "capture.hpp"
#include "support/python_files.hpp"
#include "support/text.hpp"

namespace streams::importing {
namespace {

constexpr std::size_t most_frames = 8;

struct PythonFrame {
  std::string_view path;
  std::uint32_t line = 0;
  std::string_view function;

  /// Without its folders, which would tell of the machine that it ran on.
  [[nodiscard]] std::string file() const {
    return std::string(path.substr(path.find_last_of("/\\") + 1));
  }
};

std::optional<PythonFrame> parse_frame(std::string_view text) {
  const std::size_t close = text.rfind("): ");
  const std::size_t open = text.rfind('(', close);
  if (close == std::string_view::npos || open == std::string_view::npos) return std::nullopt;
  const auto line = support::whole_number(text.substr(open + 1, close - open - 1));
  if (!line || open == 0) return std::nullopt;
  return PythonFrame{text.substr(0, open), static_cast<std::uint32_t>(*line),
                     text.substr(close + 3)};
}

/// Of two operators with the same rounded times, such a one is the inner.
bool is_helper(const Scope& scope) { return support::starts_with(scope.name.view(), "aten::_"); }

/// Makes one site of all the calls that are made in the same way.
class Sites {
 public:
  explicit Sites(trace::Trace& trace) : trace_(trace) {}

  /// @param open the scopes around a call, outermost first.
  trace::Optional<trace::SiteId> of(const std::vector<const Scope*>& open) {
    // The outermost of PyTorch's own operators is the one that the user wrote.
    const Scope* operation = nullptr;
    for (const Scope* scope : open) {
      if (scope->kind != Scope::Kind::Operator) continue;
      operation = scope;
      if (support::starts_with(scope->name.view(), "aten::")) break;
    }
    key_.assign(2, nullptr);
    if (operation != nullptr)
      key_ = {operation->name.view().data(), operation->stack.view().data()};
    std::vector<std::string_view> functions;
    for (auto scope = open.rbegin(); scope != open.rend() && functions.size() < most_frames;
         ++scope) {
      if ((*scope)->kind == Scope::Kind::Function)
        key_.push_back(functions.emplace_back((*scope)->name.view()).data());
    }
    if (operation == nullptr && functions.empty()) return std::nullopt;
    const auto [entry, is_new] = ids_.try_emplace(key_, static_cast<trace::SiteId>(ids_.size()));
    if (is_new) add(entry->second, operation, functions);
    return entry->second;
  }

 private:
  void add(trace::SiteId id, const Scope* operation, std::vector<std::string_view> frames) {
    trace::Site& site = trace_.sites.emplace_back(trace::Site{id});
    std::vector<std::string> stack;
    if (operation != nullptr) site.operator_name = operation->name.str();
    if (operation != nullptr && !operation->stack.empty()) {
      stack = support::split(operation->stack.view(), ';');
      frames.assign(stack.begin(), stack.begin() + std::min(stack.size(), most_frames));
    }
    for (const std::string_view text : frames) {
      const std::optional<PythonFrame> frame = parse_frame(text);
      if (!frame) continue;
      if (!site.file.empty()) {
        site.callers.push_back({frame->file(), frame->line});
        continue;
      }
      site.file = frame->file();
      site.line = frame->line;
      if (stack.empty()) site.function = frame->function;
    }
  }

  trace::Trace& trace_;
  std::vector<const char*> key_;  ///< Equal texts are at one address.
  std::map<std::vector<const char*>, trace::SiteId> ids_;
};

}  // namespace

bool is_users_frame(std::string_view frame) {
  // The profiler cuts the folders of Python's search path off, so these go by their own names.
  constexpr std::array<std::string_view, 22> beginnings{
      "<",        "torch/",        "torchvision/",       "numpy/",
      "triton/",  "transformers/", "diffusers/",         "accelerate/",
      "timm/",    "lightning/",    "pytorch_lightning/", "tqdm/",
      "IPython/", "ipykernel/",    "multiprocessing/",   "concurrent/",
      "asyncio/", "threading.py",  "runpy.py",           "contextlib.py",
      "queue.py", "functools.py"};
  const auto begins = [&](std::string_view each) { return support::starts_with(frame, each); };
  return std::none_of(beginnings.begin(), beginnings.end(), begins) &&
         !support::is_python_library(frame) && parse_frame(frame);
}

void find_sites(Capture& capture) {
  constexpr std::size_t deepest = 256;
  struct Thread {
    std::vector<const Scope*> scopes;
    std::size_t next = 0;
    std::vector<const Scope*> open;
  };
  std::map<ProcessKey, Thread> threads;
  for (const Scope& scope : capture.scopes) {
    if (scope.kind != Scope::Kind::Range) threads[scope.thread].scopes.push_back(&scope);
  }
  for (auto& [key, thread] : threads) {
    std::stable_sort(thread.scopes.begin(), thread.scopes.end(),
                     [](const Scope* a, const Scope* b) {
                       return std::tuple(a->time.start, b->time.end, is_helper(*a)) <
                              std::tuple(b->time.start, a->time.end, is_helper(*b));
                     });
  }
  Sites sites(capture.trace);
  for (ApiCall& call : capture.calls) {
    Thread& thread = threads[call.thread];
    // The middle of a call is safe from times that were rounded to microseconds.
    const Time now = call.time.start + call.time.duration() / 2;
    const auto has_ended = [&](const Scope* scope) { return scope->time.end < now; };
    thread.open.erase(std::remove_if(thread.open.begin(), thread.open.end(), has_ended),
                      thread.open.end());
    for (; thread.next < thread.scopes.size() && thread.scopes[thread.next]->time.start <= now;
         ++thread.next) {
      const Scope* const scope = thread.scopes[thread.next];
      if (!has_ended(scope) && thread.open.size() < deepest) thread.open.push_back(scope);
    }
    call.site = sites.of(thread.open);
  }
  const auto lacks_line = [](const trace::Site& site) { return !site.function.empty(); };
  if (std::any_of(capture.trace.sites.begin(), capture.trace.sites.end(), lacks_line)) {
    capture.trace.blind_spots.push_back(
        {"a Python line is where its function begins: the file does not hold the line of the "
         "call"});
  }
}

}  // namespace streams::importing
