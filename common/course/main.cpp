/// @file
/// streams-course: the steps of `make run`, `make results` and `make pages` that need the tools.
#include <unistd.h>

#include <cstdio>
#include <memory>

#include "cli/command.hpp"
#include "course/lesson_timelines.hpp"
#include "course/pages.hpp"
#include "render/terminal.hpp"
#include "support/columns.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "trace/reader.hpp"
#include "trace/writer.hpp"

namespace streams::course {
namespace {

struct Arguments {
  std::string program;
  std::string json;
  std::string output;
  std::string destination;
  std::string parts;
  std::vector<std::string> lesson_arguments;
  std::vector<std::string> runs;
  bool check = false;
  bool findings_only = false;
};

void say(const std::string& line) { std::puts(support::printable(line).c_str()); }

LessonTrace trace_to_draw(const Arguments& arguments) {
  LessonResults results;
  results.simulated = !arguments.parts.empty();
  results.ended_early = true;  // A lesson that crashes writes no results.
  std::error_code missing;
  if (std::filesystem::file_size(arguments.json, missing) > 0 && !missing) {
    results = read_lesson_results(arguments.json);
  }
  if (!arguments.parts.empty()) {
    std::optional<trace::Trace> whole = trace::merge_parts(arguments.parts);
    if (whole) return cut_to_variants(std::move(*whole), results);
  }
  std::vector<std::string> command = arguments.lesson_arguments;
  command.insert(command.begin(), arguments.program);
  return record_lesson(command, results);
}

int draw_timelines(const Arguments& arguments) {
  const LessonTrace recorded = trace_to_draw(arguments);
  const render::TerminalStyle style = render::detect_terminal(STDOUT_FILENO);
  const std::vector<render::Timeline> timelines = timelines_of(recorded);
  std::string findings;
  if (arguments.findings_only) {
    for (const render::Timeline& timeline : timelines) {
      findings +=
          timeline.title + ": " + (timeline.note.empty() ? "no findings" : timeline.note) + '\n';
    }
  } else {
    std::fputs(render::to_terminal(timelines, style).c_str(), stdout);
  }
  for (const std::string& finding : support::lines_of(findings + recorded.errors)) {
    for (const std::string& line : support::wrap(finding, style.width - 2)) say("  " + line);
  }
  trace::write_trace(arguments.destination, recorded.trace);
  return 0;
}

int store_results(const Arguments& arguments) {
  const std::vector<std::string> left_out =
      store(arguments.json, support::read_text(arguments.output), trace_to_draw(arguments),
            arguments.destination);
  say("Stored under " + arguments.destination + "/.");
  for (const std::string& variant : left_out) {
    say("'" + variant + "' is in the pictures, but too long for the stored trace.");
  }
  return 0;
}

std::vector<LessonResults> read_runs(const Arguments& arguments) {
  std::vector<LessonResults> runs;
  runs.reserve(arguments.runs.size());
  for (const std::string& path : arguments.runs) runs.push_back(read_lesson_results(path));
  return runs;
}

int print_typical_run(const Arguments& arguments) {
  say(arguments.runs[typical_run(read_runs(arguments))]);
  return 0;
}

int update_pages(const Arguments& arguments) {
  const std::vector<StalePage> stale = find_stale_pages(arguments.destination);
  for (const StalePage& page : stale) {
    if (!arguments.check) support::write_file(arguments.destination / page.path, page.text);
    say(page.path.string() + (arguments.check ? " is out of date: run make pages" : " updated"));
  }
  if (stale.empty()) say("Every page is up to date.");
  return arguments.check && !stale.empty() ? 1 : 0;
}

std::vector<cli::Command> commands() {
  const auto given = std::make_shared<Arguments>();
  const auto program = cli::positional("PROGRAM", &given->program, "a lesson");
  const auto json = cli::positional("JSON", &given->json, "what its --json-file wrote");
  const auto runs = cli::after_dashes("JSON...", given->runs, "what each run's --json-file wrote");
  return {
      {"timelines",
       "record a lesson and draw its variants",
       {program, json, cli::positional("TRACE", &given->destination, "where to keep the trace"),
        cli::option("--parts", "PATH", &given->parts,
                    "the STREAMSCOPE_TRACE of the run that wrote JSON"),
        cli::flag("--findings-only", given->findings_only, "streams-sketch has drawn them"),
        cli::after_dashes("ARGS", given->lesson_arguments, "the lesson's arguments")},
       [given] { return draw_timelines(*given); }},
      {"store",
       "record a lesson and store it with the results of an unrecorded run",
       {program, json, cli::positional("OUTPUT", &given->output, "what that run printed"),
        cli::positional("FOLDER", &given->destination, "where results are kept")},
       [given] { return store_results(*given); }},
      {"typical",
       "name the most typical of a lesson's runs",
       {runs},
       [given] { return print_typical_run(*given); }},
      {"agree",
       "exit with 1 unless a lesson's runs agree closely",
       {runs},
       [given] { return runs_agree(read_runs(*given)) ? 0 : 1; }},
      {"pages",
       "fill the generated blocks of the Markdown pages",
       {cli::positional("ROOT", &given->destination, "the repository"),
        cli::flag("--check", given->check, "change nothing; exit with 1 if a page is out of date")},
       [given] { return update_pages(*given); }}};
}

}  // namespace
}  // namespace streams::course

int main(int argc, char** argv) {
  return streams::cli::run({"streams-course", "Draws, stores and publishes the lessons' results.",
                            streams::course::commands()},
                           argc, argv);
}
