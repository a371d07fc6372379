/// @file
/// The text of each kind of generated block.
#include "course/pages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "course/blocks.hpp"
#include "course/lesson_results.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace streams::course {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> lesson_folders(const fs::path& root) {
  std::vector<std::string> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(root / "lessons")) {
    if (fs::exists(entry.path() / "main.cu")) folders.push_back(entry.path().filename().string());
  }
  std::sort(folders.begin(), folders.end());
  return folders;
}

std::string number_of(const std::string& lesson) { return lesson.substr(0, lesson.find('_')); }

/// What the lesson table takes from a README: its heading and its first paragraph, as Markdown.
struct Opening {
  std::string title;
  std::string question;
};

Opening opening_of(const fs::path& readme) {
  Opening opening;
  std::vector<std::string> paragraph;
  for (const std::string& line : support::lines_of(support::read_text(readme))) {
    if (opening.title.empty()) {
      if (!support::starts_with(line, "# ")) continue;
      opening.title = line.substr(std::min(line.find_first_not_of("# 0123456789"), line.size()));
    } else if (!line.empty()) {
      paragraph.push_back(line);
    } else if (!paragraph.empty()) {
      break;
    }
  }
  opening.question = support::join(paragraph, " ");
  if (opening.question.empty()) {
    throw support::Error(readme.string() + " must open with '# NN Title' and its question");
  }
  return opening;
}

/// Writes the blocks of one page.
class PageBlocks {
 public:
  /// `page` is a path from `root`.
  PageBlocks(fs::path root, const fs::path& page)
      : root_(std::move(root)),
        folder_(root_ / page.parent_path()),
        lessons_(lesson_folders(root_)) {}

  [[nodiscard]] std::string text_of(const Marker& marker) const {
    switch (marker.kind) {
      case BlockKind::Code:
        return code(marker.argument);
      case BlockKind::Table:
        return table(run_of(marker));
      case BlockKind::Timeline:
        return timeline(run_of(marker));
      case BlockKind::Output:
        return table(run_of(marker)) + '\n' + timeline(run_of(marker));
      case BlockKind::Terminal:
        return fenced(support::read_text(run_of(marker).terminal()), "text");
      case BlockKind::Lessons:
        return lesson_table();
      case BlockKind::Results:
        return results_table();
      case BlockKind::Next:
        return way_on();
      case BlockKind::Fidelity:
        break;  // `make fidelity` fills this one.
    }
    return marker.current_text;
  }

 private:
  [[nodiscard]] std::string link_to(const fs::path& file) const {
    return file.lexically_normal().lexically_relative(folder_.lexically_normal()).generic_string();
  }

  /// A lesson's run on a GPU, or else on the simulator.
  [[nodiscard]] StoredRun best_run(const std::string& lesson) const {
    for (const bool simulated : {false, true}) {
      StoredRun run(root_ / "docs" / "results", simulated, lesson);
      if (fs::exists(run.json())) return run;
    }
    throw support::Error(fmt::format("{} has no stored results; run make results LESSON={}", lesson,
                                     number_of(lesson)));
  }

  /// The run of the lesson that the marker names, or else of the one whose page this is. The words
  /// "more" and "simulated" choose its further experiments, and the simulator's run.
  [[nodiscard]] StoredRun run_of(const Marker& marker) const {
    std::string wanted = folder_.filename().string();
    std::string suffix;
    bool simulated = false;
    for (const std::string& word : support::split(marker.argument, ' ')) {
      if (word == "more") {
        suffix = "_more";
      } else if (word == "simulated") {
        simulated = true;
      } else if (!word.empty()) {
        wanted = word;
      }
    }
    for (const std::string& lesson : lessons_) {
      if (lesson != wanted && number_of(lesson) != wanted) continue;
      return simulated ? StoredRun(root_ / "docs" / "results", true, lesson + suffix)
                       : best_run(lesson + suffix);
    }
    throw support::Error("this block needs a lesson's number, as in <!-- table: 06 -->");
  }

  /// `argument` is "NAMES", for the main.cu beside the page, or "NAMES from PATH". The site
  /// numbers the lines from the ranges after the fence's language, which a git host ignores.
  [[nodiscard]] std::string code(const std::string& argument) const {
    constexpr std::string_view from = " from ";
    const std::size_t split = argument.find(from);
    const std::string path =
        split == std::string::npos ? "main.cu" : argument.substr(split + from.size());
    const fs::path file = (path.find('/') == std::string::npos ? folder_ : root_) / path;
    const std::string source = support::read_text(file);
    std::vector<std::string> parts;
    std::string language = "cpp";
    std::vector<std::string> links;
    std::size_t lines = 0;
    for (const std::string& name : support::split(argument.substr(0, split), ',')) {
      const Excerpt part = excerpt(source, support::trim(name));
      parts.push_back(part.text);
      lines += part.lines.size();
      language += ' ' + as_ranges(part.lines);
      links.push_back(
          fmt::format("[{}]({}#L{})", as_ranges(part.lines), link_to(file), part.lines.front()));
    }
    return fenced(support::join(parts, "\n"), language) + fmt::format("\nFrom `{}`, {} {}.\n", path,
                                                                      lines == 1 ? "line" : "lines",
                                                                      support::join(links, ", "));
  }

  /// Where a reader goes from the lesson whose page this is.
  [[nodiscard]] std::string way_on() const {
    const auto own = std::find(lessons_.begin(), lessons_.end(), folder_.filename().string());
    if (own == lessons_.end()) throw support::Error("this block belongs in a lesson's page");
    const auto link = [&](const std::string& lesson) {
      const fs::path readme = root_ / "lessons" / lesson / "README.md";
      return fmt::format("[{} {}]({})", number_of(lesson), opening_of(readme).title,
                         link_to(readme));
    };
    std::string text = "\n- Read the whole program: [main.cu](main.cu)";
    text += fs::exists(folder_ / "more.cu") ? ", and [more.cu](more.cu).\n" : ".\n";
    if (fs::exists(folder_ / "assignment" / "README.md")) {
      text += fmt::format(
          "- Practise it: do [the assignment](assignment/README.md), and check it with `make grade "
          "LESSON={}`.\n",
          number_of(*own));
    }
    if (own + 1 != lessons_.end()) text += "- Next: " + link(*(own + 1)) + '\n';
    if (own != lessons_.begin()) text += "- Previous: " + link(*(own - 1)) + '\n';
    return text + '\n';
  }

  [[nodiscard]] static std::string table(const StoredRun& run) {
    const LessonResults results = read_lesson_results(run.json());
    const std::string origin =
        results.simulated ? "**Simulated:** these times come from the simulator, not from a GPU."
                          : "Measured on " + escape_markdown(results.device) + '.';
    return origin + "\n\n" + fenced(support::read_text(run.output()), "text");
  }

  [[nodiscard]] std::string timeline(const StoredRun& run) const {
    const LessonResults results = read_lesson_results(run.json());
    if (!fs::exists(run.image())) throw support::Error(run.image().string() + " is missing");
    const std::string origin =
        results.simulated ? "simulated" : "recorded on " + escape_markdown(results.device);
    return fmt::format("![Timelines of lesson {}, {}]({})\n", number_of(results.lesson), origin,
                       link_to(run.image()));
  }

  [[nodiscard]] std::string lesson_table() const {
    std::string text = "\n| # | Lesson | Question |\n|---|---|---|\n";
    for (const std::string& lesson : lessons_) {
      const fs::path readme = root_ / "lessons" / lesson / "README.md";
      const Opening opening = opening_of(readme);
      text += fmt::format("| {} | [{}]({}) | {} |\n", number_of(lesson), opening.title,
                          link_to(readme), support::replace_all(opening.question, "|", "\\|"));
    }
    return text + '\n';
  }

  [[nodiscard]] std::string results_table() const {
    std::string text =
        "\n| Lesson | Device | Speed claims that held | Refreshed by |\n|---|---|---|---|\n";
    for (const std::string& lesson : lessons_) {
      LessonResults results = read_lesson_results(best_run(lesson).json());
      if (fs::exists(root_ / "lessons" / lesson / "more.cu")) {
        const LessonResults more = read_lesson_results(best_run(lesson + "_more").json());
        results.claims_held += more.claims_held;
        results.claims_tested += more.claims_tested;
      }
      text += fmt::format("| [{}]({}) | {} | {} of {} | `{}` |\n", number_of(lesson),
                          link_to(root_ / "lessons" / lesson / "README.md"),
                          escape_markdown(results.device), results.claims_held,
                          results.claims_tested, refresh_command(results.simulated));
    }
    return text + '\n';
  }

  fs::path root_;
  fs::path folder_;
  std::vector<std::string> lessons_;
};

std::vector<fs::path> markdown_pages(const fs::path& root) {
  std::vector<fs::path> pages{"README.md"};
  for (const char* folder : {"docs", "lessons"}) {
    if (!fs::is_directory(root / folder)) {
      throw support::UsageError(root.string() + " is not the repository: it has no " + folder +
                                '/');
    }
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root / folder)) {
      if (entry.path().extension() == ".md") pages.push_back(entry.path().lexically_relative(root));
    }
  }
  std::sort(pages.begin(), pages.end());
  return pages;
}

}  // namespace

std::vector<StalePage> find_stale_pages(const fs::path& root) {
  std::vector<StalePage> stale;
  for (const fs::path& page : markdown_pages(root)) {
    const std::string text = support::read_text(root / page);
    const PageBlocks blocks(fs::absolute(root), page);
    try {
      std::string filled =
          fill_blocks(text, [&blocks](const Marker& marker) { return blocks.text_of(marker); });
      if (support::lines_of(filled) != support::lines_of(text)) {
        stale.push_back({page, std::move(filled)});
      }
    } catch (const support::Error& error) {
      throw support::UsageError(page.string() + ':' + error.what());
    }
  }
  return stale;
}

}  // namespace streams::course
