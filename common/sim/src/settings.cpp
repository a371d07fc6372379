/// @file
/// Reads the environment.
#include "settings.hpp"

#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <random>

#include "support/error.hpp"
#include "support/text.hpp"

namespace streams::sim {
namespace {

Settings read_settings() {
  Settings result;
  const std::string device = environment("STREAMSCOPE_DEVICE").value_or("");
  result.profile = device.empty() ? profile::reference() : profile::load(device);
  if (const std::string seed = environment("STREAMSCOPE_SEED").value_or(""); !seed.empty()) {
    const auto number = support::whole_number(seed);
    if (!number) throw support::UsageError("STREAMSCOPE_SEED must be a whole number, not " + seed);
    result.seed = *number;
  }
  if (const std::string path = environment("STREAMSCOPE_TRACE").value_or(""); !path.empty()) {
    result.trace_path = std::filesystem::absolute(path).string();  // The program may change folder.
  }
  result.runs_batches = environment("STREAMSCOPE_BATCHES") != "0";
  return result;
}

}  // namespace

const Settings& settings() {
  // Like the rest of the simulator's state it is never destroyed: static destructors call CUDA.
  static const Settings* const instance = [] {
    try {
      return new Settings(read_settings());
    } catch (const std::exception& error) {
      report(error.what());
      std::_Exit(2);
    }
  }();
  return *instance;
}

std::optional<std::string> environment(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

Time seeded_delay() {
  if (settings().seed == 0) return {};
  static std::mt19937_64 random(settings().seed);
  // Half of the delays are zero, and the rest spread evenly over the powers of two up to 4 ms.
  constexpr std::uint64_t shortest_bits = 10;
  constexpr std::uint64_t scales = 13;
  if (random() % 2 == 0) return {};
  const std::uint64_t limit = std::uint64_t{1} << (shortest_bits + random() % scales);
  return Time(random() % limit);
}

void report(const std::string& message) {
  std::fprintf(stderr, "simulator: %s\n", support::printable(message).c_str());
}

std::string hex(std::uintptr_t address) {
  std::array<char, 2 * sizeof address> digits{};
  char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), address, 16).ptr;
  return "0x" + std::string(digits.data(), end);
}

}  // namespace streams::sim
