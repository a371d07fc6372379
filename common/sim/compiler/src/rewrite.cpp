/// @file
/// Finds the device code, then runs each step of the rewrite.

#include "simcc/rewrite.hpp"

#include <algorithm>

#include "messages.hpp"
#include "passes.hpp"
#include "support/text.hpp"
#include "toolkit.hpp"

namespace streams::simcc {
namespace {

bool is_cuda_specifier(const Token& token) {
  return support::starts_with(token.text, "__") &&
         is_one_of(token.text, {"__global__", "__device__", "__host__", "__shared__",
                                "__constant__", "__managed__"});
}

bool holds(const Source& source, Span span, std::string_view word) {
  for (Position at = span.begin; at < span.end; ++at) {
    if (source.is(at, word)) return true;
  }
  return false;
}

// Returns where the declaration's specifiers end.
Position outline_declaration(const Source& source, Position specifier, Outline& outline) {
  const bool is_memory = source.is_any(specifier, {"__shared__", "__constant__", "__managed__"});
  const auto shape = is_memory ? std::nullopt : find_function(source, specifier);
  if (!shape) {
    if (source.is(specifier, "__global__")) source.fail(specifier, "expected a kernel's name");
    if (source.is(specifier, "__host__")) return specifier;
    outline.variables.push_back(specifier);
    return find_semicolon(source, specifier);
  }
  const Span specifiers{specifier, shape->parameters};
  const bool is_kernel = holds(source, specifiers, "__global__");
  if (shape->body && (is_kernel || holds(source, specifiers, "__device__"))) {
    Space space = holds(source, specifiers, "__host__") ? Space::HostAndDevice : Space::Device;
    if (is_kernel) space = Space::Kernel;
    outline.functions.push_back({specifier, *shape, space});
    const Span body = source.inside(*shape->body);
    std::fill_n(outline.spaces.begin() + body.begin, body.end - body.begin, space);
  }
  return shape->parameters;
}

// Hints to NVIDIA's compiler that the host compiler would warn of, or reject.
bool is_optimization_hint(const Source& source, Position at) {
  const std::string_view text = source[at].text;
  if (source[at].kind == TokenKind::Pragma) {
    return support::starts_with(text, "#pragma unroll") ||
           support::starts_with(text, "#pragma nv_");
  }
  // The standard library uses the same word inside attributes.
  return text == "__noinline__" && !source.is_any(at - 1, {"(", ",", "::", "["});
}

// With options of its own, other code than kernels could go by sim/light_hooks.h, or a kernel could
// use wider registers. So then g++ is kept from learning what those hooks change.
void keep_light_hooks_safe(Source& source) {
  constexpr std::string_view own_option = R"("ipa-ra")";
  std::vector<Position> uses;
  bool has_other_options = false;
  for (Position at = 0; at < source.size(); ++at) {
    const std::string_view text = source[at].text;
    if (source[at].kind == TokenKind::Pragma) {
      has_other_options = has_other_options || mentions(text, {"optimize", "target"});
    } else if (source.is(at + 1, "(") &&
               source.is_any(at, {"optimize", "__optimize__", "target", "__target__"})) {
      const bool is_own = source[at].in_system_header && source.is(at + 2, own_option);
      if (is_own) uses.push_back(at + 2);
      const bool is_option =
          source[at + 2].kind == TokenKind::Literal || source[at + 2].kind == TokenKind::Number;
      has_other_options = has_other_options || (is_option && !is_own);
    }
  }
  if (!has_other_options) return;
  for (const Position use : uses) source.replace(use, R"("no-ipa-ra")");
}

}  // namespace

Outline read_outline(Source& source) {
  Outline outline;
  outline.spaces.assign(source.size(), Space::Host);
  Position understood = 0;
  for (Position at = 0; at < source.size(); ++at) {
    if (is_optimization_hint(source, at)) source.erase({at, at + 1});
    if (source.is(at, "__attribute__") && source.is(at + 3, "__launch_bounds__")) {
      source.erase({at, source.after(at + 1)});
    }
    if (!is_cuda_specifier(source[at])) continue;
    source.erase({at, at + 1});
    if (is_borrowed(source[at])) continue;
    if (at >= understood) understood = outline_declaration(source, at, outline);
  }
  return outline;
}

std::string rewrite(std::string_view preprocessed) {
  Source source(preprocessed);
  const Outline outline = read_outline(source);
  // Outer constructs come first, because later insertions nest inside earlier ones.
  rewrite_kernels(source, outline);
  count_work(source, outline);
  rewrite_variables(source, outline);
  rewrite_launches(source, outline);
  rewrite_device_calls(source, outline);
  keep_light_hooks_safe(source);
  return source.edited();
}

}  // namespace streams::simcc
