/// @file
/// Reads trace files, one event at a time.
#include "trace/reader.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "decode.hpp"
#include "input.hpp"
#include "support/text.hpp"

namespace streams::trace {
namespace {

constexpr std::string_view header_key = "streamscope";
constexpr std::string_view events_key = "traceEvents";
constexpr std::string_view ends_of_nothing = " \t\r\n\xBF";  // White space, or a byte-order mark.
constexpr std::size_t most_values_in_event = 4'000'000;
constexpr std::uint64_t longest_escape = 6;  // A byte written as \u0001.

[[noreturn]] void refuse_foreign() {
  throw Refusal("is not a streamscope trace: record one with `streamscope run` or `streamscope sim`");
}

/// Receives the parser's events, gathers the header and each trace event, and decodes them.
class Document {
 public:
  using Type = JsonTree::Type;

  Document(Trace& trace, Input& input, const ReadLimits& limits)
      : decoder_(trace), input_(input), limits_(limits) {
    expect_value();
  }

  [[nodiscard]] bool began() const { return began_; }
  [[nodiscard]] bool has_header() const { return has_header_; }
  [[nodiscard]] bool has_events() const { return has_events_; }

  bool null() { return scalar(Type::Null, 0); }
  bool boolean(bool value) { return scalar(Type::Boolean, value ? 1 : 0); }
  bool number_unsigned(std::uint64_t value) { return scalar(Type::Unsigned, value); }
  bool number_integer(std::int64_t value) {
    return scalar(Type::Negative, 0 - static_cast<std::uint64_t>(value));
  }
  bool number_float(double /*value*/, const std::string& text) {
    return scalar(Type::Real, 0, text);
  }
  bool string(const std::string& text) { return scalar(Type::Text, 0, text); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Type::Object); }
  bool start_array(std::size_t /*size*/) { return open(Type::Array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(const std::string& name) {
    if (tree_.is_open()) tree_.set_key(name);
    if (depth_ != 1) return true;
    section_ = name == header_key ? Section::Header : Section::Other;
    if (name == events_key) section_ = Section::Events;
    if (section_ == Section::Events && !has_header_) refuse_foreign();
    return true;
  }

  static bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                          const std::exception& /*error*/) {
    return false;
  }

 private:
  enum class Section : std::uint8_t { Other, Header, Events };

  void expect_value() { input_.expect_value_within(2 * longest_escape * limits_.text_bytes); }

  bool scalar(Type type, std::uint64_t number, std::string_view text = {}) {
    if (text.size() > limits_.text_bytes) throw Refusal("holds a value that is too long");
    if (depth_ == 0) refuse_foreign();
    expect_value();
    if (tree_.is_open()) {
      tree_.add(type, number, text);
      check_event_size();
    } else if (section_ == Section::Events) {
      throw Refusal("is damaged: \"traceEvents\" is not an array of objects");
    }
    return true;
  }

  bool open(Type type) {
    if (depth_ == 0 && type != Type::Object) refuse_foreign();
    began_ = true;
    if (++depth_ > limits_.nesting) {
      throw Refusal("is nested deeper than the limit of " + std::to_string(limits_.nesting));
    }
    expect_value();
    if (section_ == Section::Events && depth_ == 2) has_events_ = type == Type::Array;
    if ((section_ == Section::Header && depth_ >= 2) || (section_ == Section::Events && depth_ >= 3)) {
      tree_.open(type);
      check_event_size();
    }
    return true;
  }

  bool close() {
    --depth_;
    if (!tree_.is_open()) return true;
    tree_.close();
    if (tree_.is_open()) return true;
    if (section_ == Section::Header) {
      decoder_.header(tree_);
      has_header_ = true;
    } else {
      decoder_.event(tree_);
    }
    tree_.clear();
    return true;
  }

  void check_event_size() const {
    if (tree_.size() > most_values_in_event) {
      throw Refusal("holds an event of more than " + std::to_string(most_values_in_event) +
                    " values");
    }
  }

  Decoder decoder_;
  Input& input_;
  const ReadLimits& limits_;
  JsonTree tree_;
  Section section_ = Section::Other;
  std::size_t depth_ = 0;
  bool began_ = false;
  bool has_header_ = false;
  bool has_events_ = false;
};

/// What to do with a file that ends early.
enum class Truncated : std::uint8_t { Refuse, Salvage };

/// Keeps what stands by itself in a file whose end is lost, and says that the rest is missing.
void salvage(Trace& trace) {
  std::vector<CallId> calls;
  for (const Call& call : trace.calls) calls.push_back(call.id);
  std::sort(calls.begin(), calls.end());
  const auto is_orphan = [&](const Operation& each) {
    return !each.stream && !(each.call && std::binary_search(calls.begin(), calls.end(), *each.call));
  };
  auto& operations = trace.operations;
  operations.erase(std::remove_if(operations.begin(), operations.end(), is_orphan),
                   operations.end());
  const std::string who = trace.processes.empty()
                              ? "a process"
                              : "process " + std::to_string(trace.processes.front().pid);
  trace.gaps.push_back({GapKind::Interrupted, who + " ended before it had written all of its trace"});
}

Trace parse(Input& input, const ReadLimits& limits, Truncated truncated) {
  Trace trace;
  Document document(trace, input, limits);
  if (nlohmann::json::sax_parse(Input::Iterator(input), Input::Iterator(input), &document)) {
    if (!document.has_header()) refuse_foreign();
    if (!document.has_events()) throw Refusal("is damaged: it has no \"traceEvents\" array");
  } else if (!input.exhausted()) {
    if (!document.has_header()) refuse_foreign();
    throw Refusal("is damaged: its JSON is invalid at byte " + std::to_string(input.position()));
  } else if (truncated == Truncated::Salvage) {
    salvage(trace);
  } else if (document.began()) {
    throw Refusal("is truncated: it ends after " + std::to_string(input.position()) + " bytes");
  } else if (ends_of_nothing.find(input.last_byte()) != std::string_view::npos) {
    throw Refusal("is empty");
  } else {
    refuse_foreign();
  }
  try {
    normalize(trace);
  } catch (const support::Error& contradiction) {
    throw Refusal(std::string("is damaged: ") + contradiction.what());
  }
  return trace;
}

template <typename Source>
Trace read(Source source, std::string_view name, const ReadLimits& limits, Truncated truncated) {
  try {
    Input input(source, limits.file_bytes);
    return parse(input, limits, truncated);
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

Trace read_trace(const std::string& path, const ReadLimits& limits) {
  return read(Input::Path{path}, path, limits, Truncated::Refuse);
}

Trace parse_trace(std::string_view text, std::string_view name, const ReadLimits& limits) {
  return read(text, name, limits, Truncated::Refuse);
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
