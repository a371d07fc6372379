/// @file
/// Recognizes messages by their English words.

#include "messages.hpp"

#include <algorithm>
#include <vector>

#include "support/text.hpp"

namespace streams::simcc {

bool mentions(std::string_view line, std::initializer_list<std::string_view> phrases) {
  return std::any_of(phrases.begin(), phrases.end(), [&](std::string_view phrase) {
    return line.find(phrase) != std::string_view::npos;
  });
}

std::string in_users_terms(const std::string& messages) {
  constexpr std::string_view heading = "In static member function ";
  constexpr std::string_view type = "static void ";
  constexpr std::string_view wrapper = "::__streams_kernel::__streams_thread(";
  std::string result;
  bool is_replaced = false;  // The lines that explain an error whose words are ours.
  for (std::string line : support::lines_of(messages)) {
    if (support::starts_with(support::trim(line), "|")) continue;
    is_replaced = is_replaced && !mentions(line, {"error: ", "warning: ", ": In "});
    if (is_replaced) continue;
    if (mentions(line, {"use of deleted function"}) &&
        mentions(line, {"streams_sim::configure("})) {
      line.resize(line.find("use of deleted function"));
      line +=
          "the third value in <<<...>>> is the bytes of shared memory, and the stream is the "
          "fourth: write <<<grid, block, 0, stream>>>";
      is_replaced = true;
    }
    const std::size_t start = line.find(heading);
    const std::size_t name = line.find(type, start);
    const std::size_t end = line.find(wrapper, name);
    if (end != std::string::npos) {
      const std::string kernel = line.substr(name + type.size(), end - name - type.size());
      line.resize(start);
      line.append("In kernel ").append(kernel).append(":");
    }
    result.append(line).append("\n");
  }
  return result;
}

// In the words of GNU ld, of gold, and of lld and mold.
bool misses_main(std::string_view messages) {
  const std::vector<std::string> signs{"undefined reference to `main'",
                                       "undefined reference to 'main'", "undefined symbol: main\n"};
  return std::any_of(signs.begin(), signs.end(), [&](const std::string& sign) {
    return messages.find(sign) != std::string_view::npos;
  });
}

}  // namespace streams::simcc
