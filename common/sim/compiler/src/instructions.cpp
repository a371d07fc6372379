/// @file
/// Guesses from tokens how many instructions NVIDIA's compiler makes of device code.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <map>
#include <set>
#include <utility>

#include "passes.hpp"
#include "support/text.hpp"

namespace streams::simcc {
namespace {

struct MathFunction {
  std::string_view stem;
  std::uint32_t instructions;  ///< For floats.
};

constexpr std::array<MathFunction, 42> math_functions{{
    {"min", 1},   {"max", 1},   {"fmin", 1},    {"fmax", 1},     {"fma", 1},    {"abs", 1},
    {"floor", 4}, {"ceil", 4},  {"round", 6},   {"rint", 4},     {"rsqrt", 4},  {"exp2", 4},
    {"sqrt", 10}, {"exp", 8},   {"exp10", 8},   {"expm1", 20},   {"cbrt", 16},  {"hypot", 24},
    {"log", 24},  {"log2", 24}, {"log10", 24},  {"log1p", 28},   {"pow", 64},   {"fmod", 32},
    {"sin", 26},  {"cos", 26},  {"sincos", 36}, {"sinpi", 20},   {"cospi", 20}, {"tan", 30},
    {"asin", 24}, {"acos", 24}, {"atan", 22},   {"atan2", 44},   {"sinh", 22},  {"cosh", 14},
    {"tanh", 16}, {"erf", 26},  {"erfc", 44},   {"normcdf", 56}, {"__popc", 4}, {"fast_math", 4},
}};

std::uint32_t instructions_of_call(std::string_view name, bool has_doubles) {
  constexpr std::uint32_t double_factor = 5;
  if (support::starts_with(name, "__fast_")) name = "fast_math";
  for (const auto& [stem, instructions] : math_functions) {
    if (name == stem) return instructions * (has_doubles && instructions > 6 ? double_factor : 1);
    if (name.back() == 'f' && name.substr(0, name.size() - 1) == stem) return instructions;
  }
  return 0;
}

bool ends_operand(const Source& source, Position at) {
  if (source[at].kind == TokenKind::Number || source.is_any(at, {")", "]"})) return true;
  return is_name(source, at) &&
         !source.is_any(at, {"float", "double", "int", "char", "unsigned", "const", "auto"});
}

/// The token at `at`, or the number that it names if it is a constant.
const Token& value_of(const Source& source, Position at) {
  if (source[at].kind != TokenKind::Word) return source[at];
  const Position name = last_declaration(source, at);
  const bool is_constant = source.is_any(name - 2, {"const", "constexpr"}) &&
                           source.is(name + 1, "=") && source[name + 2].kind == TokenKind::Number &&
                           source.is(name + 3, ";");
  return source[is_constant ? name + 2 : at];
}

/// The device function around some tokens. Tokens have no types, so it is taken to compute in the
/// types that it names most often.
class Function {
 public:
  Function(const Source& source, const Outline& outline, Position inside) {
    for (const DeviceFunction& function : outline.functions) {
      const Position end = source.partner(*function.shape.body);
      if (inside < function.shape.parameters || inside > end) continue;
      for (Position at = function.shape.parameters; at < end; ++at) {
        ++mentions_[source[at].text];
        if (source.is_any(at + 1, {"=", "+=", "++", "*=", "<<="}) || source.is(at - 1, "++")) {
          computed_.insert(source[at].text);
        }
      }
    }
  }

  [[nodiscard]] bool has_doubles() const { return mentions("double") > mentions("float"); }
  [[nodiscard]] bool has_wide_integers() const {
    const int wide = mentions("long") + (2 * (mentions("uint64_t") + mentions("int64_t")));
    return wide > 0 && wide >= mentions("int") + mentions("float");
  }
  [[nodiscard]] bool computes(std::string_view name) const { return computed_.count(name) > 0; }

 private:
  [[nodiscard]] int mentions(std::string_view word) const {
    const auto found = mentions_.find(word);
    return found == mentions_.end() ? 0 : found->second;
  }

  std::map<std::string_view, int> mentions_;
  std::set<std::string_view> computed_;
};

/// Adds up a stretch of device code, token by token.
class Instructions {
 public:
  Instructions(const Source& source, Function function)
      : source_(source), function_(std::move(function)) {}

  void add(Position at) {
    const Token& token = source_[at];
    if (token.kind == TokenKind::Word && source_.is(at + 1, "(")) {
      others_ += instructions_of_call(token.text, function_.has_doubles());
    } else if (source_.is_any(at, {"/", "%", "/=", "%="})) {
      add_division(token.text.front() == '%', value_of(source_, at + 1));
    } else if (at >= subscript_end_) {
      add_operator(at);
    }
  }

  /// Only half of a multiprocessor's lanes can do logic, and at best half can work on doubles.
  std::uint32_t total() {
    while (!terms_.empty()) end_terms();
    const std::uint32_t logic = logic_ * (function_.has_wide_integers() ? 2 : 1);
    const bool is_wide = function_.has_doubles() || function_.has_wide_integers();
    return std::max(others_ + logic + (arithmetic_ * (is_wide ? 2 : 1)), 2 * logic);
  }

 private:
  /// The operators within one pair of parentheses, or of one statement.
  struct Terms {
    std::uint32_t products = 0;
    std::uint32_t sums = 0;
  };

  void add_operator(Position at) {
    if (source_.is_any(at, {")", ";", ","})) end_terms();
    if (terms_.empty() || source_.is_any(at, {"(", ","})) terms_.emplace_back();
    // An index is mostly stepped along with its loop, or becomes an offset in the load.
    if (source_.is(at, "[")) subscript_end_ = source_.partner(at);
    if (source_.is_any(at, {"++", "--"})) ++arithmetic_;
    if (!ends_operand(source_, at - 1)) return;
    if (source_.is_any(at, {"*", "*="})) ++terms_.back().products;
    if (source_.is_any(at, {"+", "-", "+=", "-="})) ++terms_.back().sums;
    if (source_.is_any(at, {"&", "|", "^", "<", ">", "<<",
                            "<=", ">=", "==", "!=", "&=", "|=", "^=", "<<=", ">>=", "?"})) {
      ++logic_;
    }
  }

  // One instruction multiplies and adds.
  void end_terms() {
    if (terms_.empty()) return;
    arithmetic_ += std::max(terms_.back().products, terms_.back().sums);
    terms_.pop_back();
  }

  // Most of the work is to find the divisor's reciprocal, so it matters how often that changes.
  void add_division(bool is_remainder, const Token& divisor) {
    std::uint32_t count = is_remainder ? 32 : 12;
    if (divisor.kind == TokenKind::Number) {
      int exponent = 0;
      if (std::frexp(std::strtod(std::string(divisor.text).c_str(), nullptr), &exponent) == 0.5) {
        ++logic_;  // a power of two
        return;
      }
      count = divisor.text.find('.') == std::string_view::npos ? 4 : 8;
    } else if (divisor.kind == TokenKind::Word && !function_.computes(divisor.text)) {
      count = 8;
    }
    others_ += count * (function_.has_doubles() || function_.has_wide_integers() ? 2 : 1);
  }

  const Source& source_;
  Function function_;
  Position subscript_end_ = 0;
  std::vector<Terms> terms_;
  std::uint32_t arithmetic_ = 0;
  std::uint32_t logic_ = 0;
  std::uint32_t others_ = 0;
};

}  // namespace

std::uint32_t instructions_in(const Source& source, const Outline& outline,
                              const std::vector<Position>& tokens) {
  if (tokens.empty()) return 0;
  Instructions instructions(source, Function(source, outline, tokens.front()));
  for (const Position at : tokens) instructions.add(at);
  return instructions.total();
}

}  // namespace streams::simcc
