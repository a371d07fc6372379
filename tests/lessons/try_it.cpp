/// @file
/// Does what each "Try" of a lesson's page says, and checks the output that its answer quotes.
///
///     try_it LESSON_FOLDER [NUMBER]
///
/// docs/adding-a-lesson.md gives the form. With a NUMBER, it also prints that run's whole output.
#include <cmath>
#include <cstdio>
#include <regex>

#include "build_lesson.hpp"

namespace streams::tests {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;
using support::starts_with;

struct Edit {
  std::string old_text;
  std::string new_text;
};

struct Try {
  std::vector<Edit> edits;
  std::string command;  ///< As in `NAME=value make run LESSON=04 MORE=1 ARGS="--size 1000"`.
  Lines quoted;
  bool is_folded = false;
};

void add_line(Try& item, const std::string& language, const std::string& line, char previous) {
  if (language == "sh") item.command = line;
  if (language == "text") item.quoted.push_back(line);
  if (language != "diff" || line.empty()) return;
  if (line[0] == '-' && previous != '-') item.edits.emplace_back();
  std::string& text = line[0] == '-' ? item.edits.back().old_text : item.edits.back().new_text;
  text += (text.empty() ? "" : " ") + std::string(support::trim(line.substr(1)));
}

std::vector<Try> tries_of(const std::string& page) {
  std::vector<Try> tries;
  std::string section;
  std::string language;
  char previous = ' ';
  for (const std::string& line : support::lines_of(page)) {
    if (starts_with(line, "## ")) section = line;
    if (section != "## Try") continue;
    if (starts_with(line, "```")) {
      language = line.substr(3);
    } else if (std::regex_search(line, std::regex(R"(^\*\*[0-9]+\.)"))) {
      tries.emplace_back();
    } else if (!tries.empty()) {
      tries.back().is_folded = tries.back().is_folded || starts_with(line, "<details");
      add_line(tries.back(), language, line, previous);
    }
    previous = line.empty() ? ' ' : line[0];
  }
  return tries;
}

/// A pattern for `text` in which any blank stands for any white space.
std::string pattern_of(const std::string& text) {
  static const std::regex special(R"([.^$|()\[\]{}*+?\\])");
  return std::regex_replace(std::regex_replace(text, special, R"(\$&)"), std::regex(" +"),
                            R"(\s+)");
}

void apply(const Edit& edit, const fs::path& file) {
  const std::string source = support::read_text(file);
  const std::regex old_text(pattern_of(edit.old_text));
  const std::sregex_iterator found(source.begin(), source.end(), old_text);
  if (std::distance(found, {}) != 1) {
    throw support::Error(file.filename().string() + " must hold this once: " + edit.old_text);
  }
  support::write_file(file, found->prefix().str() + edit.new_text + found->suffix().str());
}

/// What `make run` would show: the lesson's own output, and then its timelines and findings.
std::string output_of(const Try& item, const fs::path& lesson) {
  const support::TemporaryFolder scratch;
  const fs::path source =
      scratch.path() / (item.command.find("MORE=1") == std::string::npos ? "main.cu" : "more.cu");
  for (const char* name : {"main.cu", "more.cu"}) {
    if (fs::exists(lesson / name)) fs::copy(lesson / name, scratch.path());
  }
  for (const Edit& edit : item.edits) apply(edit, source);
  const std::string json = scratch.path() / "results.json";
  const std::string parts = scratch.path() / "parts";
  support::Process run{{build_lesson(source), "--json-file", json},
                       support::Output::capture_merged,
                       {{"STREAMSCOPE_TRACE", parts}}};
  std::smatch found;
  if (std::regex_search(item.command, found, std::regex(R"(^(\w+)=(\S+) )"))) {
    run.environment[found[1]] = found[2];
  }
  if (std::regex_search(item.command, found, std::regex(R"re(ARGS="(.*)")re"))) {
    for (const std::string& word : support::split(found.str(1), ' ')) run.arguments.push_back(word);
  }
  const std::string table = support::run(run).output;
  if (table.find(": skipped: ") != std::string::npos) throw support::Unavailable(table);
  const support::ProcessResult drawn =
      support::run({{support::install_root() / "libexec/streams-course", "timelines",
                     run.arguments[0], json, scratch.path() / "trace.json", "--parts", parts},
                    support::Output::capture_merged,
                    {{"COLUMNS", "1000"}}});
  if (!drawn.succeeded()) throw support::Error(table + drawn.output);
  return table + drawn.output;
}

/// Whether `line` has the words of `quoted`. Decimals may be off by a tenth, so that an answer
/// outlives a new calibration, and "..." stands for anything.
bool shows(const std::string& line, const std::string& quoted) {
  static const std::regex decimal(R"([0-9]+\\\.[0-9]+)");
  const std::string exact = pattern_of(std::string(support::trim(quoted)));
  const std::string pattern =
      support::replace_all(std::regex_replace(exact, decimal, "([0-9.]+)"), R"(\.\.\.)", ".*");
  std::smatch found;
  if (!std::regex_search(line, found, std::regex(pattern))) return false;
  std::size_t group = 0;
  return std::all_of(
      std::sregex_iterator(exact.begin(), exact.end(), decimal), {},
      [&](const std::smatch& number) {
        const double wanted = std::stod(support::replace_all(number.str(), "\\", ""));
        return std::abs(std::stod(found[++group]) - wanted) <= (0.1 * wanted) + 0.002;
      });
}

bool check(const Try& item, const fs::path& lesson, bool prints) {
  if (!item.is_folded || item.quoted.empty()) {
    throw support::Error("it needs a folded answer that quotes some output");
  }
  const std::string output = output_of(item, lesson);
  const Lines lines = support::lines_of(output);
  bool is_right = true;
  for (const std::string& quoted : item.quoted) {
    const auto has_it = [&](const std::string& line) { return shows(line, quoted); };
    if (std::any_of(lines.begin(), lines.end(), has_it)) continue;
    std::printf("NOT SHOWN: %s\n", quoted.c_str());
    is_right = false;
  }
  if (prints || !is_right) std::puts(output.c_str());
  return is_right;
}

}  // namespace
}  // namespace streams::tests

int main(int argc, char** argv) {
  using namespace streams::tests;
  const fs::path lesson = fs::path(COURSE_FOLDER) / "lessons" / argv[1];
  const std::vector<Try> tries = tries_of(streams::support::read_text(lesson / "README.md"));
  int wrong = tries.empty() ? 1 : 0;
  for (std::size_t number = 1; number <= tries.size(); ++number) {
    if (argc > 2 && argv[2] != std::to_string(number)) continue;
    std::printf("Try %zu\n", number);
    try {
      wrong += check(tries[number - 1], lesson, argc > 2) ? 0 : 1;
    } catch (const streams::support::Unavailable& reason) {
      std::puts(reason.what());
      return wrong == 0 ? 77 : 1;
    } catch (const std::exception& error) {
      std::puts(error.what());
      ++wrong;
    }
  }
  return wrong == 0 ? 0 : 1;
}
