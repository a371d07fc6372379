/// @file
/// Walks each window with simdjson's On Demand parser, which checks only what it is asked for.
#include "json_stream.hpp"

#include "json_window.hpp"
#include "support/text.hpp"

namespace streams::trace {
namespace {

namespace ondemand = simdjson::ondemand;

/// Parsing cannot go on from `place`: the JSON is invalid, or the window ends.
struct Stop {
  const char* place;
};

class ObjectReader {
 public:
  ObjectReader(JsonWindow& window, std::string_view list_key, const Limits& limits,
               JsonVisitor& visitor)
      : window_(window),
        list_key_(list_key),
        limits_(limits),
        visitor_(visitor),
        tree_(limits.event_values),
        is_bare_list_(window.peek() == "[") {}

  /// A new window begins after the last whole element, for which a 0 stands.
  void read() {
    const std::string up_to_the_list = "{\"" + std::string(list_key_) + "\":";
    const std::string up_to_an_element = up_to_the_list + "[0 ";
    const std::string beginning = is_bare_list_ ? up_to_the_list : "";
    for (;;) {
      document_ = &window_.open(is_within_list_ ? up_to_an_element : beginning);
      find_escape(&window_.text().front());
      try {
        return read_members();
      } catch (const Stop& stop) {
        window_.recover(stop.place);
      }
      window_.peek();
    }
  }

 private:
  void read_members() {
    bool skips_element = is_within_list_;
    for (auto member : checked(document_->get_object())) {
      ondemand::field field = checked(member);
      const std::string_view key = key_of(field);
      if (key == list_key_) {
        read_list(field.value(), std::exchange(skips_element, false));
        if (is_bare_list_) break;
      } else {
        visitor_.on_member(key, read_tree(field.value(), 2));
      }
    }
    window_.finish_before(location());
  }

  void read_list(ondemand::value list, bool skips_element) {
    ondemand::array elements = checked(list.get_array());
    visitor_.on_list();
    for (auto element : elements) {
      const ondemand::value value = checked(element);
      if (std::exchange(skips_element, false)) continue;
      visitor_.on_element(read_tree(value, 3));
      window_.finish_before(location());
      is_within_list_ = true;
    }
  }

  [[gnu::noinline]] const JsonTree& read_tree(ondemand::value value, std::size_t depth) {
    tree_.clear();
    add(value, {}, depth);
    // The rest of a number may lie beyond the window.
    const std::string_view root = tree_.root().text();
    if (tree_.root().is_number() && root.data() + root.size() > end()) throw Stop{end()};
    return tree_;
  }

  [[gnu::always_inline]] void add(ondemand::value value, std::string_view key, std::size_t depth) {
    const std::string_view token = value.raw_json_token();
    JsonTree::Node& node = tree_.add();
    node.key_start = key.data();
    node.key_size = static_cast<std::uint32_t>(key.size());
    node.size = 1;
    std::string_view text = token;
    if (token.front() == '"') {
      node.type = JsonType::Text;
      text = between_quotes(token.data() + 1, token.data() + token.size());
      if (is_unusual(text)) {
        text = unescaped(value, text);
      } else {
        checked(value.get_raw_json_string());
      }
    } else if (token.front() == '{' || token.front() == '[') {
      node.type = token.front() == '{' ? JsonType::Object : JsonType::Array;
      return add_contents(value, node.type, depth);
    } else if (value.get_uint64().get(node.bits) == simdjson::SUCCESS) {
      node.type = JsonType::Unsigned;
    } else {
      node.type = read_other(value, node.bits);
    }
    node.text_start = text.data();
    node.text_size = static_cast<std::uint32_t>(text.size());
  }

  /// All of simdjson's steps must be inlined here, or the walk takes twice as long.
  [[gnu::flatten, gnu::noinline]] void add_contents(ondemand::value container, JsonType type,
                                                    std::size_t depth) {
    if (depth > limits_.nesting) refuse_nesting();
    const std::size_t opened = tree_.size() - 1;
    if (type == JsonType::Object) {
      for (auto member : checked(container.get_object())) {
        ondemand::field field = checked(member);
        add(field.value(), key_of(field), depth + 1);
      }
    } else {
      for (auto element : checked(container.get_array())) add(checked(element), {}, depth + 1);
    }
    tree_.close(opened);
  }

  [[gnu::noinline]] JsonType read_other(ondemand::value value, std::uint64_t& bits) const {
    const std::string_view token = value.raw_json_token();
    if (is_bare_word(token) && visitor_.takes_bare_words()) return JsonType::Null;
    if (token.front() == 't' || token.front() == 'f') {
      if (value.get_bool().error() == simdjson::SUCCESS)
        return token.front() == 't' ? JsonType::True : JsonType::False;
    } else if (token.front() == 'n') {
      if (bool is_null = false; value.is_null().get(is_null) == simdjson::SUCCESS && is_null)
        return JsonType::Null;
    } else if (token.front() == '-' || (token.front() >= '0' && token.front() <= '9')) {
      if (std::int64_t negative = 0;
          token.front() == '-' && value.get_int64().get(negative) == simdjson::SUCCESS) {
        bits = static_cast<std::uint64_t>(negative);
        return JsonType::Negative;
      }
      if (double real = 0; value.get_double().get(real) == simdjson::SUCCESS) {
        std::memcpy(&bits, &real, sizeof(real));
        return JsonType::Real;
      }
    } else {
      throw Stop{&token.front()};
    }
    const char* const last = &token[token.find_last_not_of(" \t\r\n")];
    throw Stop{last + 1 == end() ? end() : token.data()};
  }

  /// As `printf` and Python write a number that is not one.
  static bool is_bare_word(std::string_view token) {
    if (token.front() == '-') token.remove_prefix(1);
    if (token.empty() || token.front() <= '9') return false;
    token = support::trim(token);
    return token == "inf" || token == "nan" || token == "Infinity" || token == "NaN" ||
           token == "N/A";
  }

  [[gnu::always_inline]] std::string_view key_of(ondemand::field& field) {
    const std::string_view key =
        between_quotes(field.key().raw(), field.value().raw_json_token().data() - 1);
    return is_unusual(key) ? unescaped_key(field, key) : key;
  }

  /// A string as written, from its first byte and a place between it and the next value.
  static std::string_view between_quotes(const char* first, const char* after) {
    const char* quote = after - 1;
    while (*quote != '"') --quote;
    return {first, static_cast<std::size_t>(quote - first)};
  }

  /// Any other string can be used where it lies.
  [[nodiscard]] bool is_unusual(std::string_view written) const {
    return written.data() + written.size() > next_escape_ || written.size() > limits_.text_bytes;
  }

  [[gnu::noinline]] std::string_view unescaped(ondemand::value value, std::string_view written) {
    return checked_text(value.get_string(), written);
  }

  [[gnu::noinline]] std::string_view unescaped_key(ondemand::field field,
                                                   std::string_view written) {
    return checked_text(field.unescaped_key(), written);
  }

  std::string_view checked_text(simdjson::simdjson_result<std::string_view> text,
                                std::string_view written) {
    const char* const after = written.data() + written.size();
    if (after > end()) throw Stop{end()};
    if (text.error() != simdjson::SUCCESS) throw Stop{written.data() - 1};
    if (text.value_unsafe().size() > limits_.text_bytes) refuse_long_value();
    if (after > next_escape_) find_escape(after);
    return text.value_unsafe();
  }

  void find_escape(const char* from) {
    const void* const found = std::memchr(from, '\\', static_cast<std::size_t>(end() - from));
    next_escape_ = found != nullptr ? static_cast<const char*>(found) : end();
  }

  template <typename Value>
  [[gnu::always_inline]] Value checked(simdjson::simdjson_result<Value> result) const {
    if (result.error() != simdjson::SUCCESS) stop();
    return std::move(result).value_unsafe();
  }

  [[noreturn, gnu::noinline]] void stop() const { throw Stop{location()}; }

  [[noreturn, gnu::noinline]] void refuse_nesting() const {
    throw Refusal("is nested deeper than the limit of " + std::to_string(limits_.nesting));
  }

  /// Of the next token, or of the one that was wrong.
  [[nodiscard]] const char* location() const { return document_->current_location().value(); }
  [[nodiscard]] const char* end() const { return window_.text().data() + window_.text().size(); }

  JsonWindow& window_;
  std::string_view list_key_;
  Limits limits_;
  JsonVisitor& visitor_;
  JsonTree tree_;
  bool is_bare_list_;
  ondemand::document* document_ = nullptr;
  const char* next_escape_ = nullptr;  ///< Or the window's end.
  bool is_within_list_ = false;
};

}  // namespace

void read_json_object(Input& input, std::string_view list_key, const Limits& limits,
                      JsonVisitor& visitor) {
  JsonWindow window(input, limits);
  if (window.peek().empty()) throw EndedEarly("is empty");
  if (window.peek() != "{" && window.peek() != "[") throw InvalidJson(window.position());
  ObjectReader(window, list_key, limits, visitor).read();
  if (!window.peek().empty()) throw InvalidJson(window.position());
}

}  // namespace streams::trace
