/// @file
/// Reading, writing and finding profiles.
#include "profile/profile.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "reference_text.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "values.hpp"

namespace streams::profile {
namespace {

constexpr std::uintmax_t largest_file = 1U << 20U;
constexpr std::size_t longest_name = 64;

struct Key {
  std::string_view name;
  Slot slot;
  bool seen = false;
};

std::vector<Key> keys_of(Profile& p) {
  constexpr std::uint64_t default_shared = 48 * 1024;
  return {
      {"name", &p.name},
      {"source", &p.source},
      {"description", &p.description},
      {"device.count", Count{&p.device.count, 1, 16}},
      {"device.compute_major", Count{&p.device.compute_major, 1, 99}},
      {"device.compute_minor", Count{&p.device.compute_minor, 0, 9}},
      {"device.multiprocessors", Count{&p.device.multiprocessors, 1, 1024}},
      {"device.threads_per_multiprocessor",
       Count{&p.device.threads_per_multiprocessor, 1024, 8192}},
      {"device.blocks_per_multiprocessor", Count{&p.device.blocks_per_multiprocessor, 1, 64}},
      {"device.shared_per_multiprocessor",
       SizeFrom{&p.device.shared_per_multiprocessor, default_shared}},
      {"device.shared_per_block", SizeFrom{&p.device.shared_per_block, default_shared}},
      {"device.memory", SizeFrom{&p.device.memory, 1}},
      {"device.clock_mhz", Count{&p.device.clock_mhz, 1, 100000}},
      {"device.copy_engines", Count{&p.device.copy_engines, 1, 16}},
      {"device.connections", Count{&p.device.connections, 1, 32}},
      {"device.queue_depth", Count{&p.device.queue_depth, 1, 1000000}},
      {"device.concurrent_kernels", Count{&p.device.concurrent_kernels, 1, 1024}},
      {"device.priority_levels", Count{&p.device.priority_levels, 1, 64}},
      {"kernel.overhead", &p.kernel.overhead},
      {"kernel.memory_bandwidth", &p.kernel.memory_bandwidth},
      {"kernel.access_latency", &p.kernel.access_latency},
      {"kernel.operation_time", &p.kernel.operation_time},
      {"kernel.lanes_per_multiprocessor", Count{&p.kernel.lanes_per_multiprocessor, 1, 4096}},
      {"kernel.block_interval", &p.kernel.block_interval},
      {"latency.submit", &p.latency.submit},
      {"latency.same_engine", &p.latency.same_engine},
      {"latency.cross_engine", &p.latency.cross_engine},
      {"latency.graph_edge", &p.latency.graph_edge},
      {"latency.event", &p.latency.event},
      {"latency.host_function", &p.latency.host_function},
      {"latency.wake_spinning", &p.latency.wake_spinning},
      {"latency.wake_blocking", &p.latency.wake_blocking},
      {"link.upload", &p.link.upload},
      {"link.download", &p.link.download},
      {"link.duplex", &p.link.duplex},
      {"link.copy_overhead", &p.link.copy_overhead},
      {"link.pageable_upload", &p.link.pageable_upload},
      {"link.pageable_cached", &p.link.pageable_cached},
      {"link.pageable_download", &p.link.pageable_download},
      {"link.staging", SizeFrom{&p.link.staging, 0}},
      {"link.zero_copy", &p.link.zero_copy},
      {"link.peer", &p.link.peer},
      {"link.peer_staged", &p.link.peer_staged},
      {"managed.page", SizeFrom{&p.managed.page, 4096}},
      {"managed.fault_to_device", &p.managed.fault_to_device},
      {"managed.fault_to_host", &p.managed.fault_to_host},
      {"managed.prefetch", &p.managed.prefetch},
      {"managed.prefetch_to_host", &p.managed.prefetch_to_host},
      {"call.launch", &p.call.launch},
      {"call.copy", &p.call.copy},
      {"call.cold", &p.call.cold},
      {"call.event_record", &p.call.event_record},
      {"call.stream_wait", &p.call.stream_wait},
      {"call.host_function", &p.call.host_function},
      {"call.query", &p.call.query},
      {"call.blocking_wait", &p.call.blocking_wait},
      {"call.create_stream", &p.call.create_stream},
      {"call.destroy_stream", &p.call.destroy_stream},
      {"call.allocate", &p.call.allocate},
      {"call.free", &p.call.free},
      {"call.pool_allocate", &p.call.pool_allocate},
      {"call.graph_launch", &p.call.graph_launch},
      {"call.capture", &p.call.capture},
      {"call.graph_instantiate", &p.call.graph_instantiate},
      {"call.graph_upload", &p.call.graph_upload},
      {"call.graph_destroy", &p.call.graph_destroy},
      {"call.other", &p.call.other},
      {"call.driver_lock", &p.call.driver_lock},
      {"call.context_creation", &p.call.context_creation},
      {"call.module_load", &p.call.module_load},
      {"call.pin", &p.call.pin},
      {"call.register_memory", &p.call.register_memory},
      {"call.unpin", &p.call.unpin},
      {"call.free_pinned", &p.call.free_pinned},
      {"host.cores", Count{&p.host.cores, 1, 1024}},
      {"host.access_time", &p.host.access_time},
      {"host.copy_bandwidth", &p.host.copy_bandwidth},
      {"host.memory_bandwidth", &p.host.memory_bandwidth},
      {"host.poll_time", &p.host.poll_time},
      {"host.clock_read", &p.host.clock_read},
      {"host.thread_start", &p.host.thread_start},
      {"host.thread_wake", &p.host.thread_wake},
      {"host.sleep_overshoot", &p.host.sleep_overshoot},
      {"host.cooling_time", &p.host.cooling_time},
  };
}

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

bool is_valid_name(std::string_view name) {
  constexpr std::string_view allowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
  return !name.empty() && name.size() <= longest_name &&
         name.find_first_not_of(allowed) == std::string_view::npos;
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
