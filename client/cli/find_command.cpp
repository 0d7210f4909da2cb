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

void FindCommand::answer_each(const FindEach& request, std::vector<Preview>* previews,
                              const std::function<void(const Finding&)>& hand_on) {
  Find first = request.query;
  first.examples = {request.examples.front()};
  hand_on({.answer = answer(first, previews)});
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
    take(answer(request_, html_ ? &previews_ : nullptr));
  } catch (const Error& error) {
    const std::string words = words_among(examples_, options_.words.value_or(""));
    if (error.code() != ErrorCode::kNotFound || words.empty()) {
      throw;
    }
    throw Error(error.code(), fmt::format("{}; to search by words, use --words {}", error.what(),
                                          shell_word(words)));
  }
}

void FindCommand::ask_each() {
  // Enough to share the daemon's scans, and few enough that it keeps to no old view for long.
  constexpr std::size_t kBatchSize = 1024;
  std::vector<Example> batch;
  for (const std::string& argument : examples_) {
    // A stream may be large, and slow to come.
    if (is_stream(argument) || batch.size() == kBatchSize) {
      ask_batch(std::exchange(batch, {}));
    }
    try {
      batch.push_back(example_from(argument));
    } catch (const Error& error) {
      ask_batch(std::exchange(batch, {}));
      take_failure({.path = argument, .bytes = {}}, error);
    }
    if (is_stream(argument)) {
      ask_batch(std::exchange(batch, {}));
    }
  }
  ask_batch(std::move(batch));
}

void FindCommand::ask_batch(std::vector<Example> examples) {
  FindEach request{request_, std::move(examples)};
  request.query.examples.clear();
  while (!request.examples.empty()) {
    std::size_t done = 0;
    try {
      answer_each(request, html_ ? &previews_ : nullptr, [&](const Finding& finding) {
        request_.examples = {request.examples.at(done)};
        if (finding.error) {
          take_failure(request.examples[done], {finding.error->code, finding.error->reason});
        } else {
          take(finding.answer.value());
        }
        flush_output();
        ++done;
      });
    } catch (const Error& error) {
      // A daemon that was replaced may have left without a word, if this waited for its reader.
      const bool is_for_next_daemon = done > 0 && (error.code() == ErrorCode::kStopping ||
                                                   error.code() == ErrorCode::kNoDaemon);
      if (done < request.examples.size() && !is_for_next_daemon) {
        take_failure(request.examples[done++], error);
      }
    }
    request.examples.erase(request.examples.begin(), request.examples.begin() + done);
  }
}

void FindCommand::take(const Answer& found) {
  show(found, no_match_phrase(found));
  matches_ += found.matches.size();
  omissions_ = {std::max(omissions_.pending, found.pending), found.offline,
                is_by_meaning_alone() ? found.uncovered.value_or(0) : 0};
  borrowed_ = found.borrowed;
}

/// An example that fails gets an answer too, so that answers and examples stay in step.
void FindCommand::take_failure(const Example& example, const Error& error) {
  if (is_daemon_gone(error) || error.code() == ErrorCode::kBadRanking ||
      error.code() == ErrorCode::kMeaningOff) {
    throw error;
  }
  has_failed_ = true;
  notify(error.what());

  request_.examples = {example};
  Answer empty;
  empty.examples = {example.bytes ? "-" : example.path};
  json_ ? print(wire::failed_answer_line(empty, error)) : show(empty, error.what());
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
