/// @file
/// Turns JSON values into records.
#include "decode.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "schema.hpp"
#include "support/text.hpp"

namespace streams::trace {
namespace {

using Type = JsonTree::Type;

constexpr std::uint64_t most_microseconds = 4'000'000'000'000'000;

/// Reads "123.456" exactly: a double would lose the nanoseconds of a time since 1970.
std::optional<Time> plain_microseconds(std::string_view text) {
  const std::size_t point = text.find('.');
  if (point == std::string_view::npos || text.size() - point > 4) return std::nullopt;
  std::uint64_t whole = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
  if (error != std::errc() || whole > most_microseconds) return std::nullopt;
  for (std::size_t at = point + 1; at <= point + 3; ++at) {
    const char digit = at < text.size() ? text[at] : '0';
    if (digit < '0' || digit > '9') return std::nullopt;
    whole = whole * 10 + static_cast<std::uint64_t>(digit - '0');
  }
  return Time(static_cast<std::int64_t>(whole));
}

}  // namespace

void Decoder::header(const JsonTree& tree) {
  tree_ = &tree;
  if (tree.root().type != Type::Object) refuse("it is not an object");
  const auto version = integer<std::uint64_t>(member("version"));
  if (version > format_version) {
    throw Refusal("has format version " + std::to_string(version) +
                  ", but this streamscope reads " + "only up to version " +
                  std::to_string(format_version) + ": update it");
  }
  require(version > 0, member("version"), "a format version");
  decode(tree.root(), trace_.origin);
}

void Decoder::event(const JsonTree& tree) {
  tree_ = &tree;
  ++events_;
  if (tree.root().type != Type::Object) refuse("it is not an object");
  const Node* category = tree.find(tree.root(), "cat");
  if (category == nullptr) return;
  const std::string_view name = text(*category);
  schema::for_each_field<Trace>([&](const auto& list) {
    if (list.key == name) this->add_record(trace_.*list.member);
  });
}

template <typename Record>
void Decoder::add_record(std::vector<Record>& records) {
  Record record;
  decode(member("args"), record);
  if constexpr (schema::is_timed<Record>) {
    record.time.start = microseconds(member("ts"));
    record.time.end = record.time.start + microseconds(member("dur"));
  }
  if constexpr (std::is_same_v<Record, Call> || std::is_same_v<Record, Range>) {
    decode(member("name"), record.name);
  } else if constexpr (std::is_same_v<Record, Operation>) {
    // One that has no name was written with its label.
    if (text(member("name")) != label(record)) decode(member("name"), record.name);
  }
  records.push_back(std::move(record));
}

template <typename Value>
void Decoder::decode(const Node& node, Value& value) {
  if constexpr (schema::is_optional<Value>) {
    if (node.type != Type::Null) decode(node, value.emplace());
  } else if constexpr (schema::is_vector<Value>) {
    require(node.type == Type::Array, node, "an array");
    std::size_t count = 0;
    JsonTree::for_each_child(node, [&](const Node& /*each*/) { ++count; });
    value.reserve(count);
    JsonTree::for_each_child(node, [&](const Node& each) { decode(each, value.emplace_back()); });
  } else if constexpr (schema::is_record<Value>) {
    require(node.type == Type::Object, node, "an object");
    JsonTree::for_each_child(node, [&](const Node& child) {
      schema::for_each_field<Value>([&](const auto& field) {
        if (tree_->has_key(child, field.key)) this->decode(child, value.*field.member);
      });
    });
  } else if constexpr (std::is_same_v<Value, Name>) {
    value = shared(text(node));
  } else if constexpr (std::is_same_v<Value, std::string>) {
    value = text(node);
  } else if constexpr (std::is_same_v<Value, Time>) {
    value = Time(integer<Time::rep>(node));
  } else if constexpr (std::is_same_v<Value, bool>) {
    require(node.type == Type::Boolean, node, "true or false");
    value = node.number != 0;
  } else if constexpr (std::is_integral_v<Value>) {
    value = integer<Value>(node);
  } else if constexpr (schema::words<Value>.empty()) {
    value = static_cast<Value>(integer<std::underlying_type_t<Value>>(node));
  } else {
    const auto& words = schema::words<Value>;
    const auto word = std::find(words.begin(), words.end(), text(node));
    require(word != words.end(), node, "one of its known words");
    value = static_cast<Value>(word - words.begin());
  }
}

template <typename Integer>
Integer Decoder::integer(const Node& node) const {
  const bool negative = std::is_signed_v<Integer> && node.type == Type::Negative;
  const auto most = static_cast<std::uint64_t>(std::numeric_limits<Integer>::max());
  require((negative || node.type == Type::Unsigned) && node.number <= most, node,
          "a whole number in range");
  return static_cast<Integer>(negative ? 0 - node.number : node.number);
}

const JsonTree::Node& Decoder::member(std::string_view key) const {
  const Node* node = tree_->find(tree_->root(), key);
  if (node == nullptr) refuse("\"" + std::string(key) + "\" is missing");
  return *node;
}

std::string_view Decoder::text(const Node& node) const {
  require(node.type == Type::Text, node, "a string");
  return tree_->view(node.text);
}

Time Decoder::microseconds(const Node& node) const {
  if (node.type != Type::Real) {
    require(node.type == Type::Unsigned && node.number <= most_microseconds, node, "a time");
    return std::chrono::microseconds(node.number);
  }
  const std::string_view written = tree_->view(node.text);
  if (const std::optional<Time> exact = plain_microseconds(written)) return *exact;
  double value = -1;
  std::from_chars(written.data(), written.data() + written.size(), value);
  require(value >= 0 && value <= static_cast<double>(most_microseconds), node, "a time");
  return Time(std::llround(value * 1000));
}

Name Decoder::shared(std::string_view name) {
  if (const auto known = names_.find(name); known != names_.end()) return known->second;
  Name made(name);
  names_.emplace(made.view(), made);
  return made;
}

void Decoder::require(bool holds, const Node& node, const char* expected) const {
  if (holds) return;
  const std::string key = support::printable(tree_->view(node.key).substr(0, 40));
  refuse((key.empty() ? "a value" : "\"" + key + "\"") + " is not " + expected);
}

void Decoder::refuse(const std::string& fault) const {
  const std::string where = events_ == 0 ? "its header" : "event " + std::to_string(events_);
  throw Refusal("is damaged: in " + where + ", " + fault);
}

}  // namespace streams::trace
