/// @file
/// Runs, explains and draws a program for the page.
#include "playground/answer.hpp"

#include <map>

#include "overlay/overlay.hpp"
#include "playground/challenge.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/quantities.hpp"

namespace streams::playground {
namespace {

using support::Json;

Json words_of(const Line& line) {
  std::vector<std::string> words = line.words;
  words.emplace(words.begin(), verb_forms().at(static_cast<std::size_t>(line.verb)).word);
  return Json::array(words);
}

/// By line: the gravest finding that names it, unless that is only a note.
std::map<std::uint32_t, Json> marks_of(const trace::Trace& trace, const analyze::Report& report) {
  std::map<std::uint32_t, Json> marks;
  for (const analyze::Finding& finding : report.findings) {
    if (finding.severity == analyze::Severity::Note) break;
    const Json mark =
        Json::object({{"id", name(finding.id)}, {"severity", name(finding.severity)}});
    for (const trace::SiteId site : sites_of(trace, finding)) marks.emplace(trace[site].line, mark);
  }
  return marks;
}

Json answer_for(const Program& program, std::string_view challenge) {
  const Source source = to_source(program);
  const Run ran = run(program, source);
  const analyze::Report report = analyze::explain(ran.trace);
  std::map<std::uint32_t, Json> marks = marks_of(ran.trace, report);
  Json verdict;
  if (!challenge.empty()) {
    const Verdict judged = judge(parse(challenge), program, ran, report);
    verdict = Json::object({{"met", judged.met}, {"text", judged.text}});
  }
  const render::Timeline timeline = render::make_timeline(ran.trace, source_name, ran.job);
  return Json::object({
      {"settings", Json::array(program.settings, words_of)},
      {"calls", Json::array(program.calls, words_of)},
      {"lines", Json::array(source.call_lines)},
      {"marks", Json::array(source.call_lines, [&](std::uint32_t line) { return marks[line]; })},
      {"code", source.text},
      {"job", Json::array({source.job_line, source.job_end_line})},
      {"time", support::duration_text(ran.job.time.duration())},
      {"verdict", verdict},
      {"timeline", render::to_page_data(ran.trace, timeline, overlay::from_report(report))},
  });
}

}  // namespace

std::string forms() {
  const auto choice = [](const Choice& each) {
    return Json::object({{"word", each.word}, {"label", each.label}});
  };
  const auto field = [&](Field which) {
    const FieldForm& form = field_forms().at(static_cast<std::size_t>(which));
    return Json::object({{"name", form.name}, {"choices", Json::array(form.choices, choice)}});
  };
  const VerbForm& first_call = verb_forms().at(static_cast<std::size_t>(Verb::Upload));
  return Json::array(verb_forms(),
                     [&](const VerbForm& verb) {
                       return Json::object({{"word", verb.word},
                                            {"label", verb.label},
                                            {"isCall", &verb >= &first_call},
                                            {"fields", Json::array(verb.fields, field)}});
                     })
      .text();
}

std::string answer(std::string_view text, std::string_view challenge) {
  try {
    return answer_for(parse(text), challenge).text();
  } catch (const support::Error& error) {
    return Json::object({{"error", error.what()}}).text();
  }
}

}  // namespace streams::playground
