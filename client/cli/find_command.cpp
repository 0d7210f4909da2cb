#include "client/cli/find_command.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "client/cli/output/page.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/table.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/protocol/wire.hpp"
#include "client/text/advice.hpp"
#include "client/text/arguments.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

/// As scp and rsync take it.
std::string host_prefix(const Match& match) {
  return match.host.empty() ? "" : match.host + ":";
}

std::string shown_place(const Match& match) {
  return match.host.empty() ? shown_path(match.path)
                            : printable(host_prefix(match) + match.path.native());
}

void print_matches(const std::vector<Match>& matches, std::string_view indent) {
  std::vector<Row> rows;
  rows.reserve(matches.size());
  for (const Match& match : matches) {
    rows.push_back({fmt::format("{:.2f}", match.score),
                    relation_phrase(match.relation, match.differences), dimensions_phrase(match),
                    size_phrase(match.size), shown_place(match)});
    add_notes(rows, notes_on(match));
  }
  print_table("><>>", rows, indent);
}

Section examples_section(const Find& query) {
  const std::size_t count = query.examples.size() + query.unlike.size();
  Section section{count == 0 ? "Words" : count == 1 ? "Example" : "Examples", query.words};
  for (const auto* examples : {&query.examples, &query.unlike}) {
    for (const Example& example : *examples) {
      section.cards.push_back({.source = example,
                               .file = {.path = example.path},
                               .note = examples == &query.unlike ? "less like this" : ""});
    }
  }
  return section;
}

/// `given`, followed by those of `examples` that are no file and do not look like the name of one.
/// Empty if there are none of those.
std::string words_among(const std::vector<std::string>& examples, const std::string& given) {
  std::string words;
  for (const std::string& example : examples) {
    std::error_code unknown;
    if (!is_stream(example) && example.find_first_of("/._") == std::string::npos &&
        !std::filesystem::exists(example, unknown)) {
      words.append(" ").append(example);
    }
  }
  return words.empty() ? "" : (given + words).substr(given.empty() ? 1 : 0);
}

}  // namespace

Syntax FindCommand::common_syntax() {
  return {.usage = "[EXAMPLE]... [--words TEXT] [OPTION]...",
          .description = "",
          .parameters = joined({
              {{"", &examples_, "EXAMPLE", "A picture to search with; it need not be indexed"}},
              options_.parameters(),
              {{"--each", &each_, "", "Make one query of each example"},
               {"--json", &json_, "", "Print one JSON object for each query"},
               {"--paths", &paths_, "", "Print only the paths, one a line"},
               {"-0,--null", &null_, "", "Print only the paths, each ended by a NUL"},
               {"--html", &html_, "FILE", "Write a contact sheet with thumbnails"}},
          }),
          .exclusive = {{"--json", "--paths", "--null", "--html"}}};
}

Exit FindCommand::run() {
  if (examples_.empty() && (each_ || !options_.words)) {
    throw Error(ErrorCode::kBadRequest,
                each_ ? "--each needs at least one EXAMPLE"
                      : "find needs an EXAMPLE or --words TEXT; see '" + name_ + " --help'");
  }
  std::optional<Page> page(html_);

  request_ = options_.request({}, /*is_for_window=*/false);
  if (each_) {
    ask_each();
  } else {
    request_.examples = examples_from(examples_);
    ask_together();
  }

  if (page) {
    write_contact_sheet(*page, "Similar pictures", subtitle(), sections_);
  }
  notify_borrowed(borrowed_);
  notify_omissions(omissions_);
  if (has_failed_) {
    return Exit::kError;
  }
  return matches_ > 0 ? Exit::kDone : Exit::kNothingFound;
}

void FindCommand::ask_each() {
  for (const std::string& example : examples_) {
    ask_alone(example);
  }
}

bool FindCommand::is_filtered() const {
  return options_.after || options_.before || options_.camera || options_.min_side ||
         options_.min_score;
}

/// Otherwise, pictures whose meaning is not known yet are still found by their look.
bool FindCommand::is_by_meaning_alone() const {
  return options_.words || options_.by == "meaning";
}

std::string FindCommand::no_match_phrase(const Answer& answer) const {
  if (is_by_meaning_alone() && answer.uncovered > 0) {
    return "no match so far";
  }
  if (options_.words && examples_.empty() && !options_.min_score) {
    return fmt::format("no picture{} matches \"{}\"; --min-score 0 lists the nearest",
                       is_filtered() ? " that passes the filters" : "", *options_.words);
  }
  return is_filtered() ? "no match passes the filters" : "no match";
}

void FindCommand::ask_together() {
  try {
    ask();
  } catch (const Error& error) {
    const std::string words = words_among(examples_, options_.words.value_or(""));
    if (error.code() != ErrorCode::kNotFound || words.empty()) {
      throw;
    }
    throw Error(error.code(), fmt::format("{}; to search by words, use --words {}", error.what(),
                                          shell_word(words)));
  }
}

void FindCommand::ask() {
  Answer found = answer(request_, html_ ? &previews_ : nullptr);
  show(found, no_match_phrase(found));
  matches_ += found.matches.size();
  omissions_ = {std::max(omissions_.pending, found.pending), std::move(found.offline),
                is_by_meaning_alone() ? found.uncovered.value_or(0) : 0};
  borrowed_ = std::move(found.borrowed);
}

/// An example that fails gets an answer too, so that answers and examples stay in step.
void FindCommand::ask_alone(const std::string& argument) {
  request_.examples = {{.path = argument, .bytes = {}}};
  try {
    request_.examples[0] = example_from(argument);
    ask();
  } catch (const Error& error) {
    if (is_daemon_gone(error) || error.code() == ErrorCode::kBadRanking ||
        error.code() == ErrorCode::kMeaningOff) {
      throw;
    }
    has_failed_ = true;
    notify(error.what());

    Answer empty;
    empty.examples = {request_.examples[0].bytes ? "-" : request_.examples[0].path};
    json_ ? print(wire::failed_answer_line(empty, error)) : show(empty, error.what());
  }
  flush_output();
}

/// `if_empty` says why there are no matches.
void FindCommand::show(const Answer& answer, const std::string& if_empty) {
  if (json_) {
    print(wire::json_line(answer));
  } else if (paths_ || null_) {
    print_paths(answer.matches);
  } else if (html_) {
    add_sections(answer, if_empty);
  } else if (each_) {
    print(shown_path(answer.examples.at(0)) + "\n");
    print_matches(answer.matches, "  ");
    print(answer.matches.empty() ? fmt::format("  ({})\n\n", printable(if_empty)) : "\n");
  } else if (answer.matches.empty()) {
    notify(if_empty);
  } else {
    print_matches(answer.matches, "");
  }
}

void FindCommand::print_paths(const std::vector<Match>& matches) const {
  const char ending = null_ ? '\0' : '\n';
  for (const Match& match : matches) {
    print((output_is_terminal() ? shown_place(match) : host_prefix(match) + match.path.native()) +
          ending);
  }
  if (each_) {
    print({&ending, 1});
  }
}

void FindCommand::add_sections(const Answer& answer, const std::string& if_empty) {
  sections_.push_back(examples_section(request_));
  if (answer.matches.empty()) {
    sections_.back().remark = if_empty;
  }

  for (std::size_t at = 0; const Match& match : answer.matches) {
    // A ranking of the user's own mixes the relations, and its order is what was asked for.
    const std::string heading =
        options_.by || options_.words ? "Matches" : relation_heading(match.relation);
    if (sections_.back().heading != heading) {
      sections_.push_back({heading, ""});
    }
    Section& section = sections_.back();
    section.cards.push_back(card_of(
        match,
        fmt::format("{:.2f} {}", match.score, relation_phrase(match.relation, match.differences))));
    if (at < previews_.size()) {
      section.cards.back().preview = std::move(previews_[at++]);
    }
    section.remark = number_phrase(section.cards.size());
  }
  previews_.clear();
}

std::string FindCommand::subtitle() const {
  return count_phrase(matches_, "picture") + " found" +
         (options_.by ? ", ranked by " + *options_.by : "") + "." + omissions_.remark();
}

}  // namespace akin::cli
