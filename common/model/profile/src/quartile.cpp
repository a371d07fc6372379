/// @file
/// Combines several measurements of one machine.
#include <algorithm>
#include <optional>

#include "keys.hpp"

namespace streams::profile {
namespace {

/// A duration, or the time for one byte; nothing for what does not vary from one measurement to the
/// next.
std::optional<double> time_in(const Slot& slot) {
  if (const auto* const duration = std::get_if<Duration*>(&slot)) return (*duration)->count();
  if (const auto* const speed = std::get_if<Bandwidth*>(&slot))
    return (*speed)->time_for(1).count();
  return std::nullopt;
}

}  // namespace

Profile quick_quartile(std::vector<Profile> profiles) {
  Profile result = profiles.at(0);
  std::vector<std::vector<Key>> tables;
  tables.reserve(profiles.size());
  for (Profile& profile : profiles) tables.push_back(keys_of(profile));

  const std::vector<Key> keys = keys_of(result);
  for (std::size_t key = 0; key < keys.size(); ++key) {
    if (!time_in(keys[key].slot)) continue;
    std::sort(tables.begin(), tables.end(), [key](const auto& a, const auto& b) {
      return time_in(a[key].slot) < time_in(b[key].slot);
    });
    read_value(value_text(tables[tables.size() / 4][key].slot), keys[key].slot);
  }
  return result;
}

}  // namespace streams::profile
