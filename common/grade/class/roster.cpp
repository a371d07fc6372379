/// @file
/// Follows what Canvas's and Moodle's importers ask for. docs/submissions.md gives their rules.
#include "grade/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <regex>

#include "csv.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace streams::grade {
namespace {

constexpr std::size_t no_column = std::string::npos;

/// File names lose a name's spaces and punctuation, and encodings differ in the rest.
std::string letters_of(std::string name) {
  name.erase(std::remove_if(name.begin(), name.end(),
                            [](unsigned char c) { return std::isalnum(c) == 0; }),
             name.end());
  return support::lowercase(name);
}

std::size_t column_of(const CsvRow& header, const std::string& name) {
  const auto found = std::find_if(header.begin(), header.end(), [&](const std::string& it) {
    return letters_of(it) == letters_of(name);
  });
  return found == header.end() ? no_column : static_cast<std::size_t>(found - header.begin());
}

std::string cell_of(const CsvRow& row, std::size_t column) {
  return column < row.size() ? std::string(support::trim(row[column])) : "";
}

Origin origin_of(const CsvRow& header) {
  const auto has = [&](const char* name) { return column_of(header, name) != no_column; };
  if (has("ID") && has("Section") && (has("Student") || has("LastName"))) return Origin::canvas;
  return has("Identifier") && has("Grade") && has("Last modified (grade)") ? Origin::moodle
                                                                           : Origin::plain;
}

/// As in "100.00", "12,5" or "1,000.00": the last mark is the decimal one.
double number_in(const std::string& text) {
  if (!std::regex_match(text, std::regex("[0-9][0-9.,]*"))) return 0;
  const std::size_t mark = text.find_last_of(".,");
  const std::string fraction = mark == std::string::npos ? "" : text.substr(mark + 1);
  return std::strtod((letters_of(text.substr(0, mark)) + '.' + fraction).c_str(), nullptr);
}

/// Canvas's column for the assignment; none if the gradebook has no assignments yet.
std::size_t choose_column(const CsvRow& header, const std::vector<Roster::Student>& students,
                          const Assignment& assignment, const std::string& wanted) {
  static const std::regex with_id(R"((.*) \([0-9]+\))");
  std::map<std::size_t, std::string> titles;
  std::vector<std::string> headings;
  for (std::size_t i = column_of(header, "Section") + 1; i < header.size(); ++i) {
    const std::string heading = cell_of(header, i);
    if (std::smatch part; std::regex_match(heading, part, with_id)) {
      titles[i] = support::lowercase(part[1]);
      headings.push_back(heading);
    }
  }
  if (titles.empty() && wanted.empty()) return no_column;
  const auto is_blank = [&](std::size_t i) {
    return std::all_of(students.begin(), students.end(),
                       [&](const Roster::Student& it) { return cell_of(it.cells, i).empty(); });
  };
  const auto mentions = [&](std::size_t i, const std::string& words) {
    return support::lowercase(header[i]).find(support::lowercase(words)) != std::string::npos;
  };
  const std::string digits = assignment.number().substr(assignment.number().find_first_not_of('0'));
  const std::regex numbered("(assignment|lesson|lab|homework|hw) *0*" + digits + "([^0-9]|$)");
  using Test = std::function<bool(std::size_t)>;
  const std::vector<Test> tests =
      wanted.empty()
          ? std::vector<Test>{[&](std::size_t i) { return mentions(i, assignment.rubric.title); },
                              [&](std::size_t i) { return std::regex_search(titles[i], numbered); },
                              [&](std::size_t i) { return titles.size() == 1 && is_blank(i); }}
          : std::vector<Test>{
                [&](std::size_t i) { return titles[i] == support::lowercase(wanted); },
                [&](std::size_t i) { return mentions(i, wanted); }};
  for (const Test& test : tests) {
    std::vector<std::size_t> found;
    for (const auto& [i, title] : titles) {
      if (test(i)) found.push_back(i);
    }
    if (found.size() == 1) return found.front();
  }
  throw support::Error(
      "say which column gets the scores, as in COLUMN='a part of its heading'; it has " +
      (headings.empty() ? "none" : support::join(headings, ", ")));
}

}  // namespace

Roster::Roster(const std::filesystem::path& file, const Assignment* assignment,
               const std::string& column) {
  constexpr std::uintmax_t largest = std::uintmax_t{64} << 20U;
  try {
    if (!is_regular_file(file)) throw support::Error("there is no such file");
    if (file_size(file) > largest) throw support::Error("it is larger than 64 MiB");
    const std::string text = support::read_text(file);
    if (text.find('\0') != std::string::npos)
      throw support::Error("it is not text in UTF-8; save it as 'CSV UTF-8'");
    for (const char separator : {',', ';', '\t'}) {
      const std::vector<CsvRow> rows = parse_csv(text, separator);
      const auto header = std::find_if(rows.begin(), rows.end(), [](const CsvRow& it) {
        return origin_of(it) != Origin::plain;
      });
      if (header == rows.end()) continue;
      header_ = *header;
      origin_ = origin_of(header_);
      separator_ = separator == ';' ? ';' : ',';
      if (origin_ == Origin::canvas) {
        read_canvas({header + 1, rows.end()});
        if (assignment != nullptr) choose_canvas_columns(*assignment, column);
      } else {
        read_moodle({header + 1, rows.end()});
      }
      if (students_.empty()) throw support::Error("it lists no students");
      if (assignment != nullptr && number_in(points_) <= 0)
        throw support::Error(fmt::format("'{}' is not out of a number of points", this->column()));
      return;
    }
    throw support::Error(
        "it is neither Canvas's gradebook export nor Moodle's grading worksheet in English");
  } catch (const support::Error& error) {
    throw support::UsageError(
        support::printable(fmt::format("the roster {}: {}", file.string(), error.what())));
  }
}

void Roster::read_canvas(const std::vector<Row>& rows) {
  for (const Row& row : rows) {
    const auto cell = [&](const char* name) { return cell_of(row, column_of(header_, name)); };
    const std::string name = column_of(header_, "Student") != no_column
                                 ? cell("Student")
                                 : cell("LastName") + ", " + cell("FirstName");
    if (letters_of(name) == "pointspossible") preamble_ = {row};
    if (cell("ID").empty() || cell("ID") == "ID") continue;
    if (!support::whole_number(cell("ID")))
      throw support::Error(fmt::format("{} has the ID '{}', which is not Canvas's; export it again",
                                       name, cell("ID")));
    students_.push_back(
        {name, cell("ID"), {}, {cell("SIS Login ID"), cell("SIS User ID")}, {}, row});
  }
}

void Roster::choose_canvas_columns(const Assignment& assignment, const std::string& column) {
  if (std::min(column_of(header_, "Student"), column_of(header_, "LastName")) != 0 ||
      column_of(header_, "ID") > column_of(header_, "Section")) {
    throw support::Error(
        "its columns have been moved, and Canvas reads them by their places; export it again");
  }
  kept_.resize(column_of(header_, "Section") + 1);
  std::iota(kept_.begin(), kept_.end(), 0);
  grade_ = choose_column(header_, students_, assignment, column);
  if (grade_ == no_column) {
    grade_ = header_.size();
    header_.push_back(assignment.heading());
    if (!preamble_.empty() && std::any_of(preamble_[0].begin(), preamble_[0].end(), number_in)) {
      throw support::Error("its assignments' headings lack their ids; export it again");
    }
    preamble_ = {Row(header_.size())};
    preamble_[0][grade_] = std::to_string(full_score);
  }
  if (preamble_.empty()) throw support::Error("it has no row 'Points Possible'; export it again");
  preamble_[0][column_of(header_, "ID") - 1] = "    Points Possible";
  points_ = cell_of(preamble_[0], grade_);
  kept_.push_back(grade_);
}

void Roster::read_moodle(const std::vector<Row>& rows) {
  constexpr std::string_view participant = "Participant ";
  for (const Row& row : rows) {
    const auto cell = [&](const char* name) { return cell_of(row, column_of(header_, name)); };
    if (!support::starts_with(cell("Identifier"), participant)) continue;
    const std::string address = cell("Email address");
    students_.push_back(
        {cell("Full name"),
         cell("Identifier").substr(participant.size()),
         cell("Status").find(" late") != std::string::npos,
         {address, address.substr(0, address.find('@')), cell("ID number"), cell("Username")},
         cell("Group"),
         row});
    if (points_.empty()) points_ = cell("Maximum grade");
  }
  grade_ = column_of(header_, "Grade");
  // A blank comment would erase one that was written since, and online text is the student's.
  for (std::size_t i = 0; i < header_.size(); ++i) {
    if (i != column_of(header_, "Feedback comments") && i != column_of(header_, "Online text"))
      kept_.push_back(i);
  }
}

std::vector<Recipient> Roster::recipients() const {
  constexpr std::size_t longest = 100;
  std::vector<Recipient> all;
  all.reserve(students_.size());
  for (const Student& student : students_) {
    all.push_back({letters_of(student.name).substr(0, longest) + '_' + letters_of(student.id),
                   student.edition_key(), student.aliases});
  }
  return all;
}

std::vector<std::size_t> Roster::owners_of(const Entry& entry) const {
  const std::string name = letters_of(entry.student);
  const auto all_that = [&](const std::function<bool(const Student&)>& test) {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < students_.size(); ++i) {
      if (test(students_[i])) found.push_back(i);
    }
    return found;
  };
  if (entry.origin == Origin::plain) {
    std::vector<std::size_t> found = all_that([&](const Student& it) {
      const auto is_it = [&](const std::string& alias) {
        return !name.empty() && letters_of(alias) == name;
      };
      return is_it(it.name) || it.id == entry.student ||
             std::any_of(it.aliases.begin(), it.aliases.end(), is_it);
    });
    if (found.size() > 1) found.clear();
    return found;
  }
  if (entry.origin != origin_) return {};
  if (origin_ == Origin::canvas)
    return all_that(
        [&](const Student& it) { return it.id == entry.id && entry.student != "anon"; });
  // A group's files bear the group's number, which may also be some participant's.
  std::vector<std::size_t> members =
      all_that([&](const Student& it) { return !it.group.empty() && it.group == entry.student; });
  if (!members.empty()) return members;
  return all_that([&](const Student& it) {
    return it.id == entry.id &&
           (name == "participant" || support::ends_with(name, letters_of(it.name)));
  });
}

std::string Roster::upload(const std::map<std::size_t, int>& scores) const {
  const auto line = [&](Row row) {
    row.resize(header_.size());
    Row cells;
    for (const std::size_t i : kept_) cells.push_back(row[i]);
    return csv_line(cells, separator_);
  };
  std::string text = line(header_);
  for (const Row& row : preamble_) text += line(row);
  const bool has_decimal_comma =
      points_.find(',') != std::string::npos && points_[points_.find_last_of(".,")] == ',';
  for (std::size_t i = 0; i < students_.size(); ++i) {
    Row row = students_[i].cells;
    if (const auto score = scores.find(i); score != scores.end() && cell_of(row, grade_) != "EX") {
      row.resize(header_.size());
      row[grade_] = fmt::format("{:.2f}", score->second * number_in(points_) / full_score);
      if (has_decimal_comma) row[grade_] = support::replace_all(row[grade_], ".", ",");
    }
    text += line(row);
  }
  return text;
}

}  // namespace streams::grade
