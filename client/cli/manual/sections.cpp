#include <fmt/format.h>

#include <sstream>

#include "client/cli/command.hpp"
#include "client/cli/manual/manual.hpp"

namespace akin::cli {
namespace {

/// One line of text, safe from being read as a request.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    escaped += letter == '-'    ? "\\-"
               : letter == '\\' ? "\\e"
               : letter == '\'' ? "\\(aq"
               : letter == '~'  ? "\\(ti"
                                : std::string(1, letter);
  }
  return escaped + "\n";
}

std::string command_section(std::string_view program, const CommandEntry& entry) {
  const Syntax syntax = entry.make()->syntax();
  std::string text = ".SS " + roff(fmt::format("{} {} {}", program, entry.name, syntax.usage));

  std::istringstream description(syntax.description);
  for (std::string line; std::getline(description, line);) {
    text += line.empty()            ? ".PP\n"
            : line.starts_with(' ') ? ".EX\n" + roff(line) + ".EE\n"
                                    : roff(line);
  }
  for (const Parameter& parameter : syntax.parameters) {
    text += ".TP\n.B " + roff(spelling(parameter)) + roff(parameter.help + ".");
  }

  text += syntax.examples.empty() ? "" : ".PP\n.EX\n";
  for (const std::string& example : syntax.examples) {
    text += roff("$ " + example);
  }
  return text + (syntax.examples.empty() ? "" : ".EE\n");
}

}  // namespace

std::string command_sections(std::string_view program) {
  std::string text;
  for (const CommandEntry& entry : commands()) {
    text += command_section(program, entry);
  }
  return text;
}

}  // namespace akin::cli
