/// @file
/// Turns JSON values into records.
#include "decode.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "schema.hpp"
#include "support/memory.hpp"
#include "support/text.hpp"

namespace streams::trace {
namespace {

constexpr std::uint64_t most_microseconds = 4'000'000'000'000'000;
constexpr std::size_t remembered_lists = 16'381;  // A prime, as addresses are evenly spaced.

/// Reads "123.456" exactly: a double would lose the nanoseconds of a time since 1970.
std::optional<Time> plain_microseconds(std::string_view text) {
  const char* const last = text.data() + text.size();
  std::uint64_t whole = 0;
  auto [at, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
  if (error != std::errc() || whole > most_microseconds) return std::nullopt;
  if (at != last && *at == '.') ++at;
  for (int place = 0; place < 3; ++place) {
    const char digit = at != last ? *at++ : '0';
    if (digit < '0' || digit > '9') return std::nullopt;
    whole = whole * 10 + static_cast<std::uint64_t>(digit - '0');
  }
  if (at != last) return std::nullopt;
  return Time(static_cast<std::int64_t>(whole));
}

[[gnu::always_inline]] inline void note(const JsonTree::Node& member, std::string_view key,
                                        const JsonTree::Node*& first) {
  if (schema::is(member.key(), key) && first == nullptr) first = &member;
}

bool is_same(const Access& a, const Access& b) {
  return std::apply(
      [&](const auto&... each) { return ((a.*each.member == b.*each.member) && ...); },
      schema::fields<Access>);
}

}  // namespace

Decoder::Decoder(Trace& trace, const Input& input)
    : trace_(trace), input_(input), recent_accesses_(remembered_lists) {}

void Decoder::header(const JsonTree& tree) {
  events_ = 0;
  if (tree.root().type != JsonType::Object) refuse("it is not an object");
  const Node* written = nullptr;
  JsonTree::for_each_child(tree.root(),
                           [&](const Node& child) { note(child, "version", written); });
  const auto version = integer<std::uint64_t>(present(written, "version"));
  if (version > format_version) {
    throw Refusal("has format version " + std::to_string(version) +
                  ", but this streamscope reads " + "only up to version " +
                  std::to_string(format_version) + ": update it");
  }
  require(version > 0, *written, "a format version");
  decode(tree.root(), trace_.origin);
}

void Decoder::event(const JsonTree& tree) {
  ++events_;
  if (tree.root().type != JsonType::Object) refuse("it is not an object");
  Members event;
  JsonTree::for_each_child(tree.root(), [&](const Node& child) {
    note(child, "cat", event.cat);
    note(child, "name", event.name);
    note(child, "ts", event.ts);
    note(child, "dur", event.dur);
    note(child, "args", event.args);
  });
  if (event.cat == nullptr) return;
  schema::with_field<Trace>(text(*event.cat),
                            [&](auto list) { this->add_record(trace_.*list, event); });
}

template <typename Record>
void Decoder::add_record(std::vector<Record>& records, const Members& event) {
  if (records.size() == records.capacity()) {
    support::reserve_large(records, room_for(records.size()));
  }
  Record& record = records.emplace_back();
  decode(present(event.args, "args"), record);
  if constexpr (schema::is_timed<Record>) {
    record.time.start = microseconds(present(event.ts, "ts"));
    record.time.end = record.time.start + microseconds(present(event.dur, "dur"));
  }
  if constexpr (std::is_same_v<Record, Call> || std::is_same_v<Record, Range>) {
    decode(present(event.name, "name"), record.name);
  } else if constexpr (std::is_same_v<Record, Operation>) {
    // One that has no name was written with its label.
    if (text(present(event.name, "name")) != label(record))
      decode(present(event.name, "name"), record.name);
  }
}

template <typename Value>
void Decoder::decode(const Node& node, Value& value) {
  if constexpr (schema::is_optional<Value>) {
    if (node.type == JsonType::Null) return;
    typename Value::value_type present{};
    decode(node, present);
    if constexpr (std::is_same_v<Value, Optional<std::uint32_t>>)
      present = std::min(present, Value::largest);
    value = present;
  } else if constexpr (std::is_same_v<Value, SharedList<Access>>) {
    accesses_.assign(value.begin(), value.end());
    decode(node, accesses_);
    value = shared(accesses_);
  } else if constexpr (schema::is_vector<Value>) {
    require(node.type == JsonType::Array, node, "an array");
    std::size_t count = 0;
    JsonTree::for_each_child(node, [&](const Node& /*each*/) { ++count; });
    value.reserve(count);
    JsonTree::for_each_child(node, [&](const Node& each) { decode(each, value.emplace_back()); });
  } else if constexpr (schema::is_record<Value>) {
    require(node.type == JsonType::Object, node, "an object");
    JsonTree::for_each_child(node, [&](const Node& child) {
      schema::with_field<Value>(child.key(),
                                [&](auto member) { this->decode(child, value.*member); });
    });
  } else if constexpr (std::is_same_v<Value, Name>) {
    value = shared(text(node));
  } else if constexpr (std::is_same_v<Value, std::string>) {
    value = text(node);
  } else if constexpr (std::is_same_v<Value, Time>) {
    value = Time(integer<Time::rep>(node));
  } else if constexpr (std::is_same_v<Value, bool>) {
    value = node.type == JsonType::True;
    require(value || node.type == JsonType::False, node, "true or false");
  } else if constexpr (std::is_integral_v<Value>) {
    value = integer<Value>(node);
  } else if constexpr (schema::words<Value>.empty()) {
    // Ids are only names, so the one that an Optional cannot hold takes its neighbour's.
    value = static_cast<Value>(std::min(integer<std::uint32_t>(node), Optional<Value>::largest));
  } else {
    const std::optional<Value> meant = schema::value_of<Value>(text(node));
    require(meant.has_value(), node, "one of its known words");
    value = *meant;
  }
}

template <typename Integer>
Integer Decoder::integer(const Node& node) const {
  using Bounds = std::numeric_limits<Integer>;
  bool fits = node.type == JsonType::Unsigned && node.bits <= std::uint64_t{Bounds::max()};
  if constexpr (Bounds::is_signed) {
    fits = fits || (node.type == JsonType::Negative &&
                    static_cast<std::int64_t>(node.bits) >= Bounds::min());
  }
  require(fits, node, "a whole number in range");
  return static_cast<Integer>(node.bits);
}

/// The next capacity of a full list. Moving a long one is slow, so it gets room for all that the
/// input would hold if it went on as it began; room that stays empty takes no memory.
std::size_t Decoder::room_for(std::size_t records) const {
  constexpr std::size_t long_list = 4096;
  if (records < long_list) return (2 * records) + 1;
  const std::uint64_t bytes_each = std::max<std::uint64_t>(1, input_.position() / records);
  const std::uint64_t expected = input_.expected_size() / bytes_each;
  return std::max<std::uint64_t>(2 * records, expected + (expected / 8));
}

std::string_view Decoder::text(const Node& node) const {
  require(node.type == JsonType::Text, node, "a string");
  return node.text();
}

std::optional<Time> microseconds_of(const JsonTree::Node& node) {
  constexpr double exact_as_a_double = 1e12;
  if (node.type == JsonType::Unsigned && node.bits <= most_microseconds) {
    return std::chrono::microseconds(node.bits);
  }
  if (node.type == JsonType::Negative && node.bits == 0) return Time{};
  if (node.type == JsonType::Text) return plain_microseconds(node.text());
  const double value = node.type == JsonType::Real ? node.real() : -1;
  if (value < 0 || value > static_cast<double>(most_microseconds)) return std::nullopt;
  if (value > exact_as_a_double) {
    if (const auto exact = plain_microseconds(support::trim(node.text()))) return exact;
  }
  return Time(std::llround(value * 1000));
}

Time Decoder::microseconds(const Node& node) const {
  const std::optional<Time> time = microseconds_of(node);
  require(time && node.is_number(), node, "a time");
  return *time;
}

Name Decoder::shared(std::string_view name) {
  Name& recent = recent_names_[name.size() % recent_names_.size()];
  if (recent.view() == name) return recent;
  if (const auto known = names_.find(name); known != names_.end()) return recent = known->second;
  recent = name;
  names_.emplace(recent.view(), recent);
  return recent;
}

SharedList<Access> Decoder::shared(const std::vector<Access>& accesses) {
  std::uint64_t hash = 0;
  for (const Access& each : accesses)
    hash = (hash * 1'000'003) + each.address + (each.bytes * 31) + each.tick;
  SharedList<Access>& recent = recent_accesses_[hash % remembered_lists];
  if (!std::equal(accesses.begin(), accesses.end(), recent.begin(), recent.end(), is_same))
    recent = accesses;
  return recent;
}

void Decoder::refuse_missing(std::string_view key) const {
  refuse("\"" + std::string(key) + "\" is missing");
}

void Decoder::refuse_value(const Node& node, const char* expected) const {
  const std::string key = support::printable(node.key().substr(0, 40));
  refuse((key.empty() ? "a value" : "\"" + key + "\"") + " is not " + expected);
}

void Decoder::refuse(const std::string& fault) const {
  const std::string where = events_ == 0 ? "its header" : "event " + std::to_string(events_);
  throw Refusal("is damaged: in " + where + ", " + fault);
}

}  // namespace streams::trace
