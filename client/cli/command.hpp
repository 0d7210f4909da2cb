#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace akin::cli {

/// As grep's.
enum class Exit { kDone = 0, kNothingFound = 1, kError = 2 };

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

class Command {
 public:
  virtual ~Command() = default;

  /// The parameters' targets are members of this object.
  virtual Syntax syntax() = 0;

  /// Once the targets are filled. Throws Error.
  virtual Exit run() = 0;
};

struct CommandEntry {
  const char* name;
  const char* summary;
  std::unique_ptr<Command> (*make)();
};

/// In the order that --help lists them.
std::span<const CommandEntry> commands();

std::unique_ptr<Command> make_check();
std::unique_ptr<Command> make_compare();
std::unique_ptr<Command> make_dupes();
std::unique_ptr<Command> make_eval();
std::unique_ptr<Command> make_export();
std::unique_ptr<Command> make_find();
std::unique_ptr<Command> make_import();
std::unique_ptr<Command> make_integrate();
std::unique_ptr<Command> make_signature();
std::unique_ptr<Command> make_status();
std::unique_ptr<Command> make_stop();
std::unique_ptr<Command> make_train();
std::unique_ptr<Command> make_unwatch();
std::unique_ptr<Command> make_wait();
std::unique_ptr<Command> make_watch();

}  // namespace akin::cli
