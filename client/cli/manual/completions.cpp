#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "client/cli/command.hpp"
#include "client/cli/manual/manual.hpp"

namespace akin::cli {
namespace {

using Words = std::vector<std::string>;

constexpr const char* kBashScript = R"(# Completion of akin for bash.
_akin() {{
  local current=$2 previous=$3 options='' operands=none
  COMPREPLY=()
  [[ $previous != = ]] || previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  if ((COMP_CWORD == 1)); then
    mapfile -t COMPREPLY < <(compgen -W '{} --help --version' -- "$current")
    return
  fi

  case ${{COMP_WORDS[1]}} in
{}  esac

  [[ $current != -* ]] || operands="$options --help"
  case $operands in
    none) ;;
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    *) mapfile -t COMPREPLY < <(compgen -W "$operands" -- "$current") ;;
  esac
}}
complete -F _akin akin
)";

constexpr const char* kZshScript = R"(#compdef akin

local -a subcommands=(
{})
if ((CURRENT == 2)); then
  _describe command subcommands
  return
fi

shift words
((CURRENT--))
case $words[1] in
{}esac
)";

Words names_of(const Parameter& parameter) {
  Words names;
  if (parameter.letter() != '\0') {
    names.push_back({'-', parameter.letter()});
  }
  if (parameter.is_option()) {
    names.emplace_back(parameter.label());
  }
  return names;
}

/// "files", "folders", "none", or the words to choose from.
std::string values_of(const Parameter& parameter) {
  if (!parameter.choices.empty()) {
    return fmt::format("{}", fmt::join(parameter.choices, " "));
  }
  if (parameter.value == "RANKING") {
    return "look meaning color texture shape hash color+texture+shape";
  }
  constexpr std::array<std::string_view, 6> kFree = {"",       "COUNT", "DATE",
                                                     "PIXELS", "SCORE", "TEXT"};
  if (std::ranges::count(kFree, parameter.value) > 0) {
    return "none";
  }
  return parameter.value == "DIR" ? "folders" : "files";
}

/// For use between single quotes, and in zsh's descriptions.
std::string plain(std::string text) {
  std::erase_if(text, [](char letter) {
    return std::string_view("'[]:").find(letter) != std::string_view::npos;
  });
  return text;
}

std::string zsh_action(const Parameter& parameter) {
  const std::string values = values_of(parameter);
  const std::string action = values == "files"     ? "_files"
                             : values == "folders" ? "_files -/"
                             : values == "none"    ? " "
                                                   : "(" + values + ")";
  return parameter.value.empty() ? "" : ":" + parameter.value + ":" + action;
}

std::string fish_values(const Parameter& parameter) {
  const std::string values = values_of(parameter);
  const std::string source = values == "files"     ? " -F"
                             : values == "folders" ? " -f -a '(__fish_complete_directories)'"
                             : values == "none"    ? " -f"
                                                   : " -f -a '" + values + "'";
  return (!parameter.is_option() || parameter.value.empty() ? "" : " -r") + source;
}

}  // namespace

std::string bash_completion() {
  Words names;
  std::string cases;
  for (const CommandEntry& entry : commands()) {
    names.emplace_back(entry.name);
    Words options;
    std::string operands = "none";
    std::string after_options;
    for (const Parameter& parameter : entry.make()->syntax().parameters) {
      std::ranges::copy(names_of(parameter), std::back_inserter(options));
      if (!parameter.is_option()) {
        operands = values_of(parameter);
      } else if (!parameter.value.empty()) {
        after_options += fmt::format("      [[ $previous != @({}) ]] || operands='{}'\n",
                                     fmt::join(names_of(parameter), "|"), values_of(parameter));
      }
    }
    cases += fmt::format("    {})\n      options='{}' operands='{}'\n{}      ;;\n", entry.name,
                         fmt::join(options, " "), operands, after_options);
  }
  return fmt::format(kBashScript, fmt::join(names, " "), cases);
}

std::string zsh_completion() {
  std::string summaries;
  std::string cases;
  for (const CommandEntry& entry : commands()) {
    summaries += fmt::format("  '{}:{}'\n", entry.name, plain(entry.summary));
    cases += fmt::format("  {}) _arguments -S '--help[Show the help]'", entry.name);
    for (const Parameter& parameter : entry.make()->syntax().parameters) {
      const char* repeats = parameter.repeats() ? "*" : "";
      if (!parameter.is_option()) {
        cases += fmt::format(" \\\n    '{}{}'", repeats, zsh_action(parameter));
      }
      for (const std::string& name : names_of(parameter)) {
        cases += fmt::format(" \\\n    '{}{}[{}]{}'", repeats, name, plain(parameter.help),
                             zsh_action(parameter));
      }
    }
    cases += " ;;\n";
  }
  return fmt::format(kZshScript, summaries, cases);
}

std::string fish_completion() {
  std::string script = "# Completion of akin for fish.\ncomplete -c akin -f\n";
  for (const CommandEntry& entry : commands()) {
    script += fmt::format("complete -c akin -n __fish_use_subcommand -a {} -d '{}'\n", entry.name,
                          plain(entry.summary));
    for (const Parameter& parameter : entry.make()->syntax().parameters) {
      script += fmt::format("complete -c akin -n '__fish_seen_subcommand_from {}'", entry.name);
      for (const std::string& name : names_of(parameter)) {
        script += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      }
      script += fish_values(parameter);
      script += !parameter.is_option() ? "\n" : fmt::format(" -d '{}'\n", plain(parameter.help));
    }
  }
  return script;
}

}  // namespace akin::cli
