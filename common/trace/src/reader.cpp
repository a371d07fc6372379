/// @file
/// Reads trace files, one event at a time.
#include "trace/reader.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "decode.hpp"
#include "json_stream.hpp"
#include "support/text.hpp"

namespace streams::trace {
namespace {

constexpr std::string_view header_key = "streamscope";
constexpr std::string_view events_key = "traceEvents";

[[noreturn]] void refuse_foreign() {
  throw Refusal(
      "is not a streamscope trace: record one with `streamscope run` or `streamscope sim`");
}

/// Decodes the header and the events, in whichever order they come.
class Document : public JsonVisitor {
 public:
  Document(Trace& trace, Input& input, ForeignFormat* other)
      : trace_(trace), decoder_(trace, input), input_(input), other_(other) {}

  void read(const Limits& limits) {
    try {
      read_json_object(input_, events_key, limits, *this);
    } catch (const InvalidJson&) {
      if (has_header_ || (other_ != nullptr && other_->is_recognized())) throw;
    }
    if (other_ != nullptr) {
      trace_ = other_->finish();
      return;
    }
    if (!has_header_) refuse_foreign();
    if (early_refusal_) throw Refusal(*early_refusal_);
    if (!has_events_) throw Refusal("is damaged: it has no \"traceEvents\" array");
  }

 private:
  void on_member(std::string_view key, const JsonTree& value) override {
    if (key == header_key) {
      decoder_.header(value);
      has_header_ = true;
      other_ = nullptr;
    } else if (other_ != nullptr) {
      other_->on_member(key, value);
    }
  }

  [[nodiscard]] bool takes_bare_words() const override {
    return other_ != nullptr && other_->takes_bare_words();
  }

  void on_list() override { has_events_ = true; }

  /// Only the header can tell whether an odd event is damage, or of another format or version.
  void on_element(const JsonTree& event) override {
    if (other_ != nullptr) other_->on_element(event);
    try {
      if (!early_refusal_) decoder_.event(event);
    } catch (const Refusal& refusal) {
      if (has_header_) throw;
      early_refusal_ = refusal.what();
    }
  }

  Trace& trace_;
  Decoder decoder_;
  Input& input_;
  ForeignFormat* other_;  ///< Null once the header has come.
  bool has_header_ = false;
  bool has_events_ = false;
  std::optional<std::string> early_refusal_;
};

/// What to do with a file that ends early.
enum class Truncated : std::uint8_t { Refuse, Salvage };

/// Keeps what stands by itself in a file whose end is lost.
void drop_orphans(Trace& trace) {
  std::vector<CallId> calls;
  calls.reserve(trace.calls.size());
  for (const Call& call : trace.calls) calls.push_back(call.id);
  std::sort(calls.begin(), calls.end());
  const auto is_orphan = [&](const Operation& each) {
    return !each.stream &&
           !(each.call && std::binary_search(calls.begin(), calls.end(), *each.call));
  };
  auto& operations = trace.operations;
  operations.erase(std::remove_if(operations.begin(), operations.end(), is_orphan),
                   operations.end());
}

void mark_as_interrupted(Trace& trace) {
  const std::string who = trace.processes.empty()
                              ? "a process"
                              : "process " + std::to_string(trace.processes.front().pid);
  trace.gaps.push_back(
      {GapKind::Interrupted, who + " ended before it had written all of its trace"});
}

Trace parse(Input& input, const Limits& limits, Truncated truncated, ForeignFormat* other) {
  Trace trace;
  try {
    Document(trace, input, other).read(limits);
  } catch (const EndedEarly&) {
    if (truncated == Truncated::Refuse) throw;
    mark_as_interrupted(trace);
  }
  if (!trace.complete()) drop_orphans(trace);
  try {
    normalize(trace);
  } catch (const support::Error& contradiction) {
    throw Refusal(std::string("is damaged: ") + contradiction.what());
  }
  return trace;
}

template <typename Source>
Trace read(Source source, std::string_view name, const Limits& limits, Truncated truncated,
           ForeignFormat* other = nullptr) {
  try {
    Input input(source, limits.file_bytes);
    return parse(input, limits, truncated, other);
  } catch (const Refusal& refusal) {
    throw support::UsageError(support::printable(name) + " " + refusal.what());
  }
}

/// Whether the file begins as a Writer's does, however little of that was written.
bool begins_like_a_part(const std::filesystem::path& path) {
  const std::string expected = "{\"" + std::string(header_key) + "\":";
  std::string found(expected.size(), '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(found.data(), static_cast<std::streamsize>(found.size()));
  found.resize(static_cast<std::size_t>(file.gcount()));
  return file.is_open() && support::starts_with(expected, found);
}

/// Every `<path>.<pid>` that is a part, by pid.
std::vector<std::string> parts_of(const std::string& path) {
  const std::filesystem::path whole = std::filesystem::absolute(path);
  const std::string prefix = whole.filename().string() + ".";
  std::vector<std::string> parts;
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(whole.parent_path(), no_folder)) {
    const std::string name = entry.path().filename().string();
    if (name.size() > prefix.size() && support::starts_with(name, prefix) &&
        name.find_first_not_of("0123456789", prefix.size()) == std::string::npos &&
        entry.is_regular_file() && begins_like_a_part(entry.path())) {
      parts.push_back(entry.path().string());
    }
  }
  std::sort(parts.begin(), parts.end(), [](const std::string& a, const std::string& b) {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  });
  return parts;
}

}  // namespace

Trace read_trace(const std::string& path, const Limits& limits, ForeignFormat* other) {
  return read(Input::Path{path}, path, limits, Truncated::Refuse, other);
}

Trace parse_trace(std::string_view text, std::string_view name, const Limits& limits,
                  ForeignFormat* other) {
  return read(text, name, limits, Truncated::Refuse, other);
}

std::optional<Trace> merge_parts(const std::string& path) {
  std::vector<std::string> parts = parts_of(path);
  if (std::filesystem::exists(path)) parts.insert(parts.begin(), path);
  std::optional<Trace> whole;
  for (const std::string& file : parts) {
    Trace part = read(Input::Path{file}, file, {}, Truncated::Salvage);
    if (whole) {
      append(*whole, std::move(part));
    } else {
      whole = std::move(part);
    }
  }
  if (whole) start_at_zero(*whole);
  return whole;
}

void remove_parts(const std::string& path) {
  for (const std::string& part : parts_of(path)) std::filesystem::remove(part);
}

}  // namespace streams::trace
