/// @file
/// The few calls of SQLite that an importer needs.
#include "database.hpp"

#include <sqlite3.h>

#include <filesystem>
#include <set>
#include <vector>

#include "support/text.hpp"
#include "trace/refusal.hpp"

namespace streams::importing {

std::optional<std::int64_t> Row::operator[](int column) const {
  if (sqlite3_column_type(statement_, column) != SQLITE_INTEGER) return std::nullopt;
  return sqlite3_column_int64(statement_, column);
}

std::string_view Row::text(int column) const {
  const unsigned char* const text = sqlite3_column_text(statement_, column);
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

Database::Database(const std::string& path, std::size_t longest_text)
    : connection_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  // A relative name that begins with "file:" would be taken for a URI.
  const int status = sqlite3_open_v2(std::filesystem::absolute(path).c_str(), &opened,
                                     SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(opened);
  if (status != SQLITE_OK) refuse();
  sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
  sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, static_cast<int>(longest_text));
}

bool Database::has(std::string_view table) const {
  bool found = false;
  query("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = '" + std::string(table) + "'",
        [&](const Row& /*row*/) { found = true; });
  return found;
}

void Database::for_each(std::string_view table, std::initializer_list<std::string_view> columns,
                        const std::function<void(const Row&)>& visit) const {
  if (!has(table)) return;
  std::set<std::string, std::less<>> present;
  query("PRAGMA table_info(" + std::string(table) + ")",
        [&](const Row& row) { present.emplace(row.text(1)); });
  std::vector<std::string> wanted;
  for (const std::string_view column : columns) {
    wanted.push_back(present.count(column) > 0 ? "[" + std::string(column) + "]" : "NULL");
  }
  query("SELECT " + support::join(wanted, ", ") + " FROM " + std::string(table), visit);
}

std::string Database::string(std::int64_t id) const {
  std::string value;
  query("SELECT value FROM StringIds WHERE id = " + std::to_string(id) + " LIMIT 1",
        [&](const Row& row) { value = row.text(0); });
  return value;
}

void Database::query(const std::string& sql, const std::function<void(const Row&)>& visit) const {
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &prepared, nullptr) != SQLITE_OK)
    refuse();
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
  int status = SQLITE_OK;
  while ((status = sqlite3_step(prepared)) == SQLITE_ROW) visit(Row(prepared));
  if (status != SQLITE_DONE) refuse();
}

void Database::refuse() const {
  const int code = sqlite3_errcode(connection_.get());
  if (code == SQLITE_TOOBIG) trace::refuse_long_value();
  const bool is_damage = code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR;
  throw trace::Refusal((is_damage ? "is damaged or truncated: " : "cannot be read: ") +
                       support::printable(sqlite3_errmsg(connection_.get())));
}

}  // namespace streams::importing
