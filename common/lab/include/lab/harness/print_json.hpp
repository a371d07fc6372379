/// @file
/// A lesson's results as JSON for a program. docs/lesson-method.md describes the format.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lab/results.hpp"

namespace lab {

/// Rises when a field is removed or changes its meaning, not when one is added.
inline constexpr int results_format_version = 1;

namespace detail::json {

/// A JSON string.
inline std::string string(std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  std::string result = "\"";
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte < 0x20) {
      result.append("\\u00").append(1, hex[byte / 16]).append(1, hex[byte % 16]);
      continue;
    }
    if (character == '"' || character == '\\') result += '\\';
    result += character;
  }
  return result + '"';
}

/// A JSON number; null for what JSON cannot express.
inline std::string number(double value) {
  if (!std::isfinite(value)) return "null";
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%.7g", value);
  return digits.data();
}

/// Builds a JSON object field by field.
class Object {
 public:
  /// `separator` follows the comma between two fields.
  explicit Object(const char* separator = " ") : separator_(separator) {}

  /// Adds a field whose value is JSON already.
  Object& raw(std::string_view key, std::string_view value) {
    if (text_.size() > 1) text_.append(",").append(separator_);
    text_.append("\"").append(key).append("\": ").append(value);
    return *this;
  }
  /// Adds a string.
  Object& text(std::string_view key, std::string_view value) { return raw(key, string(value)); }
  /// Adds a measurement.
  Object& real(std::string_view key, double value) { return raw(key, number(value)); }
  /// Adds true or false.
  Object& flag(std::string_view key, bool value) { return raw(key, value ? "true" : "false"); }
  /// Adds a whole number.
  template <typename Integer>
  Object& whole(std::string_view key, Integer value) {
    return raw(key, std::to_string(value));
  }
  /// The finished object.
  [[nodiscard]] std::string close() const { return text_ + '}'; }

 private:
  const char* separator_;
  std::string text_ = "{";
};

/// A JSON array of `write(item)`, each preceded by `indent`.
template <typename Item, typename Write>
std::string array(const std::vector<Item>& items, Write write, const char* indent = "") {
  std::string text = "[";
  for (const Item& item : items) {
    if (text.size() > 1) text += ',';
    text.append(indent).append(write(item));
  }
  return text + ']';
}

/// The name that `names` gives to an enumerator.
template <typename Enum, std::size_t Count>
const char* name_of(Enum value, const std::array<const char*, Count>& names) {
  return names.at(static_cast<std::size_t>(value));
}

/// The `device` field.
inline std::string device(const Device& device) {
  return Object()
      .text("name", device.name)
      .whole("count", device.count)
      .whole("multiprocessors", device.multiprocessors)
      .whole("copy_engines", device.copy_engines)
      .flag("concurrent_kernels", device.concurrent_kernels)
      .whole("runtime_version", device.runtime_version)
      .whole("driver_version", device.driver_version)
      .whole("host_threads", device.host_threads)
      .close();
}

/// An element of `variants`.
inline std::string variant(const VariantResult& variant) {
  constexpr std::array roles{"normal", "expected_wrong", "expected_in_flight", "reference"};
  const Distribution times = variant.times();
  const auto milliseconds = [](const Sample& sample) { return number(sample.time.count()); };
  return Object()
      .text("name", variant.name)
      .text("section", variant.section)
      .text("role", name_of(variant.role, roles))
      .text("reading", variant.reading)
      .flag("timeline", variant.timeline)
      .flag("times_itself", variant.times_itself)
      .flag("own_scale", variant.own_scale)
      .text("fault", variant.fault)
      .whole("bytes", variant.bytes)
      .real("median_ms", times.median())
      .real("spread", times.spread())
      .raw("samples_ms", array(variant.samples, milliseconds))
      .close();
}

/// An element of `claims`.
inline std::string claim(const ClaimResult& claim) {
  constexpr std::array outcomes{"holds", "fails", "inconclusive", "not_applicable"};
  return Object()
      .text("text", claim.text)
      .text("outcome", name_of(claim.outcome, outcomes))
      .real("ratio", claim.ratio)
      .real("ratio_low", claim.confidence.low)
      .real("ratio_high", claim.confidence.high)
      .whole("rounds", claim.rounds)
      .text("detail", claim.detail)
      .text("hint", claim.hint)
      .close();
}

/// An element of `guarantees`.
inline std::string guarantee(const GuaranteeResult& guarantee) {
  return Object().text("text", guarantee.text).flag("held", guarantee.held).close();
}

/// An element of `facts`.
inline std::string fact(const Fact& fact) {
  return Object().text("name", fact.name).text("value", fact.value).close();
}

/// An element of `tables`.
inline std::string table(const Table& table) {
  const auto row = [](const std::vector<std::string>& cells) { return array(cells, string); };
  return Object()
      .text("title", table.title)
      .raw("columns", row(table.columns))
      .raw("rows", array(table.rows, row))
      .close();
}

}  // namespace detail::json

/// The results as one JSON object, ending in a newline.
inline std::string to_json(const Results& results) {
  namespace json = detail::json;
  constexpr std::array modes{"full", "no_claims", "once"};
  constexpr std::array rows{"streams", "engines", "threads"};
  const std::optional<Stop> problem = results.problem();
  const char* const indent = "\n  ";
  const std::optional<std::string> profile = results.device.profile();
  return json::Object("\n ")
             .whole("version", results_format_version)
             .text("lesson", results.lesson)
             .text("question", results.question)
             .flag("simulated", profile.has_value())
             .raw("profile", profile ? json::string(*profile) : "null")
             .raw("device", json::device(results.device))
             .whole("size", results.size)
             .text("size_unit", results.size_unit)
             .text("mode", json::name_of(results.mode, modes))
             .whole("status", static_cast<int>(results.status()))
             .raw("reason", problem ? json::string(problem->what()) : "null")
             .text("rows", json::name_of(results.rows, rows))
             .raw("variants", json::array(results.variants, json::variant, indent))
             .raw("claims", json::array(results.claims, json::claim, indent))
             .raw("guarantees", json::array(results.guarantees, json::guarantee, indent))
             .raw("facts", json::array(results.facts, json::fact, indent))
             .raw("tables", json::array(results.tables, json::table, indent))
             .close() +
         '\n';
}

}  // namespace lab
