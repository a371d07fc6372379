/// @file
/// Reading and writing profiles.
#include "profile/profile.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "keys.hpp"
#include "reference_text.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace streams::profile {
namespace {

constexpr std::size_t longest_name = 64;

Key* find_key(std::vector<Key>& keys, std::string_view name) {
  const auto found =
      std::find_if(keys.begin(), keys.end(), [&](const Key& key) { return key.name == name; });
  return found == keys.end() ? nullptr : &*found;
}

struct Setting {
  std::string_view key;
  std::string_view value;
};

/// What a line sets; nothing if it is blank or a comment.
std::optional<Setting> setting_of(std::string_view line) {
  const std::string_view content = support::trim(line.substr(0, line.find('#')));
  if (content.empty()) return std::nullopt;
  const std::size_t equals = content.find('=');
  if (equals == std::string_view::npos) throw support::UsageError("expected `key = value`");
  return Setting{support::trim(content.substr(0, equals)),
                 support::trim(content.substr(equals + 1))};
}

void check_version(const Setting& first) {
  int version = 0;
  if (first.key != "version") throw support::UsageError("a profile must begin with `version = 1`");
  read_value(first.value, Count{&version, 1, 1000000});
  if (version > format_version) {
    throw support::UsageError("profile format version " + std::to_string(version) +
                              " is newer than this program reads (" +
                              std::to_string(format_version) + ")");
  }
}

void store(const Setting& setting, std::vector<Key>& keys) {
  const std::string shown = support::printable(setting.key.substr(0, longest_name));
  Key* const key = find_key(keys, setting.key);
  if (key == nullptr) throw support::UsageError("unknown key `" + shown + "`");
  if (std::exchange(key->seen, true)) throw support::UsageError(shown + " is set twice");
  try {
    read_value(setting.value, key->slot);
  } catch (const support::UsageError& error) {
    throw support::UsageError(shown + " " + error.what());
  }
}

/// What is wrong with the profile as a whole; null if nothing is.
const char* inconsistency(const Profile& profile) {
  if (!is_valid_name(profile.name))
    return "it needs a name of 1 to 64 letters, digits, '-', '_' and '.'";
  if (profile.device.shared_per_block.bytes > profile.device.shared_per_multiprocessor.bytes) {
    return "device.shared_per_block is larger than device.shared_per_multiprocessor";
  }
  // A loop that waits by polling would never reach the time that it waits for.
  if (std::min({profile.host.clock_read, profile.host.poll_time, profile.call.query}) <
      Duration(1)) {
    return "host.clock_read, host.poll_time and call.query must be at least 1 ns";
  }
  return nullptr;
}

/// Nothing crosses the link faster than a pinned copy. So a profile may slow only the link, and a
/// measured one may have figures that noise has put in the wrong order.
void hold_to_the_link(Profile& profile) {
  const auto cap = [](Bandwidth& speed, Bandwidth most) {
    speed.bytes_per_second = std::min(speed.bytes_per_second, most.bytes_per_second);
  };
  Transfers& link = profile.link;
  Managed& managed = profile.managed;
  const Bandwidth faster{std::max(link.upload.bytes_per_second, link.download.bytes_per_second)};
  for (Bandwidth* up : {&link.pageable_upload, &managed.fault_to_device}) cap(*up, link.upload);
  for (Bandwidth* down :
       {&link.pageable_download, &managed.fault_to_host, &managed.prefetch_to_host}) {
    cap(*down, link.download);
  }
  for (Bandwidth* either : {&link.duplex, &link.zero_copy, &link.zero_copy_duplex,
                            &link.peer_staged, &managed.prefetch}) {
    cap(*either, faster);
  }
}

Profile parse_over(Profile profile, std::string_view text, std::string_view origin) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (support::starts_with(text, byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  const std::string where = support::printable(origin);
  std::vector<Key> keys = keys_of(profile);
  bool has_version = false;
  int number = 0;
  for (const std::string& line : support::lines_of(text)) {
    ++number;
    try {
      const std::optional<Setting> setting = setting_of(line);
      if (!setting) continue;
      if (std::exchange(has_version, true)) {
        store(*setting, keys);
      } else {
        check_version(*setting);
      }
    } catch (const support::UsageError& error) {
      throw support::UsageError(where + ":" + std::to_string(number) + ": " + error.what());
    }
  }
  if (!has_version) throw support::UsageError(where + ": the profile is empty");
  if (const char* fault = inconsistency(profile)) throw support::UsageError(where + ": " + fault);
  hold_to_the_link(profile);
  return profile;
}

/// A line of the assumed profile with another value, and its comment where it was.
std::string with_value(const std::string& line, const Key& key) {
  std::string result = std::string(key.name) + " = " + value_text(key.slot);
  const std::size_t comment = line.find('#');
  if (comment == std::string::npos) return result;
  result.resize(std::max(comment, result.size() + 1), ' ');
  return result + line.substr(comment);
}

}  // namespace

bool is_valid_name(std::string_view name) {
  constexpr std::string_view allowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
  return !name.empty() && name.size() <= longest_name &&
         name.find_first_not_of(allowed) == std::string_view::npos;
}

const Profile& reference() {
  // Never destroyed: the simulator reads it while the program's static objects are.
  static const Profile* const profile =
      new Profile(parse_over(parse_over({}, assumed_text, "assumed"), reference_text, "reference"));
  return *profile;
}

Profile parse(std::string_view text, std::string_view origin) {
  Profile defaults = reference();
  defaults.name.clear();
  defaults.description.clear();
  defaults.source = Source::Assumed;
  return parse_over(std::move(defaults), text, origin);
}

std::string to_text(const Profile& profile) {
  Profile copy = profile;
  std::vector<Key> keys = keys_of(copy);
  std::string text;
  for (const std::string& line : support::lines_of(assumed_text)) {
    const std::optional<Setting> setting = setting_of(line);
    const Key* const key = setting ? find_key(keys, setting->key) : nullptr;
    text += (key != nullptr ? with_value(line, *key) : line) + "\n";
  }
  return text;
}

std::string to_stored(const Profile& profile) {
  Profile copy = profile;
  std::string text = "version=" + std::to_string(format_version) + "\n";
  for (const Key& key : keys_of(copy)) {
    text += std::string(key.name) + "=" + value_text(key.slot) + "\n";
  }
  return text;
}

Profile from_stored(std::string_view text) {
  return text.empty() ? reference() : parse(text, "the trace's device profile");
}

}  // namespace streams::profile
