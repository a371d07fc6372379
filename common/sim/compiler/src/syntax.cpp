/// @file
/// Finding the ends of statements and the names in declarations.

#include "syntax.hpp"

#include <algorithm>

namespace streams::simcc {
namespace {

bool is_builtin_type(const Source& source, Position at) {
  return source.is_any(
      at, {"void", "bool", "char", "wchar_t", "char8_t", "char16_t", "char32_t", "short", "int",
           "long", "signed", "unsigned", "float", "double", "auto", "__int128"});
}

bool is_qualifier(const Source& source, Position at) {
  return source.is_any(at, {"const", "volatile", "__restrict__", "__restrict"});
}

bool is_specifier(const Source& source, Position at) {
  return is_qualifier(source, at) ||
         source.is_any(at, {"static", "extern", "inline", "constexpr", "register", "typename",
                            "struct", "class", "union", "enum", "__device__", "__shared__",
                            "__constant__", "__managed__"});
}

bool is_typeof(const Source& source, Position at) {
  return source.is_any(at, {"decltype", "typeof", "__typeof__", "__typeof"});
}

// The position after a name such as `::a::template b<c>::d`, or `at` if none begins there.
Position skip_qualified_name(const Source& source, Position at) {
  if (source.is(at, "::")) ++at;
  while (source[at].kind == TokenKind::Word) {
    if (source.is(at, "operator")) return at + 1;  // a `<` after it opens nothing
    if (source.is(at, "template")) ++at;
    at = is_typeof(source, at) ? source.after(at + 1) : at + 1;
    if (source.is(at, "<")) at = after_angles(source, at).value_or(at);
    if (!source.is(at, "::")) break;
    ++at;
  }
  return at;
}

Position end_of_nested_statement(const Source& source, Position at, std::size_t depth) {
  if (depth > Source::nesting_limit) source.fail(at, "statements are nested too deeply");
  for (;;) {
    at = skip_attributes(source, at);
    if (source[at].kind == TokenKind::Pragma) {
      ++at;
    } else if (source.is_any(at, {"for", "while", "switch"})) {
      return end_of_nested_statement(source, source.after(at + 1), depth + 1);
    } else if (source.is(at, "if")) {
      const Position condition = source.is(at + 1, "constexpr") ? at + 2 : at + 1;
      at = end_of_nested_statement(source, source.after(condition), depth + 1);
      if (!source.is(at, "else")) return at;
      ++at;
    } else if (source.is(at, "do")) {
      return find_semicolon(source, end_of_nested_statement(source, at + 1, depth + 1)) + 1;
    } else if (source.is(at, "try")) {
      at = source.after(at + 1);
      while (source.is(at, "catch")) at = source.after(source.after(at + 1));
      return at;
    } else if (is_name(source, at) && source.is(at + 1, ":")) {
      at += 2;
    } else if (source.is(at, "{")) {
      return source.after(at);
    } else {
      const Position end = find_semicolon(source, at);
      return source.ends_group(end) ? end : end + 1;
    }
  }
}

// Tells `int limit(5)` from a function.
bool begins_value(const Source& source, Position at) {
  return source[at].kind == TokenKind::Number || source[at].kind == TokenKind::Literal ||
         source.is_any(at, {"-", "+", "~", "true", "false", "nullptr", "sizeof"});
}

// Looks past qualifiers, a trailing return type and a constructor's initializers.
std::optional<Position> find_body(const Source& source, Position at) {
  bool in_initializers = false;
  for (; !source.ends_group(at) && !source.is(at, ";"); at = source.after(at)) {
    in_initializers = in_initializers || source.is(at, ":");
    const bool initializes = in_initializers && (is_name(source, at - 1) || source.is(at - 1, ">"));
    if (source.is(at, "{") && !initializes) return at;
  }
  return std::nullopt;
}

}  // namespace

bool is_name(const Source& source, Position at) {
  return source[at].kind == TokenKind::Word &&
         !source.is_any(at, {"if", "else", "for", "while", "do", "switch", "case", "return",
                             "throw", "constexpr", "co_return", "and", "or", "not"});
}

Position skip_attributes(const Source& source, Position at) {
  for (;;) {
    if (source.is_any(at, {"__attribute__", "__attribute", "alignas"})) {
      at = source.after(at + 1);
    } else if (source.is(at, "[") && source.is(at + 1, "[")) {
      at = source.after(at);
    } else {
      return at;
    }
  }
}

std::optional<Position> after_angles(const Source& source, Position open) {
  std::size_t depth = 0;
  for (Position at = open; !source.ends_group(at) && !source.is(at, ";"); at = source.after(at)) {
    if (source.is(at, "<") && ++depth > Source::nesting_limit) break;
    if (source.is(at, ">") && --depth == 0) return at + 1;
  }
  return std::nullopt;
}

std::vector<Span> split_list(const Source& source, Span list) {
  std::vector<Span> items;
  Position begin = list.begin;
  for (Position at = list.begin; at < list.end;) {
    if (source.is(at, ",")) {
      items.push_back({begin, at});
      begin = at + 1;
    }
    const bool may_be_template = source.is(at, "<") && is_name(source, at - 1);
    const auto past_arguments = may_be_template ? after_angles(source, at) : std::nullopt;
    at = past_arguments && *past_arguments <= list.end ? *past_arguments : source.after(at);
  }
  if (begin < list.end) items.push_back({begin, list.end});
  return items;
}

Position declaration_start(const Source& source, Position at) {
  while (at > 0 && !source.is_any(at - 1, {";", "{", "}", "(", "[", ":"}) &&
         source[at - 1].kind != TokenKind::Pragma) {
    at = source.partner(at - 1);
  }
  return at;
}

Position last_declaration(const Source& source, Position at) {
  for (Position earlier = at; earlier-- > 1;) {
    if (source.is(earlier, source[at].text) && source[earlier - 1].kind == TokenKind::Word)
      return earlier;
  }
  return at;
}

Position find_semicolon(const Source& source, Position at) {
  while (!source.ends_group(at) && !source.is(at, ";")) at = source.after(at);
  return at;
}

Position statement_end(const Source& source, Position at) {
  return std::min(end_of_nested_statement(source, at, 0), source.size());
}

Position skip_type(const Source& source, Span declaration) {
  bool has_type = false;
  Position at = declaration.begin;
  while ((at = skip_attributes(source, at)) < declaration.end) {
    if (is_specifier(source, at)) {
      ++at;
    } else if (is_builtin_type(source, at)) {
      has_type = true;
      ++at;
    } else if (source.is(at, "{") && (!has_type || is_specifier(source, at - 2))) {
      has_type = true;  // a struct or a union that is defined on the spot
      at = source.after(at);
    } else if (const Position end = skip_qualified_name(source, at); !has_type && end != at) {
      has_type = true;
      at = end;
    } else {
      break;
    }
  }
  return std::min(at, declaration.end);
}

Declarator read_declarator(const Source& source, Span item) {
  Declarator found;
  Position at = item.begin;
  while ((at = skip_attributes(source, at)) < item.end) {
    const bool opens_nested = source.is(at, "(") && source.is_any(at + 1, {"*", "&"});
    if (!opens_nested && !is_qualifier(source, at) && !source.is_any(at, {"*", "&", "&&", "..."})) {
      break;
    }
    found.is_pack = found.is_pack || source.is(at, "...");
    ++at;
  }
  found.name = std::min(at, item.end);
  found.is_named = at < item.end && source[at].kind == TokenKind::Word;
  at = found.name;
  while (at < item.end && !source.is(at, "=")) at = source.after(at);
  found.end = std::min(at, item.end);
  return found;
}

std::optional<FunctionShape> find_function(const Source& source, Position at) {
  while (source.is_any(at, {"__host__", "__device__", "__global__"})) ++at;
  const bool is_lambda = source.is(at, "(") || source.is_any(at, {"{", "mutable", "->"});
  if (is_lambda) return FunctionShape{{at, at}, at, find_body(source, at)};

  while (!source.ends_group(at = skip_attributes(source, at)) &&
         !source.is_any(at, {";", "=", "{", "[", ","})) {
    const bool is_plain_word = is_builtin_type(source, at) || is_specifier(source, at);
    Position end = is_plain_word ? at : skip_qualified_name(source, at);
    if (end == at) {
      at = source.after(at);
      continue;
    }
    const bool is_operator = source.is(at, "operator") || source.is(end - 1, "operator");
    while (is_operator && !source.ends_group(end) && !source.is_any(end, {"(", ";"})) {
      end = source.after(end);
    }
    if (source.is(end, "(") && begins_value(source, end + 1)) break;
    if (source.is(end, "(") && !source.is_any(end + 1, {"*", "&"})) {
      return FunctionShape{{at, end}, end, find_body(source, end)};
    }
    at = end;
  }
  return std::nullopt;
}

}  // namespace streams::simcc
