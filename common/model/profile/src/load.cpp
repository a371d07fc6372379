/// @file
/// Finds a profile's file. This is the only part of the model that uses the file system.
#include "keys.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace streams::profile {
namespace {

constexpr std::uintmax_t largest_file = 1U << 20U;

std::filesystem::path locate(const std::string& name_or_path) {
  std::error_code ignored;
  if (!is_valid_name(name_or_path) || std::filesystem::is_regular_file(name_or_path, ignored)) {
    return name_or_path;
  }
  const auto folder = support::install_root() / "share" / "streamscope" / "profiles";
  auto installed = folder / (name_or_path + ".profile");
  if (std::filesystem::exists(installed, ignored)) return installed;
  throw support::UsageError("no device profile `" + name_or_path +
                            "`: it is not a file, and not in " +
                            support::printable(folder.string()));
}

}  // namespace

Profile load(const std::string& name_or_path) {
  if (name_or_path == reference().name) return reference();
  const std::filesystem::path path = locate(name_or_path);
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(path, error);
  if (std::filesystem::exists(path, error) && bytes > largest_file) {
    throw support::UsageError(support::printable(path.string()) +
                              ": a profile is a text file of at most 1 MiB");
  }
  return parse(support::read_file(path), path.string());
}

}  // namespace streams::profile
