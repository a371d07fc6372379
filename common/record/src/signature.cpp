/// @file
/// Demangles a kernel's name and splits its parameter list.
#include "record/signature.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "support/text.hpp"

namespace streams::record {
namespace {

std::optional<std::string> demangle(std::string_view symbol) {
  // Without the prefix, a kernel called `f` would come out as "float".
  if (!support::starts_with(symbol, "_Z")) return std::nullopt;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(std::string(symbol).c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? std::optional<std::string>(text.get()) : std::nullopt;
}

/// The types in the last pair of parentheses, found from the end, where nothing is ambiguous.
std::optional<std::vector<std::string_view>> parameter_types(std::string_view name) {
  if (!support::ends_with(name, ")")) return std::nullopt;
  std::vector<std::string_view> types;
  std::size_t type_end = name.size() - 1;
  int depth = 0;
  for (std::size_t at = type_end; at-- > 0;) {
    const char c = name[at];
    if (depth == 0 && (c == ',' || c == '(')) {
      const std::string_view type = support::trim(name.substr(at + 1, type_end - at - 1));
      if (!type.empty()) types.insert(types.begin(), type);
      if (c == '(') return types;
      type_end = at;
    } else if (std::string_view(")>]}").find(c) != std::string_view::npos) {
      ++depth;
    } else if (std::string_view("(<[{").find(c) != std::string_view::npos) {
      --depth;
    }
  }
  return std::nullopt;
}

ParameterUse use_of(std::string_view type) {
  for (const std::string_view qualifier : {" restrict", " const"}) {
    if (support::ends_with(type, qualifier)) type.remove_suffix(qualifier.size());
  }
  // What a constant table of pointers leads to may still be written.
  if (support::ends_with(type, "* const*")) return ParameterUse::Object;
  if (support::ends_with(type, " const*") || support::ends_with(type, " const volatile*") ||
      support::ends_with(type, " const&") || type.find(" const (*) [") != std::string_view::npos) {
    return ParameterUse::ConstPointer;
  }
  if (support::ends_with(type, "*") || support::ends_with(type, "&") ||
      support::ends_with(type, "]")) {
    return ParameterUse::Pointer;
  }
  // Not `unsigned long long`: that is `CUdeviceptr`.
  constexpr std::array<std::string_view, 7> numbers{
      "int", "unsigned int", "long", "unsigned long", "long long", "float", "double"};
  const bool is_number = std::find(numbers.begin(), numbers.end(), type) != numbers.end();
  return is_number ? ParameterUse::Number : ParameterUse::Object;
}

}  // namespace

Signature parse_signature(std::string_view symbol) {
  const std::optional<std::string> name = demangle(symbol);
  if (!name) return {std::string(symbol), std::nullopt};
  const auto types = parameter_types(*name);
  if (!types) return {*name, std::nullopt};
  std::vector<ParameterUse> uses(types->size());
  std::transform(types->begin(), types->end(), uses.begin(), use_of);
  return {*name, uses};
}

}  // namespace streams::record
