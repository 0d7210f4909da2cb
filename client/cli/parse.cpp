#include "client/cli/parse.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>

#include "akin/protocol.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

using Values = std::vector<std::string>;

void store(const Values& /*values*/, bool* flag) {
  *flag = true;
}

void store(const Values& values, std::optional<std::string>* text) {
  *text = values.back();
}

void store(const Values& values, Values* list) {
  *list = values;
}

// CLI11 would read 010 as octal.
void store(const Values& values, std::optional<std::uint32_t>* count) {
  const std::string& text = values.back();
  const char* end = text.data() + text.size();
  std::uint32_t number = 0;
  if (std::from_chars(text.data(), end, number).ptr != end || number < 1 || number > kMaxCount) {
    throw CLI::ValidationError("the count must be from 1 to " + std::to_string(kMaxCount) +
                               ", not " + text);
  }
  *count = number;
}

CLI::Option* add(CLI::App& app, const Parameter& parameter) {
  if (parameter.value.empty()) {
    return app.add_flag(parameter.names)->disable_flag_override();
  }

  const bool is_positional = parameter.names.empty();
  CLI::Option* option = app.add_option(is_positional ? parameter.value : parameter.names);
  if (std::holds_alternative<Values*>(parameter.target)) {
    // An option takes one value each time: in "--in a b.jpg", b.jpg is an example.
    option->expected(1, -1)->allow_extra_args(is_positional)->take_all();
  } else if (!is_positional) {
    // As with getopt, so that an alias's option can be overridden.
    option->take_last();
  }
  return option->type_name("value")->required(parameter.required);
}

void check_value(const Parameter& parameter, const std::string& value, const Syntax& syntax) {
  // CLI11 would have "--html --json" write a page named --json.
  const bool is_option = value.starts_with("--") &&
                         std::ranges::count(syntax.parameters, value, &Parameter::names) > 0;
  if (is_option && !parameter.names.empty()) {
    throw CLI::ValidationError(parameter.names + " needs its " + parameter.value + " before " +
                               value);
  }
  if (!parameter.choices.empty() && std::ranges::count(parameter.choices, value) == 0) {
    throw CLI::ValidationError(parameter.names + " takes one of " + list_phrase(parameter.choices) +
                               ", not " + value);
  }
}

/// A short option may be anywhere in a group such as "-0n5".
bool may_be_given(const Parameter& parameter, const Values& arguments) {
  const bool is_long_only = parameter.names.starts_with("--");
  const std::string_view start = is_long_only ? std::string_view(parameter.names) : "-";
  return parameter.names.empty() || std::ranges::any_of(arguments, [&](const std::string& word) {
           return word.starts_with(start);
         });
}

/// CLI11 reads "[a,b]" as a list, and "{}", "%%" and "++" as marks. Here they are file names.
std::string literal(std::string_view argument) {
  const bool is_special = (argument.starts_with('[') && argument.ends_with(']')) ||
                          argument == "{}" || argument == "%%" || argument == "++";
  return std::string(is_special ? "./" : "").append(argument);
}

}  // namespace

bool parse(const std::string& command, const Syntax& syntax, std::span<char* const> arguments) {
  CLI::App app;
  Values reversed(arguments.size());
  std::ranges::transform(arguments, reversed.rbegin(), literal);

  // Setting up all of a command's options would take a seventh of this process's instructions.
  std::vector<std::pair<const Parameter*, const CLI::Option*>> options;
  for (const Parameter& parameter : syntax.parameters) {
    if (may_be_given(parameter, reversed)) {
      options.emplace_back(&parameter, add(app, parameter));
    }
  }

  try {
    app.parse(std::move(reversed));

    for (const Values& names : syntax.exclusive) {
      Values given;
      std::ranges::copy_if(names, std::back_inserter(given), [&](const std::string& name) {
        const CLI::Option* option = app.get_option_no_throw(name);
        return option != nullptr && option->count() > 0;
      });
      if (given.size() > 1) {
        throw CLI::ValidationError(given[0] + " cannot be used with " + given[1]);
      }
    }

    for (const auto& [parameter, option] : options) {
      if (const Values& values = option->results(); !values.empty()) {
        for (const std::string& value : values) {
          check_value(*parameter, value, syntax);
        }
        std::visit([&](auto* target) { store(values, target); }, parameter->target);
      }
    }
  } catch (const CLI::CallForHelp&) {
    return false;
  } catch (const CLI::ParseError& mistake) {
    throw Error(ErrorCode::kBadRequest,
                std::string(mistake.what()) + "; see 'akin " + command + " --help'");
  }
  return true;
}

}  // namespace akin::cli
