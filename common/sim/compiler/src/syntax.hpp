/// @file
/// As much of C++'s grammar as can be told from tokens alone.
#pragma once

#include <optional>
#include <vector>

#include "source.hpp"

namespace streams::simcc {

/// Whether the token is a word that can name something, rather than start a statement or operand.
[[nodiscard]] bool is_name(const Source& source, Position at);

/// The position after any attributes (`[[...]]`, `alignas(...)`, GNU's) that begin at `at`.
[[nodiscard]] Position skip_attributes(const Source& source, Position at);

/// The position after the `>` that closes the `<` at `open`, if one does within the statement.
[[nodiscard]] std::optional<Position> after_angles(const Source& source, Position open);

/// The items of a list of declarations. Commas in brackets and template arguments do not separate.
[[nodiscard]] std::vector<Span> split_list(const Source& source, Span list);

/// The first token of the declaration that the specifier at `at` belongs to.
[[nodiscard]] Position declaration_start(const Source& source, Position at);

/// Where the name at `at` last stood after a word, as in its declaration; `at` if it never did.
[[nodiscard]] Position last_declaration(const Source& source, Position at);

/// The `;` that ends the declaration or simple statement around `at`, or else its closing bracket.
[[nodiscard]] Position find_semicolon(const Source& source, Position at);

/// The position after the statement that begins at `at`.
[[nodiscard]] Position statement_end(const Source& source, Position at);

/// What one item of a list declares.
struct Declarator {
  Position name = 0;  ///< Where the name is, or the token before which it would stand.
  bool is_named = false;
  bool is_pack = false;
  Position end = 0;  ///< Where a default or an initializer begins, or else the item's end.
};

/// The position after the specifiers and the type with which `declaration` begins.
[[nodiscard]] Position skip_type(const Source& source, Span declaration);

/// Reads what follows the type in a declaration: `*p`, `rows[4] = {}` or `(*callback)(int)`.
[[nodiscard]] Declarator read_declarator(const Source& source, Span item);

/// Where the parts of a function or a lambda are.
struct FunctionShape {
  Span name;                     ///< With its qualifiers and template arguments.
  Position parameters = 0;       ///< The `(`.
  std::optional<Position> body;  ///< The `{`, in a definition.
};

/// The function that the specifier at `at` belongs to, or nothing if it belongs to a variable.
[[nodiscard]] std::optional<FunctionShape> find_function(const Source& source, Position at);

}  // namespace streams::simcc
