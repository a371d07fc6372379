/// @file
/// Numbers with units. Neither direction depends on the locale.
#include "values.hpp"

#include <array>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdlib>

#include "support/error.hpp"
#include "support/text.hpp"

namespace streams::profile {
namespace {

/// In the order of Source.
constexpr std::array<std::string_view, 3> sources{"assumed", "measured", "estimated"};

struct Unit {
  std::string_view name;
  double factor;
};

/// A kind of number: its units from small to large, and the range that keeps the model's sums
/// within its 64-bit clock.
struct Quantity {
  std::array<Unit, 4> units;
  double least;
  double most;
};

constexpr double kib = 1024;
constexpr Quantity durations{{{{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}}}, 0, 1e10};
constexpr Quantity speeds{{{{"B/s", 1}, {"kB/s", 1e3}, {"MB/s", 1e6}, {"GB/s", 1e9}}}, 1e3, 1e15};
constexpr Quantity sizes{{{{"B", 1}, {"KiB", kib}, {"MiB", kib * kib}, {"GiB", kib * kib * kib}}},
                         0,
                         512 * kib * kib * kib};

std::string number_text(double value, int digits) {
  std::array<char, 32> buffer{};
  const auto result = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value,
                                    std::chars_format::general, digits);
  return {buffer.data(), result.ptr};
}

std::string rounded_text(double value, const Quantity& quantity) {
  Unit best = quantity.units.front();
  for (const Unit& unit : quantity.units) {
    if (value >= unit.factor) best = unit;
  }
  return number_text(value / best.factor, 6) + " " + std::string(best.name);
}

std::string exact_text(Size size) {
  Unit best = sizes.units.front();
  for (const Unit& unit : sizes.units) {
    if (size.bytes > 0 && size.bytes % static_cast<std::uint64_t>(unit.factor) == 0) best = unit;
  }
  return std::to_string(size.bytes / static_cast<std::uint64_t>(best.factor)) + " " +
         std::string(best.name);
}

double read_quantity(std::string_view text, const Quantity& quantity) {
  // Emscripten's std::from_chars reads no fractions, and a simulated program may set any locale.
  static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  const std::string digits(text);
  char* end = nullptr;
  const double number = strtod_l(digits.c_str(), &end, plain);
  const std::string_view unit_name = support::trim(text.substr(end - digits.c_str()));
  std::string names;
  for (const Unit& unit : quantity.units) {
    names += (names.empty() ? "" : ", ") + std::string(unit.name);
    if (end == digits.c_str() || unit.name != unit_name) continue;
    const double value = number * unit.factor;
    if (value >= quantity.least && value <= quantity.most) return value;
    throw support::UsageError("must be from " + rounded_text(quantity.least, quantity) + " to " +
                              rounded_text(quantity.most, quantity));
  }
  throw support::UsageError("needs a number and a unit (" + names + ")");
}

struct ValueReader {
  std::string_view text;

  void operator()(Count count) const {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), *count.value);
    const char* const last = text.data() + text.size();
    if (error != std::errc() || end != last || *count.value < count.least ||
        *count.value > count.most) {
      throw support::UsageError("needs a whole number from " + std::to_string(count.least) +
                                " to " + std::to_string(count.most));
    }
  }
  void operator()(SizeFrom size) const {
    const Quantity allowed{sizes.units, static_cast<double>(size.least), sizes.most};
    size.value->bytes = static_cast<std::uint64_t>(std::llround(read_quantity(text, allowed)));
  }
  void operator()(Duration* duration) const {
    *duration = Duration(read_quantity(text, durations));
  }
  void operator()(Bandwidth* speed) const { speed->bytes_per_second = read_quantity(text, speeds); }
  void operator()(Source* source) const {
    const auto place =
        static_cast<std::size_t>(std::find(sources.begin(), sources.end(), text) - sources.begin());
    if (place == sources.size())
      throw support::UsageError("must be assumed, estimated or measured");
    *source = static_cast<Source>(place);
  }
  void operator()(std::string* words) const { *words = support::printable(text); }
};

struct ValueWriter {
  std::string operator()(Count count) const { return std::to_string(*count.value); }
  std::string operator()(SizeFrom size) const { return exact_text(*size.value); }
  std::string operator()(Duration* duration) const {
    return rounded_text(duration->count(), durations);
  }
  std::string operator()(Bandwidth* speed) const {
    return rounded_text(speed->bytes_per_second, speeds);
  }
  std::string operator()(Source* source) const {
    return std::string(sources.at(static_cast<std::size_t>(*source)));
  }
  std::string operator()(std::string* words) const {
    return support::replace_all(support::printable(*words), "#", "no. ");  // '#' starts a comment
  }
};

}  // namespace

void read_value(std::string_view text, const Slot& slot) { std::visit(ValueReader{text}, slot); }

std::string value_text(const Slot& slot) { return std::visit(ValueWriter{}, slot); }

}  // namespace streams::profile
