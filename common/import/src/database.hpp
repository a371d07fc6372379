/// @file
/// Reads the tables of an SQLite file, whichever of them and of their columns are there.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace streams::importing {

/// One row, valid until the next.
class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

  /// Nothing unless the column holds a whole number.
  [[nodiscard]] std::optional<std::int64_t> operator[](int column) const;
  [[nodiscard]] std::string_view text(int column) const;

 private:
  sqlite3_stmt* statement_;
};

/// Never writes to the file, and runs none of its views.
/// @throws trace::Refusal, at any point, if the file is damaged.
class Database {
 public:
  Database(const std::string& path, std::size_t longest_text);

  [[nodiscard]] bool has(std::string_view table) const;

  /// Visits every row. A missing table has none, and a missing column holds nothing.
  void for_each(std::string_view table, std::initializer_list<std::string_view> columns,
                const std::function<void(const Row&)>& visit) const;

  /// The `value` with this `id` in `StringIds`, which also holds the recorded environment and so
  /// is never read whole.
  [[nodiscard]] std::string string(std::int64_t id) const;

 private:
  void query(const std::string& sql, const std::function<void(const Row&)>& visit) const;
  [[noreturn]] void refuse() const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace streams::importing
