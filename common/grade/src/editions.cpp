/// @file
/// Runs an assignment's edition.py, and tells whose an edition is.
#include "grade/editions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "grade/submissions.hpp"
#include "json_file.hpp"
#include "support/process.hpp"

namespace streams::grade {
namespace {

namespace fs = std::filesystem;

fs::path generator_of(const Assignment& assignment) {
  return assignment.reference().parent_path() / "edition.py";
}

/// The stored editions, by their marks, of the students who have this alias.
std::map<std::string, fs::path> editions_named(const Assignment& assignment,
                                               const std::string& alias) {
  std::map<std::string, fs::path> found;
  for (const fs::path& folder : fs::directory_iterator(stored_editions(assignment))) {
    const auto aliases = support::lines_of(support::read_text(folder / aliases_file));
    if (!alias.empty() && std::count(aliases.begin(), aliases.end(), alias) > 0)
      found[edition_in(support::read_text(folder / "driver.cu")).value_or("")] = folder;
  }
  return found;
}

}  // namespace

bool has_editions(const Assignment& assignment) { return exists(generator_of(assignment)); }

// The generator is public, so whoever finds the seed by trying has everyone's solution.
void require_long_seed(const std::string& seed) {
  constexpr std::size_t shortest = 12;
  if (seed.size() >= shortest) return;
  throw support::UsageError(fmt::format(
      "SEED needs at least {} characters that nobody can guess, as from 'openssl rand -hex 8'",
      shortest));
}

Assignment draw_edition(const Assignment& assignment, const std::string& seed,
                        const std::string& key) {
  if (!has_editions(assignment)) {
    throw support::UsageError(
        fmt::format("assignment {} has no editions in this copy of the course, and takes no SEED",
                    assignment.number()));
  }
  require_long_seed(seed);
  if (!support::find_program("python3"))
    throw support::Unavailable("editions are written by python3, which is not on PATH");

  Assignment edition = assignment;
  edition.drawn = std::make_shared<support::TemporaryFolder>();
  edition.edition = edition.drawn->path();
  for (const char* name : {"README.md", "task.hpp", "hints.md"})
    copy(assignment.folder() / name, edition.folder());
  const support::ProcessResult written =
      support::run({{"python3", generator_of(assignment), "--", edition.folder(), seed, key},
                    support::Output::capture});
  if (!written.succeeded()) {
    throw support::Error(fmt::format("{} failed: {}", generator_of(assignment).string(),
                                     support::printable(support::trim(written.errors))));
  }
  edition.rubric.starter = cuda_id(support::read_text(edition.starter()));
  Json rubric = Json::parse(support::read_text(assignment.folder() / "rubric.json"));
  rubric["starter"] = edition.rubric.starter;
  support::write_file(edition.folder() / "rubric.json", rubric.dump(2) + '\n');
  return edition;
}

std::optional<std::string> edition_in(std::string_view source) {
  constexpr std::string_view mark = "/// Edition: ";
  const std::size_t at = source.find(mark);
  if (at == std::string_view::npos) return std::nullopt;
  source.remove_prefix(at + mark.size());
  return std::string(source.substr(0, source.find_first_not_of("0123456789abcdef")));
}

fs::path stored_editions(const Assignment& assignment) {
  return assignment.course / "lessons" / assignment.lesson / "editions";
}

std::optional<Assignment> stored_edition_for(const Assignment& assignment,
                                             const fs::path& metadata) {
  const Json json = Json::parse(support::read_text(metadata), nullptr, false);
  if (!json.contains("users"))
    throw support::UsageError(support::printable(metadata.string()) + " names no users");
  std::map<std::string, fs::path> found;
  for (const Json& user : json.at("users")) {
    const std::string address = support::lowercase(user.value("email", ""));
    auto own = editions_named(assignment, address);
    if (own.empty()) own = editions_named(assignment, address.substr(0, address.find('@')));
    if (own.empty()) return std::nullopt;
    found.merge(own);
  }
  if (found.size() != 1) return std::nullopt;
  Assignment edition = assignment;
  edition.edition = found.begin()->second;
  edition.rubric = read_rubric(edition.folder() / "rubric.json");
  return edition;
}

}  // namespace streams::grade
