/// @file
/// Counts arithmetic in the source, so that a loop which touches no memory still takes simulated
/// time, and takes the same time whichever host compiler built it.

#include <algorithm>
#include <set>

#include "passes.hpp"
#include "support/text.hpp"

namespace streams::simcc {
namespace {

constexpr std::uint32_t slow_operation_cost = 8;

struct Loop {
  Span whole;
  Span header;     ///< Between the parentheses.
  Span condition;  ///< Empty in `for (;;)`.
  Span body;
  bool is_over_range = false;
};

// `do { ... } while (0)` is a macro's wrapper, not a loop.
std::optional<Loop> read_loop(const Source& source, Position at) {
  Loop loop;
  if (source.is(at, "do")) {
    loop.body = {at + 1, statement_end(source, at + 1)};
    const Position open = loop.body.end + 1;
    if (!source.is(loop.body.end, "while") || !source.is(open, "(")) return std::nullopt;
    if (source.is_any(open + 1, {"0", "false"}) && source.is(open + 2, ")")) return std::nullopt;
    loop.header = loop.condition = source.inside(open);
    loop.whole = {at, source.after(open) + 1};
  } else if (source.is_any(at, {"for", "while"}) && source.is(at + 1, "(")) {
    loop.header = loop.condition = source.inside(at + 1);
    loop.body = {loop.header.end + 1, statement_end(source, loop.header.end + 1)};
    loop.whole = {at, loop.body.end};
    if (source.is(at, "for")) {
      const Position first = find_semicolon(source, loop.header.begin);
      loop.is_over_range = first == loop.header.end;
      loop.condition = {first + 1, loop.is_over_range ? first : find_semicolon(source, first + 1)};
    }
  }
  return loop.body.empty() ? std::nullopt : std::optional(loop);
}

// Tells where loops begin, if asked in order. The `while` that ends a `do` begins none.
class LoopFinder {
 public:
  explicit LoopFinder(const Source& source) : source_(source) {}

  std::optional<Loop> at(Position position) {
    if (source_[position].kind != TokenKind::Word || tails_.count(position) != 0) return {};
    if (source_.is(position, "do")) tails_.insert(statement_end(source_, position + 1));
    return read_loop(source_, position);
  }

 private:
  const Source& source_;
  std::set<Position> tails_;
};

bool is_slow_function(std::string_view name) {
  const auto is_listed = [](std::string_view stem) {
    return is_one_of(
        stem, {"sqrt",  "rsqrt", "cbrt", "exp", "exp2", "exp10",  "expm1", "log",   "log2", "log10",
               "log1p", "pow",   "sin",  "cos", "tan",  "sincos", "asin",  "acos",  "atan", "atan2",
               "sinh",  "cosh",  "tanh", "erf", "erfc", "hypot",  "fmod",  "sinpi", "cospi"});
  };
  return is_listed(name) || (name.back() == 'f' && is_listed(name.substr(0, name.size() - 1)));
}

std::uint32_t cost_of(const Source& source, Position at) {
  const Token& token = source[at];
  if (token.kind == TokenKind::Word && source.is(at + 1, "(")) {
    if (is_one_of(token.text, {"fma", "fmaf"})) return 2;
    return is_slow_function(token.text) ? slow_operation_cost : 0;
  }
  if (token.kind != TokenKind::Symbol) return 0;
  if (is_one_of(token.text, {"/", "%", "/=", "%="})) return slow_operation_cost;
  if (token.text == ">" && source.is(at - 1, ">")) return 0;  // the second half of a shift
  const bool is_operator =
      is_one_of(token.text, {"+",  "-",  "*",  "&",  "|",  "^",  "~",   "<",
                             ">",  "<<", "<=", ">=", "==", "!=", "++",  "--",
                             "+=", "-=", "*=", "&=", "|=", "^=", "<<=", ">>="});
  return is_operator ? 1 : 0;
}

bool is_stepped(const Source& source, Position name) {
  const bool is_spelled_out = source.is(name + 1, "=") && source.is(name + 2, source[name].text);
  return is_spelled_out || source.is_any(name - 1, {"++", "--"}) ||
         source.is_any(name + 1, {"++", "--", "+=", "-=", "*=", "/=", "<<=", ">>="});
}

void add_words(std::set<std::string_view>& words, const Source& source, Span span) {
  for (Position at = span.begin; at < span.end; ++at) {
    if (source[at].kind == TokenKind::Word) words.insert(source[at].text);
  }
}

// A loop that steps a variable of its condition, or an index, ends after so many rounds, however
// long they take. Any other may be waiting for a clock or a flag.
bool may_wait(const Source& source, const Loop& loop) {
  if (loop.is_over_range) return false;
  std::set<std::string_view> counters;
  add_words(counters, source, loop.condition);
  for (Position at = loop.whole.begin; at < loop.whole.end; ++at) {
    if (!source.is(at, "[")) continue;
    add_words(counters, source, source.inside(at));
    at = source.partner(at);
  }
  for (Position at = loop.whole.begin; at < loop.whole.end; ++at) {
    if (counters.count(source[at].text) != 0 && is_stepped(source, at)) return false;
  }
  return true;
}

// As in `while (!done) ++spins;`, which calls nothing, and leaves it to others to change `done`.
bool only_watches(const Source& source, const Loop& loop) {
  std::set<std::string_view> tested;
  add_words(tested, source, loop.condition);
  tested.erase("true");
  if (tested.empty() || !may_wait(source, loop)) return false;
  for (Position at = loop.whole.begin; at < loop.whole.end; ++at) {
    const bool is_call = source.is(at + 1, "(") && (is_name(source, at) || source.is(at, ">"));
    const bool is_in_condition = at >= loop.condition.begin && at < loop.condition.end;
    if (is_call || (!is_in_condition && tested.count(source[at].text) != 0)) return false;
  }
  return true;
}

// Nothing may stand between the loops that OpenMP collapses.
bool only_holds_a_loop(const Source& source, Span body) {
  if (source.is(body.begin, "{")) body = source.inside(body.begin);
  return source.is(body.begin, "for") && statement_end(source, body.begin) == body.end;
}

void begin_body_with(Source& source, Span body, const std::string& statement) {
  if (source.is(body.begin, "{")) {
    source.insert_after(body.begin, statement);
  } else {
    source.insert_after(body.begin - 1, " {" + statement);
    source.insert_after(body.end - 1, " }");
  }
}

std::string counting(std::uint32_t operations) {
  return " ::streams_sim::count_operations(" + std::to_string(operations) + "); ";
}

// A branch that leaves the loop or writes memory. A later round's loads cannot go before it.
bool has_deciding_branch(const Source& source, Span body) {
  bool follows_if = false;
  for (Position at = body.begin; at < body.end; ++at) {
    follows_if = follows_if || source.is(at, "if");
    const bool writes = support::starts_with(source[at].text, "atomic") ||
                        (source.is(at, "]") && source.is_any(at + 1, {"=", "+=", "-=", "++"}));
    if (follows_if && (writes || source.is_any(at, {"break", "return"}))) return true;
  }
  return false;
}

enum class Unrolled : std::uint8_t { Not, ALittle, Fully };

// NVIDIA's compiler unrolls a loop whose rounds it can count beforehand. It cannot with a step such
// as `blockDim.x`, which is unsigned and so may wrap around.
Unrolled unrolling_of(const Source& source, const Loop& loop) {
  if (loop.is_over_range ||
      support::starts_with(source[loop.whole.begin - 1].text, "#pragma unroll")) {
    return Unrolled::Fully;
  }
  if (has_deciding_branch(source, loop.body)) return Unrolled::Not;
  const Position step = loop.condition.end + 1;
  const Position counter = source.is_any(step, {"++", "--"}) ? step + 1 : step;
  if (step >= loop.header.end || !source.is(loop.condition.begin, source[counter].text)) {
    return Unrolled::Not;
  }
  if (counter != step || source.is_any(step + 1, {"++", "--"})) return Unrolled::Fully;
  if (!source.is_any(step + 1, {"+=", "-="}) || step + 3 != loop.header.end) return Unrolled::Not;
  if (source[step + 2].kind == TokenKind::Number) return Unrolled::Fully;
  const Position declared = last_declaration(source, step + 2);
  const bool is_signed = source.is(declared - 1, "int") && !source.is(declared - 2, "unsigned");
  return is_signed ? Unrolled::ALittle : Unrolled::Not;
}

std::uint32_t operations_of_round(const Source& source, const Outline& outline, const Loop& loop) {
  constexpr std::uint32_t branch = 2;
  const std::uint32_t body = operations_in(source, outline, loop.body);
  const std::uint32_t header = operations_in(source, outline, loop.header);
  if (outline.spaces[loop.whole.begin] == Space::Host) return std::max(1U, header + body);
  return unrolling_of(source, loop) == Unrolled::Not ? header + body + branch : std::max(1U, body);
}

std::string counting_round(Unrolled unrolled) {
  if (unrolled == Unrolled::Fully) return "";
  return std::string("::streams_sim::count_round(") +
         (unrolled == Unrolled::Not ? "false" : "true") + "); ";
}

void count_loop(Source& source, const Outline& outline, const Loop& loop) {
  const Space space = outline.spaces[loop.whole.begin];
  const std::uint32_t operations = operations_of_round(source, outline, loop);
  const std::string_view before = source[loop.whole.begin - 1].text;
  const bool has_pragma =
      support::starts_with(before, "#pragma") && !support::starts_with(before, "#pragma unroll");
  if (space != Space::Host && !has_pragma && may_wait(source, loop)) {
    const std::string state = "__streams_" + std::to_string(loop.whole.begin);
    source.insert_before(loop.whole.begin, "{ ::streams_sim::OpenLoop " + state + "{}; ");
    source.insert_after(loop.whole.end - 1, " }");
    begin_body_with(source, loop.body,
                    " " + state + ".round(" + std::to_string(operations) + "); ");
  } else if (space == Space::Host && only_watches(source, loop)) {
    begin_body_with(source, loop.body, counting(operations) + "::streams_sim::watch(); ");
  } else if (!only_holds_a_loop(source, loop.body)) {
    const std::string round =
        space == Space::Host ? "" : counting_round(unrolling_of(source, loop));
    begin_body_with(source, loop.body, counting(operations) + round);
  }
}

}  // namespace

std::uint32_t operations_in(const Source& source, const Outline& outline, Span span) {
  std::vector<Position> tokens;
  LoopFinder loops(source);
  for (Position at = span.begin; at < span.end;) {
    const auto loop = loops.at(at);
    if (!loop) tokens.push_back(at);
    at = loop ? loop->whole.end : at + 1;
  }
  if (!span.empty() && outline.spaces[span.begin] != Space::Host) {
    return instructions_in(source, outline, tokens);
  }
  std::uint32_t operations = 0;
  for (const Position at : tokens) operations += cost_of(source, at);
  return operations;
}

void count_work(Source& source, const Outline& outline) {
  for (const DeviceFunction& function : outline.functions) {
    if (function.space == Space::Kernel) continue;  // the executor adds a kernel's own
    const Position body = *function.shape.body;
    if (const std::uint32_t operations = operations_in(source, outline, source.inside(body))) {
      source.insert_after(body, counting(operations));
    }
  }
  LoopFinder loops(source);
  for (Position at = 0; at < source.size(); ++at) {
    if (source[at].in_system_header && outline.spaces[at] == Space::Host) continue;
    if (const auto loop = loops.at(at)) count_loop(source, outline, *loop);
  }
}

}  // namespace streams::simcc
