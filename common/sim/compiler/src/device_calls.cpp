/// @file
/// Calls that mean something else in device code, and those that the simulator cannot run there.

#include <algorithm>
#include <array>

#include "passes.hpp"
#include "support/text.hpp"

namespace streams::simcc {
namespace {

struct Translation {
  std::string_view from;
  std::string_view to;
};

constexpr std::array<Translation, 3> redirected_functions{{
    {"printf", "::streams_sim::device_printf"},
    {"clock", "::streams_sim::device_clock"},
    {"__assert_fail", "::streams_sim::device_assert_failed"},
}};

constexpr std::array<Translation, 6> special_registers{{
    {"globaltimer", "::streams_sim::global_timer()"},
    {"globaltimer_lo", "::streams_sim::global_timer()"},
    {"clock", "::clock64()"},
    {"clock64", "::clock64()"},
    {"laneid", "::streams_sim::lane()"},
    {"warpid", "::streams_sim::rank_in_block() / 32"},
}};

constexpr std::array<Translation, 3> plain_instructions{{
    {"trap", "::__trap()"},
    {"griddepcontrol.wait", "::cudaGridDependencySynchronize()"},
    {"griddepcontrol.launch_dependents", "::cudaTriggerProgrammaticLaunchCompletion()"},
}};

// Where a call of the global or standard function at `name` begins, if that is what it is.
std::optional<Position> library_call_start(const Source& source, Position name) {
  if (!source.is(name + 1, "(")) return std::nullopt;
  Position start = name;
  if (source.is(start - 1, "::")) --start;
  if (start != name && source.is(start - 1, "std")) start -= source.is(start - 2, "::") ? 2 : 1;
  if (is_name(source, start - 1) || source.is_any(start - 1, {".", "->"})) return std::nullopt;
  return start;
}

bool is_runtime_call(std::string_view name) {
  constexpr std::array families{"cudaMalloc", "cudaFree",  "cudaMemcpy", "cudaMemset",
                                "cudaStream", "cudaEvent", "cudaLaunch", "cudaDeviceSynchronize"};
  return std::any_of(families.begin(), families.end(),
                     [&](const char* family) { return support::starts_with(name, family); });
}

void refuse_unsupported(const Source& source, Position at) {
  const std::string_view word = source[at].text;
  const bool is_call = library_call_start(source, at).has_value();
  const bool allocates = (is_call && is_one_of(word, {"malloc", "free"})) ||
                         (word == "new" && !source.is(at + 1, "("));
  if (allocates || (is_call && is_runtime_call(word))) {
    source.fail(at, "the simulator does not support '" + std::string(word) + "' in device code");
  }
}

void redirect_call(Source& source, Position at) {
  for (const auto& [from, to] : redirected_functions) {
    if (!source.is(at, from)) continue;
    if (const auto start = library_call_start(source, at)) {
      source.erase({*start, at});
      source.replace(at, std::string(to));
    }
  }
}

// The instructions of an asm statement, without spaces, escapes and `%` signs.
std::string compact_ptx(const Source& source, Position at) {
  std::string ptx;
  for (; source[at].kind == TokenKind::Literal; ++at) {
    const std::string_view literal = source[at].text;
    for (std::size_t i = 1; i + 1 < literal.size(); ++i) {
      if (literal[i] == '\\') {
        ++i;
      } else if (literal[i] != ' ' && literal[i] != '%' && literal[i] != ';') {
        ptx += literal[i];
      }
    }
  }
  return ptx;
}

// What `mov.u64 %0, %register;` reads.
std::optional<std::string_view> value_moved_by(std::string_view ptx) {
  constexpr std::string_view form = "mov.u640,";
  if (!support::starts_with(ptx, "mov.") || ptx.find("0,") != form.size() - 2) return std::nullopt;
  for (const auto& [name, value] : special_registers) {
    if (ptx.substr(form.size()) == name) return value;
  }
  return std::nullopt;
}

void translate_ptx(Source& source, Position keyword, Space space) {
  const Position open = source.is(keyword + 1, "(") ? keyword + 1 : keyword + 2;
  if (!source.is(open, "(")) return;
  const std::string ptx = compact_ptx(source, open + 1);
  Position output = open + 1;
  while (!source.ends_group(output) && !source.is(output, "(")) output = source.after(output);

  const auto value = value_moved_by(ptx);
  const auto* const call = std::find_if(plain_instructions.begin(), plain_instructions.end(),
                                        [&](const Translation& each) { return each.from == ptx; });
  if (value && source.is(output, "(")) {
    source.erase({keyword, output});
    source.erase({source.after(output), source.after(open)});
    source.replace(source.partner(open), " = " + std::string(*value));
  } else if (call != plain_instructions.end()) {
    source.erase({keyword, source.after(open)});
    source.replace(keyword, std::string(call->to));
  } else if (!ptx.empty() && is_device_only(space)) {
    source.fail(keyword,
                "the simulator does not support inline PTX, except reading "
                "%globaltimer, %clock, %clock64, %laneid or %warpid");
  }
}

}  // namespace

void rewrite_device_calls(Source& source, const Outline& outline) {
  for (Position at = 0; at < source.size(); ++at) {
    const Space space = outline.spaces[at];
    if (space == Space::Host || source[at].kind != TokenKind::Word) continue;
    if (is_device_only(space)) refuse_unsupported(source, at);
    if (source.is_any(at, {"asm", "__asm__", "__asm"})) translate_ptx(source, at, space);
    redirect_call(source, at);
  }
}

}  // namespace streams::simcc
