/// @file
/// `streamscope generate`: the man page and bash completion, from the table of commands.
#include <fmt/format.h>

#include <memory>

#include "cli/command.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/replacing.hpp"
#include "support/text.hpp"

namespace streams::scope {
namespace {

using ParameterKind = cli::Parameter::Kind;

struct GenerateOptions {
  std::string what;
  std::string output;
};

std::string roff(std::string_view text) {
  return "\\&" + support::replace_all(support::replace_all(text, "\\", "\\e"), "-", "\\-");
}

/// A parameter as the user writes it, with `separator` between the spellings of an option.
std::string spelling(const cli::Parameter& parameter, std::string_view separator) {
  const std::string names = support::replace_all(parameter.names, ",", separator);
  if (parameter.kind == ParameterKind::after_dashes) return "-- " + parameter.value;
  return std::string(support::trim(names + " " + parameter.value));
}

std::string man_section(const cli::Command& command) {
  std::string synopsis = "streamscope " + command.name;
  std::string details;
  for (const cli::Parameter& parameter : command.parameters) {
    const bool optional = !parameter.names.empty() || parameter.kind == ParameterKind::optional;
    const std::string words = spelling(parameter, "|");
    synopsis += optional ? " [" + words + "]" : " " + words;
    details +=
        fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(spelling(parameter, ", ")), roff(parameter.help));
  }
  return fmt::format(".SS {}\n{}\n.PP\n\\fB{}\\fR\n{}", command.name, roff(command.summary),
                     roff(synopsis), details);
}

std::string man_page(const std::vector<cli::Command>& commands) {
  std::string sections;
  for (const cli::Command& command : commands) sections += man_section(command);
  return fmt::format(R"(.TH STREAMSCOPE 1 "" "CUDA Streams Lab {}"
.nh
.ad l
.SH NAME
streamscope \- tell why a CUDA program's streams did not overlap
.SH SYNOPSIS
.B streamscope
.I COMMAND
.RI [ ARGUMENTS ]
.SH DESCRIPTION
Records a program on a GPU, or runs its source on a simulator, and reports what kept its work
from overlapping, what that costs, and which operations race.
Traces are Chrome Trace Event JSON, and also open in Perfetto.
Those of PyTorch's profiler and Nsight Systems are read too.
.SH COMMANDS
{}.SH EXIT STATUS
.B run
and
.B sim
pass the program's own status through.
Otherwise: 0 for success; 1 for a failure, or an error finding in
.BR check ;
2 for bad usage or input; 4 for a trace that is incomplete, or from a GPU, in
.BR check ;
77 if this machine cannot do it.
)",
                     cli::version(), sections);
}

std::string bash_completion(const std::vector<cli::Command>& commands) {
  std::string names;
  std::string cases;
  for (const cli::Command& command : commands) {
    std::string options = "--help";
    for (const cli::Parameter& parameter : command.parameters) {
      if (!parameter.names.empty())
        options += " " + support::replace_all(parameter.names, ",", " ");
    }
    names += command.name + " ";
    cases += fmt::format("      {}) offered={} ;;\n", command.name, support::quote_shell(options));
  }
  return fmt::format(R"sh(# shellcheck shell=bash
# Completion for streamscope. Where it offers nothing, bash completes file names.
_streamscope() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} offered=
  if ((COMP_CWORD == 1)); then
    offered='{}--help --version'
  elif [[ $current == -* && " ${{COMP_WORDS[*]:0:COMP_CWORD}} " != *' -- '* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$offered" -- "$current")
}}
complete -o default -F _streamscope streamscope
)sh",
                     names, cases);
}

int generate(const GenerateOptions& options) {
  if (options.what != "man" && options.what != "bash") {
    throw support::UsageError("cannot generate '" + options.what + "'; choose man or bash");
  }
  const std::vector<cli::Command> commands = cli::registered_commands();
  const std::string text = options.what == "man" ? man_page(commands) : bash_completion(commands);
  if (options.output.empty()) {
    fmt::print("{}", text);
  } else {
    require_replaceable(options.output, options.what == "man" ? support::FileKind::Manual
                                                              : support::FileKind::Completion);
    support::write_file(options.output, text);
  }
  return 0;
}

cli::Command generate_command() {
  const auto options = std::make_shared<GenerateOptions>();
  return {"generate",
          "print the man page or the bash completion script",
          {cli::option("-o,--output", "FILE", &options->output, "write it here, not to stdout"),
           cli::positional("WHAT", &options->what, "man or bash")},
          [options] { return generate(*options); }};
}

const cli::Registration generate_registration{generate_command};

}  // namespace
}  // namespace streams::scope
