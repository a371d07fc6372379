/// @file
/// Reads versioned JSON files: rubrics, reports and progress. Private to the library's one unity
/// file.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace streams::grade {

/// Keeps members in the order written.
using Json = nlohmann::ordered_json;

/// Hands the file's content to `parse`, once its version is known to be at most `newest`.
/// @throws support::UsageError with the path in front of whatever went wrong.
template <typename Parse>
auto parse_json_file(const std::filesystem::path& path, int newest, Parse parse) {
  const std::string text = support::read_text(path);
  const auto refusal = [&](std::string_view cause) {
    return support::UsageError(support::printable(path.string() + ": " + std::string(cause)));
  };
  try {
    const Json json = Json::parse(text);
    const int version = json.at("version").get<int>();
    if (version > newest) {
      throw support::Error("it has format version " + std::to_string(version) +
                           ", and this grader reads up to " + std::to_string(newest) +
                           "; use a newer one");
    }
    return parse(json);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw refusal(message.substr(message.find("] ") + 2));
  } catch (const support::Error& error) {
    throw refusal(error.what());
  }
}

}  // namespace streams::grade
