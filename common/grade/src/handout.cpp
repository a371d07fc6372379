/// @file
/// Copies the course by a list of what belongs in it, so that no stray solution goes along.
#include "grade/handout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grade/parallel.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/replacing.hpp"
#include "support/text.hpp"
#include "trace/writer.hpp"

namespace streams::grade {
namespace {

namespace fs = std::filesystem;

constexpr const char* seal_name = ".handout";
constexpr int solved_from = 50;

void copy_files(const fs::path& from, const fs::path& to,
                std::initializer_list<const char*> names) {
  create_directories(to);
  for (const char* name : names) {
    if (exists(from / name)) copy(from / name, to / name, fs::copy_options::recursive);
  }
}

void copy_course(const fs::path& course, const fs::path& to) {
  copy_files(course, to,
             {"CMakeLists.txt", "Makefile", "README.md", "LICENSE", ".clang-format", ".clang-tidy",
              ".gitignore", "package.json", "package-lock.json", "common", "docs"});
  for (const auto& lesson : fs::directory_iterator(course / "lessons")) {
    const fs::path copied = to / "lessons" / lesson.path().filename();
    if (!exists(lesson.path() / "main.cu")) continue;  // It has only an assignment.
    copy_files(lesson.path(), copied, {"main.cu", "more.cu", "playground.txt"});
    for (const auto& file : fs::directory_iterator(lesson.path())) {
      const fs::path kind = file.path().extension();
      if (kind == ".md" || kind == ".svg" || kind == ".hpp") copy(file.path(), copied);
    }
  }
}

fs::path place_in(const fs::path& course, const Assignment& assignment) {
  return Assignment{course, assignment.lesson}.folder();
}

/// `to` becomes the assignment's folder.
void copy_assignment(const Assignment& assignment, Settings settings, std::size_t hints,
                     const fs::path& to) {
  settings.backend = Backend::sim;
  const Grader grader(assignment, settings);
  const int score = grader.grade(load_submission(assignment.starter(), assignment)).score();
  if (score >= solved_from) {
    throw support::UsageError(
        fmt::format("lessons/{}/assignment/starter.cu scores {}, so it would give the solution "
                    "away; restore it first",
                    assignment.lesson, score));
  }
  Assignment copied = assignment;
  copied.edition = to;
  copy_files(assignment.folder(), copied.folder(),
             {"README.md", "task.hpp", "starter.cu", "driver.cu", "rubric.json"});
  trace::write_trace(copied.target(), grader.target());
  support::write_file(copied.target_stamp(), grader.target_stamp());
  std::string text = fmt::format("# Hints for assignment {}\n", assignment.number());
  const std::vector<std::string> all = assignment.hints();
  for (std::size_t i = 0; i < std::min(hints, all.size()); ++i)
    text += fmt::format("\n## Hint {}\n\n{}\n", i + 1, all[i]);
  support::write_file(copied.folder() / "hints.md", text);
}

/// Stands for all that a person may have put into a handout; what make puts there is left out.
std::string seal_of(const fs::path& handout) {
  std::vector<std::string> files;
  for (fs::recursive_directory_iterator it(handout), end; it != end; ++it) {
    const std::string name = it->path().lexically_relative(handout);
    if (name == "build" || name == ".deps" || name == ".progress") {
      it.disable_recursion_pending();
    } else if (name != seal_name && it->is_regular_file()) {
      files.push_back(name + fingerprint({support::read_file(it->path())}));
    }
  }
  std::sort(files.begin(), files.end());
  return fingerprint(files) + '\n';
}

void require_replaceable(const fs::path& out) {
  if (!exists(out) || (is_directory(out) && fs::is_empty(out))) return;
  if (exists(out / seal_name) && support::read_file(out / seal_name) == seal_of(out)) return;
  throw support::UsageError(fmt::format(
      "{} holds something other than an untouched handout; remove it, or choose another OUT",
      support::printable(out.string())));
}

void write_zip(const fs::path& folder, const fs::path& out) {
  const support::TemporaryFolder draft;
  std::vector<std::string> command{"cmake",       "-E", "tar", "cf", draft.path() / "zip",
                                   "--format=zip"};
  for (const fs::path& entry : fs::directory_iterator(folder)) command.push_back(entry.filename());
  const support::ProcessResult zipped =
      support::run({command, support::Output::capture_merged, {}, folder});
  if (!zipped.succeeded()) {
    throw support::Error("cmake could not write the zip file: " +
                         support::printable(zipped.output));
  }
  support::write_file(out, support::read_file(draft.path() / "zip"));
}

}  // namespace

void write_handout(const fs::path& course, const std::vector<Assignment>& assignments,
                   const Settings& settings, std::size_t hints, const fs::path& out,
                   std::size_t jobs) {
  require_replaceable(out);
  const support::TemporaryFolder draft;
  copy_course(course, draft.path());
  for_each_in_parallel(assignments.size(), jobs, [&](std::size_t i) {
    copy_assignment(assignments[i], settings, hints, place_in(draft.path(), assignments[i]));
  });
  support::write_file(draft.path() / seal_name, seal_of(draft.path()));

  create_directories(out);
  for (const auto& old : fs::directory_iterator(out)) remove_all(old.path());
  copy(draft.path(), out, fs::copy_options::recursive);
}

void write_editions(const Assignment& assignment, const Draw& draw, const Settings& settings,
                    std::size_t hints, const fs::path& out, std::size_t jobs) {
  for_each_in_parallel(draw.recipients.size(), jobs, [&](std::size_t i) {
    const Assignment edition = draw_edition(assignment, draw.seed, draw.recipients[i].key);
    const fs::path file = out / (draw.recipients[i].name + ".zip");
    create_directories(out);
    support::require_replaceable(file, support::FileKind::Archive);
    const support::TemporaryFolder draft;
    copy_assignment(edition, settings, hints, place_in(draft.path(), assignment));
    write_zip(draft.path(), file);
  });
}

void write_autograder(const Assignment& assignment, const Draw& draw, const Settings& settings,
                      const fs::path& out, std::size_t jobs) {
  support::require_replaceable(out, support::FileKind::Archive);
  const support::TemporaryFolder draft;
  const fs::path& root = draft.path();
  copy_files(assignment.course / "common" / "grade" / "gradescope", root, {"setup.sh"});
  copy(assignment.course / "common" / "grade" / "gradescope" / "run_autograder.sh",
       root / "run_autograder");
  support::write_file(root / "lesson", assignment.lesson + '\n');
  write_handout(assignment.course, {assignment}, settings, 0, root / "course", 1);
  if (assignment.rubric.libraries) {
    copy_files(borrowed_headers(), root / "course" / "toolkit" / "include",
               {"cccl", "cuda_fp16.h", "cuda_fp16.hpp", "cuda_bf16.h", "cuda_bf16.hpp",
                "vector_types.h", "vector_functions.h"});
  }
  for_each_in_parallel(draw.recipients.size(), jobs, [&](std::size_t i) {
    const Recipient& recipient = draw.recipients[i];
    const fs::path to = stored_editions({root / "course", assignment.lesson}) / recipient.name;
    copy_assignment(draw_edition(assignment, draw.seed, recipient.key), settings, 0, to);
    support::write_file(to / aliases_file,
                        support::lowercase(support::join(recipient.aliases, "\n")) + '\n');
  });
  write_zip(root, out);
}

}  // namespace streams::grade
