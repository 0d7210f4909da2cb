#include <fmt/core.h>

#include <algorithm>

#include "client/cli/command.hpp"
#include "client/cli/output/contact_sheet.hpp"
#include "client/cli/output/notices.hpp"
#include "client/cli/output/page.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/table.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/cli/window.hpp"
#include "client/protocol/wire.hpp"
#include "client/text/advice.hpp"
#include "client/text/arguments.hpp"
#include "client/text/phrases.hpp"
#include "client/text/query_options.hpp"

namespace akin::cli {
namespace {

constexpr const char* kFindDescription =
    R"(Lists the indexed pictures that look like the examples: identical files first,
then edited copies, then look-alikes. An example is a path, a file:// URI, or -
for standard input. Several examples make one query.

After 'akin meaning on', matches also show the same kind of thing, and --words
searches by a description, with or without examples. Pictures that do not fit the
words are left out, unless --min-score sets a limit of its own.

Filters narrow the search before it is ranked. A picture's date is that of its
capture, or else of its file. --after counts from the start of its DATE, and
--before up to the start of its own; given one DATE, the two mean all of it.

A RANKING is look or meaning, or is built from color, texture, shape and hash:
  color+texture+shape   one mixed distance, their sum
  color,shape           by colour, and ties by shape
  color:200,shape       the 200 nearest in colour, ordered by shape)";

void print_matches(const std::vector<Match>& matches, std::string_view indent) {
  std::vector<Row> rows;
  rows.reserve(matches.size());
  for (const Match& match : matches) {
    rows.push_back({fmt::format("{:.2f}", match.score),
                    relation_phrase(match.relation, match.differences), dimensions_phrase(match),
                    size_phrase(match.size), shown_path(match.path)});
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

class FindCommand final : public Command {
 public:
  Syntax syntax() override {
    return {
        .usage = "[EXAMPLE]... [--words TEXT] [OPTION]...",
        .description = kFindDescription,
        .parameters = joined({
            {{"", &examples_, "EXAMPLE", "A picture to search with; it need not be indexed"}},
            options_.parameters(),
            {{"--each", &each_, "", "Make one query of each example"},
             {"--json", &json_, "", "Print one JSON object for each query"},
             {"--paths", &paths_, "", "Print only the paths, one a line"},
             {"-0,--null", &null_, "", "Print only the paths, each ended by a NUL"},
             {"--html", &html_, "FILE", "Write a contact sheet with thumbnails"},
             {"--window", &window_, "", "Show the matches in a window"}},
        }),
        .exclusive = {{"--json", "--paths", "--null", "--html", "--window"},
                      {"--each", "--window"}},
        .examples = {"akin find photo.jpg --in ~/Pictures",
                     "akin find --words 'a dog on a beach' --after 2019",
                     "akin find beach1.jpg beach2.jpg --unlike pool.jpg -n 50",
                     "akin find photo.jpg --after 2019-05 --min-side 200 --offline",
                     "akin find logo.png --by shape -0 | xargs -0 ls -l"},
    };
  }

  Exit run() override {
    if (examples_.empty() && (each_ || (!options_.words && !window_))) {
      throw Error(ErrorCode::kBadRequest,
                  each_ ? "--each needs at least one EXAMPLE"
                        : "find needs an EXAMPLE or --words TEXT; see 'akin find --help'");
    }
    if (window_) {
      open_window(wire::request_line(options_.request(examples_, /*is_for_window=*/true)));
    }
    std::optional<Page> page(html_);

    request_ = options_.request({}, /*is_for_window=*/false);
    Client client;
    if (each_) {
      for (const std::string& example : examples_) {
        ask_alone(client, example);
      }
    } else {
      request_.examples = examples_from(examples_);
      ask_together(client);
    }

    if (page) {
      write_contact_sheet(*page, "Similar pictures", subtitle(), sections_);
    }
    notify_borrowed(borrowed_);
    omissions_.notify("add --offline, or see 'akin status'");
    if (has_failed_) {
      return Exit::kError;
    }
    return matches_ > 0 ? Exit::kDone : Exit::kNothingFound;
  }

 private:
  bool is_filtered() const {
    return options_.after || options_.before || options_.camera || options_.min_side ||
           options_.min_score;
  }

  /// Otherwise, pictures whose meaning is not known yet are still found by their look.
  bool is_by_meaning_alone() const { return options_.words || options_.by == "meaning"; }

  std::string no_match_phrase(const Answer& answer) const {
    if (is_by_meaning_alone() && answer.uncovered > 0) {
      return "no match so far";
    }
    if (options_.words && examples_.empty() && !options_.min_score) {
      return fmt::format("no picture{} matches \"{}\"; --min-score 0 lists the nearest",
                         is_filtered() ? " that passes the filters" : "", *options_.words);
    }
    return is_filtered() ? "no match passes the filters" : "no match";
  }

  void ask_together(Client& client) {
    try {
      ask(client);
    } catch (const Error& error) {
      const std::string words = words_among(examples_, options_.words.value_or(""));
      if (error.code() != ErrorCode::kNotFound || words.empty()) {
        throw;
      }
      throw Error(error.code(), fmt::format("{}; to search by words, use --words {}", error.what(),
                                            shell_word(words)));
    }
  }

  void ask(Client& client) {
    Answer answer = call(client, request_);
    show(answer, no_match_phrase(answer));
    matches_ += answer.matches.size();
    omissions_ = {std::max(omissions_.pending, answer.pending), std::move(answer.offline),
                  is_by_meaning_alone() ? answer.uncovered.value_or(0) : 0};
    borrowed_ = std::move(answer.borrowed);
  }

  /// An example that fails gets an answer too, so that answers and examples stay in step.
  void ask_alone(Client& client, const std::string& argument) {
    request_.examples = {{.path = argument, .bytes = {}}};
    try {
      request_.examples[0] = example_from(argument);
      ask(client);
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
  void show(const Answer& answer, const std::string& if_empty) {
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

  void print_paths(const std::vector<Match>& matches) const {
    const char ending = null_ ? '\0' : '\n';
    for (const Match& match : matches) {
      print((output_is_terminal() ? shown_path(match.path) : match.path.native()) + ending);
    }
    if (each_) {
      print({&ending, 1});
    }
  }

  void add_sections(const Answer& answer, const std::string& if_empty) {
    sections_.push_back(examples_section(request_));
    if (answer.matches.empty()) {
      sections_.back().remark = if_empty;
    }

    for (const Match& match : answer.matches) {
      // A ranking of the user's own mixes the relations, and its order is what was asked for.
      const std::string heading =
          options_.by || options_.words ? "Matches" : relation_heading(match.relation);
      if (sections_.back().heading != heading) {
        sections_.push_back({heading, ""});
      }
      Section& section = sections_.back();
      section.cards.push_back(
          card_of(match, fmt::format("{:.2f} {}", match.score,
                                     relation_phrase(match.relation, match.differences))));
      section.remark = number_phrase(section.cards.size());
    }
  }

  std::string subtitle() const {
    return count_phrase(matches_, "picture") + " found" +
           (options_.by ? ", ranked by " + *options_.by : "") + "." + omissions_.remark();
  }

  std::vector<std::string> examples_;
  FindOptions options_;
  std::optional<std::string> html_;
  bool each_ = false;
  bool json_ = false;
  bool paths_ = false;
  bool null_ = false;
  bool window_ = false;

  Find request_;
  std::vector<Section> sections_;
  std::vector<Path> borrowed_;
  std::uint64_t matches_ = 0;
  Omissions omissions_;
  bool has_failed_ = false;
};

const Registration<FindCommand> kFindCommand(
    10, "find", "List the pictures like an example, or that fit some words");

}  // namespace
}  // namespace akin::cli
