#include "client/text/syntax.hpp"

#include <fmt/format.h>
#include <getopt.h>

#include <algorithm>
#include <charconv>

#include "akin/protocol.hpp"
#include "client/text/phrases.hpp"

namespace akin {
namespace {

using Values = std::vector<std::string>;

// What getopt_long() returns. A parameter's code is its position, counted from past every letter.
constexpr int kOperandCode = 1;
constexpr int kHelpCode = 'h';
constexpr int kNoValueCode = ':';
constexpr int kFirstParameterCode = 256;

[[noreturn]] void refuse_arguments(const std::string& mistake) {
  throw Error(ErrorCode::kBadRequest, mistake);
}

void store(const std::string& /*value*/, bool* flag) {
  *flag = true;
}

void store(const std::string& value, std::optional<std::string>* text) {
  *text = value;
}

void store(const std::string& value, Values* list) {
  list->push_back(value);
}

void store(const std::string& value, std::optional<std::uint32_t>* count) {
  const char* end = value.data() + value.size();
  std::uint32_t number = 0;
  if (std::from_chars(value.data(), end, number).ptr != end || number < 1 || number > kMaxCount) {
    refuse_arguments(fmt::format("the count must be from 1 to {}, not {}", kMaxCount, value));
  }
  *count = number;
}

/// Fills the targets of one command's parameters.
class Parser {
 public:
  explicit Parser(const Syntax& syntax) : syntax_(syntax) {
    int code = kFirstParameterCode;
    for (const Parameter& parameter : syntax.parameters) {
      const bool takes_value = !parameter.value.empty();
      if (parameter.is_option()) {
        options_.push_back({parameter.label().substr(2).data(),
                            takes_value ? required_argument : no_argument, nullptr, code});
      }
      if (parameter.letter() != '\0') {
        letters_.append(1, parameter.letter()).append(takes_value ? ":" : "");
      }
      ++code;
    }
    options_.push_back({"help", no_argument, nullptr, kHelpCode});
    options_.emplace_back();
  }

  bool read(std::span<char* const> words) {
    const auto next = [&] {
      return getopt_long(static_cast<int>(words.size()), words.data(), letters_.c_str(),
                         options_.data(), nullptr);
    };
    for (int code = next(); code != -1; code = next()) {
      if (code == kHelpCode) {
        return false;
      }
      if (code == kOperandCode) {
        take_operand(optarg);
      } else if (const Parameter* parameter = parameter_with(code)) {
        take(*parameter, optarg == nullptr ? "" : optarg);
      } else {
        refuse_option(code, words[optind - 1]);
      }
    }

    for (const char* word : words.subspan(optind)) {
      take_operand(word);
    }
    check_combination();
    return true;
  }

 private:
  const Parameter* parameter_with(int code) const {
    if (code >= kFirstParameterCode) {
      return &syntax_.parameters[code - kFirstParameterCode];
    }
    const auto found = std::ranges::find(syntax_.parameters, code, &Parameter::letter);
    return found == syntax_.parameters.end() ? nullptr : &*found;
  }

  bool is_given(std::string_view label) const {
    return std::ranges::find(given_, label) != given_.end();
  }

  [[noreturn]] void refuse_option(int code, std::string_view word) const {
    if (const Parameter* parameter = optopt == 0 ? nullptr : parameter_with(optopt)) {
      refuse_arguments(code == kNoValueCode
                           ? fmt::format("{} needs its {}", parameter->label(), parameter->value)
                           : fmt::format("{} takes no value", parameter->label()));
    }
    refuse_arguments(optopt == 0 || optopt == kHelpCode
                         ? fmt::format("there is no option {}", word)
                         : fmt::format("there is no option -{:c} (put -- before names that start "
                                       "with a dash)",
                                       static_cast<char>(optopt)));
  }

  void take_operand(const std::string& value) {
    const auto found = std::ranges::find_if(syntax_.parameters, [&](const Parameter& parameter) {
      return !parameter.is_option() && (parameter.repeats() || !is_given(parameter.label()));
    });
    if (found == syntax_.parameters.end()) {
      refuse_arguments(value + " is one argument too many");
    }
    take(*found, value);
  }

  void take(const Parameter& parameter, const std::string& value) {
    // Otherwise "--html --json" would write a page named --json.
    if (parameter.is_option() && value.starts_with("--") &&
        std::ranges::count(syntax_.parameters, value, &Parameter::label) > 0) {
      refuse_arguments(
          fmt::format("{} needs its {} before {}", parameter.label(), parameter.value, value));
    }
    // Otherwise "--against a --against b" would pass over a without a word.
    if (std::holds_alternative<std::optional<std::string>*>(parameter.target) &&
        is_given(parameter.label())) {
      refuse_arguments(fmt::format("{} may be given only once", parameter.label()));
    }
    if (!parameter.choices.empty() && std::ranges::count(parameter.choices, value) == 0) {
      refuse_arguments(fmt::format("{} takes one of {}, not {}", parameter.label(),
                                   list_phrase(parameter.choices), value));
    }

    std::visit([&](auto* target) { store(value, target); }, parameter.target);
    if (!is_given(parameter.label())) {
      given_.push_back(parameter.label());
    }
  }

  void check_combination() const {
    for (const Parameter& parameter : syntax_.parameters) {
      if (parameter.required && !is_given(parameter.label())) {
        refuse_arguments(spelling(parameter) + " is required");
      }
    }

    for (const Values& labels : syntax_.exclusive) {
      Values given;
      std::ranges::copy_if(labels, std::back_inserter(given),
                           [&](const std::string& label) { return is_given(label); });
      if (given.size() > 1) {
        refuse_arguments(given[0] + " cannot be used with " + given[1]);
      }
    }
  }

  const Syntax& syntax_;
  /// "-" hands out operands in their place, whatever POSIXLY_CORRECT says; ":" keeps getopt quiet.
  std::string letters_ = "-:h";
  std::vector<option> options_;
  std::vector<std::string_view> given_;
};

}  // namespace

std::vector<Parameter> joined(std::initializer_list<std::vector<Parameter>> lists) {
  std::vector<Parameter> all;
  for (const std::vector<Parameter>& list : lists) {
    all.insert(all.end(), list.begin(), list.end());
  }
  return all;
}

bool parse(const std::string& command, const Syntax& syntax, std::span<char* const> words) {
  try {
    return Parser(syntax).read(words);
  } catch (const Error& mistake) {
    refuse_arguments(fmt::format("{}; see '{} --help'", mistake.what(), command));
  }
}

std::string help(const std::string& command, const Syntax& syntax) {
  std::string text = fmt::format("Usage: {}{}{}\n\n{}\n\n", command,
                                 syntax.usage.empty() ? "" : " ", syntax.usage, syntax.description);
  for (const Parameter& parameter : syntax.parameters) {
    text += fmt::format("  {:<18} {}\n", spelling(parameter), parameter.help);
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

}  // namespace akin
