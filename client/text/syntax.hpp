#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace akin {

/// One option or positional argument. Parsing, --help, the manual page and the shells' completions
/// are all made from these.
struct Parameter {
  /// "-n,--count" for an option; empty for a positional argument.
  std::string names;
  std::variant<bool*, std::optional<std::uint32_t>*, std::optional<std::string>*,
               std::vector<std::string>*>
      target;
  /// Stands for the value, as "DIR" does. Empty for a flag.
  std::string value;
  std::string help;
  bool required = false;
  /// The only values allowed, if there are any.
  std::vector<std::string> choices = {};

  bool is_option() const { return !names.empty(); }
  bool repeats() const { return std::holds_alternative<std::vector<std::string>*>(target); }

  /// "--count" for an option, "DIR" for a positional argument. A NUL follows it.
  std::string_view label() const {
    return is_option() ? std::string_view(names).substr(names.find("--")) : value;
  }

  /// 'n' for "-n,--count"; NUL where there is no short form.
  char letter() const { return is_option() && !names.starts_with("--") ? names[1] : '\0'; }
};

struct Syntax {
  /// What follows the command's name.
  std::string usage;
  /// Paragraphs, wrapped to 80 columns.
  std::string description;
  std::vector<Parameter> parameters = {};
  /// Sets of parameters, by their labels, of which at most one may be given.
  std::vector<std::vector<std::string>> exclusive = {};
  std::vector<std::string> examples = {};
};

std::vector<Parameter> joined(std::initializer_list<std::vector<Parameter>> lists);

/// Fills the syntax's targets from `words`, but for the first. Returns false if they ask for help
/// instead. `command` is as the user types it: "akin find". Throws Error. Once a process, as getopt
/// keeps state.
bool parse(const std::string& command, const Syntax& syntax, std::span<char* const> words);

std::string help(const std::string& command, const Syntax& syntax);

/// "-n, --count COUNT".
std::string spelling(const Parameter& parameter);

}  // namespace akin
