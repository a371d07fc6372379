/// @file
/// Writes the tools' JSON.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/text.hpp"

namespace streams::support {

/// A JSON value. It is kept as text and not as a tree, since a web page holds a million of them.
/// The constructors are implicit, so that a value is written as it is in C++.
class Json {
 public:
  /// An object's keys and values, in the order in which they are written.
  using Members = std::vector<std::pair<std::string_view, Json>>;

  /// `null`.
  Json() = default;

  /// A boolean or a number, which loses no digit.
  template <typename Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  Json(Number number) : text_(text_of(number)) {}

  /// A string, escaped as by quote_json().
  template <typename Text,
            std::enable_if_t<std::is_convertible_v<const Text&, std::string_view>, int> = 0>
  Json(const Text& text) : text_(quote_json(text)) {}

  /// The value, or else `null`.
  template <typename Value>
  Json(const std::optional<Value>& value) : Json(value ? Json(*value) : Json()) {}

  /// A number with `decimals` digits after its point.
  [[nodiscard]] static Json fixed(double number, int decimals);

  /// An object.
  [[nodiscard]] static Json object(const Members& members);

  /// An array of `to_json` of each of `items`.
  template <typename Items, typename ToJson>
  [[nodiscard]] static Json array(const Items& items, ToJson to_json) {
    std::string text = "[";
    for (const auto& item : items) {
      if (text.size() > 1) text += ',';
      text += Json(to_json(item)).text_;
    }
    text += ']';
    return verbatim(std::move(text));
  }

  /// An array of `items`.
  template <typename Items = std::initializer_list<Json>>
  [[nodiscard]] static Json array(const Items& items) {
    return array(items, [](const auto& item) { return Json(item); });
  }

  /// The same value at the start of a line, for `grep` to find it alone.
  [[nodiscard]] Json on_a_new_line() const { return verbatim('\n' + text_); }

  /// Without spaces.
  [[nodiscard]] const std::string& text() const { return text_; }

  /// For a file that people read: a line for each member and element.
  [[nodiscard]] std::string indented() const;

 private:
  static Json verbatim(std::string text);
  static std::string shortest(double number);

  template <typename Number>
  static std::string text_of(Number number) {
    if constexpr (std::is_same_v<Number, bool>) {
      return number ? "true" : "false";
    } else if constexpr (std::is_integral_v<Number>) {
      return std::to_string(number);
    } else {
      return shortest(number);
    }
  }

  std::string text_ = "null";
};

}  // namespace streams::support
