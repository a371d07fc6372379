/// @file
/// Rewrites `<<<...>>>`. The kernel is then called as any function is, so the host compiler does
/// the overloading, deduction, default arguments and conversions.

#include "passes.hpp"

namespace streams::simcc {
namespace {

// nvcc also takes `<< <` and `>> >`, which some editors make of the brackets.
bool opens_launch(const Source& source, Position at) {
  return source.is(at, "<<") && source.is(at + 1, "<") && !source.is(at - 1, "operator");
}

// The `<` that the `>` at `close` belongs to.
Position opening_angle(const Source& source, Position close) {
  std::size_t depth = 0;
  for (Position at = close; at < source.size() && !source.is_any(at, {";", "(", "[", "{"});
       at = source.partner(at) - 1) {
    if (source.is(at, ">")) ++depth;
    if (source.is(at, "<") && --depth == 0) return at;
  }
  source.fail(close, "expected a kernel before '<<<'");
}

// Walks back over `space::kernel<T>`, `table.kernels[i]`, `choose(n)` or `(*pointer)`.
Position callee_start(const Source& source, Position end) {
  for (Position at = end;;) {
    if (source.is_any(at - 1, {")", "]"})) {
      at = source.partner(at - 1);
      const bool is_postfix =
          source.is(at, "[") || is_name(source, at - 1) || source.is_any(at - 1, {"]", ">"});
      if (is_postfix) continue;
      return at;
    }
    if (source.is(at - 1, ">")) at = opening_angle(source, at - 1);
    if (!is_name(source, at - 1)) source.fail(end, "expected a kernel before '<<<'");
    --at;
    if (source.is(at - 1, "template")) --at;
    if (!source.is_any(at - 1, {"::", ".", "->"})) return at;
    --at;
    if (source.is(at, "::") && !is_name(source, at - 1) && !source.is(at - 1, ">")) return at;
  }
}

// The last `>>>(` of the expression: an earlier one ends nested template arguments.
Position closing_brackets(const Source& source, Position open) {
  std::optional<Position> found;
  for (Position at = open + 2;
       !source.ends_group(at) && !source.is(at, ";") && !opens_launch(source, at);
       at = source.after(at)) {
    if (source.is(at, ">") && source.is(at + 1, ">") && source.is(at + 2, ">") &&
        source.is(at + 3, "(")) {
      found = at;
    }
  }
  if (!found) source.fail(open, "expected '>>>(arguments)' after this '<<<'");
  return *found;
}

void rewrite_launch(Source& source, Position open) {
  const Span callee{callee_start(source, open), open};
  const Position close = closing_brackets(source, open);
  const Token& first = source[callee.begin];

  std::string call = source.spell(callee);
  if (first.line != source[close].line) {
    call = source.line_marker(callee.begin) + call + source.line_marker(close);
  }
  source.erase({callee.begin, open + 2});
  source.replace(open, "(::streams_sim::configure(" + std::string(first.file) + ", " +
                           std::to_string(first.line) + ", ");
  source.erase({close, close + 3});
  source.replace(close, "), " + call);
  source.insert_after(source.partner(close + 3), ")");
}

}  // namespace

void rewrite_launches(Source& source, const Outline& outline) {
  for (Position at = 0; at < source.size(); ++at) {
    if (!opens_launch(source, at)) continue;
    if (is_device_only(outline.spaces[at])) {
      source.fail(at,
                  "the simulator does not support launches from device code "
                  "(dynamic parallelism)");
    }
    rewrite_launch(source, at);
  }
}

}  // namespace streams::simcc
