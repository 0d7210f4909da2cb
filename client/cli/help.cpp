#include "client/cli/help.hpp"

#include <fmt/core.h>

namespace akin::cli {

std::string overview() {
  std::string text =
      "akin finds the pictures that look like a given one.\n\n"
      "Usage: akin COMMAND [ARGUMENT]...\n\nCommands:\n";
  for (const CommandEntry& entry : commands()) {
    text += fmt::format("  {:<11}{}\n", entry.name, entry.summary);
  }
  return text +
         "\nTo start:\n"
         "  akin watch ~/Pictures\n"
         "  akin find photo.jpg\n\n"
         "'akin COMMAND --help' describes a command, and 'akin --version' names the release.\n"
         "Exit status: 0 done, 1 nothing found, 2 error.\n";
}

std::string help(const std::string& command, const Syntax& syntax) {
  std::string text = fmt::format("Usage: akin {}{}{}\n\n{}\n\n", command,
                                 syntax.usage.empty() ? "" : " ", syntax.usage, syntax.description);
  for (const Parameter& parameter : syntax.parameters) {
    text += fmt::format("  {:<19}{}\n", spelling(parameter), parameter.help);
  }
  text += fmt::format("  {:<19}{}\n", "-h, --help", "Show this help");

  text += syntax.examples.empty() ? "" : "\nExamples:\n";
  for (const std::string& example : syntax.examples) {
    text += fmt::format("  {}\n", example);
  }
  return text;
}

std::string spelling(const Parameter& parameter) {
  std::string text = parameter.names;
  if (const std::size_t comma = text.find(','); comma != std::string::npos) {
    text.insert(comma + 1, " ");
  }
  return text.append(text.empty() || parameter.value.empty() ? "" : " ").append(parameter.value);
}

}  // namespace akin::cli
