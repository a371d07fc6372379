#include "support/json.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "support/quantities.hpp"

namespace streams::support {

Json Json::verbatim(std::string text) {
  Json json;
  json.text_ = std::move(text);
  return json;
}

std::string Json::shortest(double number) {
  if (!std::isfinite(number)) return "null";
  std::array<char, 32> digits{};
  std::string text(digits.data(),
                   std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
  // A reader with types of its own then sees the same type whatever the value.
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

Json Json::fixed(double number, int decimals) {
  return std::isfinite(number) ? verbatim(decimal_text(number, decimals)) : Json();
}

Json Json::object(const Members& members) {
  std::string text = "{";
  for (const auto& [key, value] : members) {
    if (text.size() > 1) text += ',';
    text.append(quote_json(key)).append(":").append(value.text_);
  }
  text += '}';
  return verbatim(std::move(text));
}

std::string Json::indented() const {
  std::string result;
  std::size_t depth = 0;
  const auto start_line = [&] { result.append("\n").append(2 * depth, ' '); };
  const auto opens = [](char letter) { return letter == '{' || letter == '['; };
  bool in_string = false;
  bool escaped = false;
  char previous = 0;
  for (const char letter : text_) {
    if (in_string) {
      result += letter;
      in_string = escaped || letter != '"';
      escaped = !escaped && letter == '\\';
    } else if (letter != '\n') {
      const bool closes = letter == '}' || letter == ']';
      if (closes) --depth;
      if (previous == ',' || opens(previous) != closes) start_line();  // Not inside an empty [].
      result += letter;
      if (letter == ':') result += ' ';
      if (opens(letter)) ++depth;
      in_string = letter == '"';
      previous = letter;
    }
  }
  return result + '\n';
}

}  // namespace streams::support
