/// @file
/// A course system's own list of the class, and the file that takes the scores back to it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "grade/editions.hpp"
#include "grade/inbox.hpp"

namespace streams::grade {

/// Canvas's gradebook export, or Moodle's offline grading worksheet.
class Roster {
 public:
  /// One row of it.
  struct Student {
    std::string name;
    std::string id;
    std::optional<bool> late;
    std::vector<std::string> aliases;  ///< Logins and addresses, for files that are named by hand.
    std::string group;
    std::vector<std::string> cells;

    /// The Recipient::key.
    [[nodiscard]] const std::string& edition_key() const { return group.empty() ? id : group; }
  };

  /// `column` is a part of the heading of Canvas's column for `assignment`; if it is empty, the
  /// column is looked for.
  /// @throws support::UsageError if the file is of neither kind, or that column is in doubt.
  Roster(const std::filesystem::path& file, const Assignment& assignment, const std::string& column)
      : Roster(file, &assignment, column) {}

  /// Reads only the students: column() and upload() cannot be used.
  explicit Roster(const std::filesystem::path& file) : Roster(file, nullptr, "") {}

  /// The students, as those who get editions.
  [[nodiscard]] std::vector<Recipient> recipients() const;

  /// In the file's order.
  [[nodiscard]] const std::vector<Student>& students() const { return students_; }

  /// The heading of the column that gets the scores.
  [[nodiscard]] const std::string& column() const { return header_.at(grade_); }

  /// Whose the entry is, as indices into students(): nobody's, one student's, or a group's.
  [[nodiscard]] std::vector<std::size_t> owners_of(const Entry& entry) const;

  /// The file to import, with `scores` out of 100 by index. Others, and the excused, keep the grade
  /// they have.
  [[nodiscard]] std::string upload(const std::map<std::size_t, int>& scores) const;

 private:
  using Row = std::vector<std::string>;

  Roster(const std::filesystem::path& file, const Assignment* assignment,
         const std::string& column);
  void read_canvas(const std::vector<Row>& rows);
  void choose_canvas_columns(const Assignment& assignment, const std::string& column);
  void read_moodle(const std::vector<Row>& rows);

  Origin origin_ = Origin::plain;
  char separator_ = ',';
  Row header_;
  std::vector<Row> preamble_;  ///< Canvas's row of possible points.
  std::vector<Student> students_;
  std::vector<std::size_t> kept_;  ///< The columns that go into the upload.
  std::size_t grade_ = 0;
  std::string points_;  ///< What full marks are worth, as the file writes it.
};

}  // namespace streams::grade
