#include "client/desktop/window/search_results.hpp"

#include <cmath>

#include "client/desktop/window/query_bar.hpp"
#include "client/text/advice.hpp"
#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

std::string note_on(const Match& match, const Find& query) {
  if (match.relation != Relation::kSimilar) {
    return relation_phrase(match.relation, match.differences);
  }
  return std::to_string(std::lround(100 * match.score)) +
         (query.examples.empty() ? "% match" : "% alike");
}

void add_items(std::vector<Item>& items, const Match& match, const Find& query, bool is_unfolded) {
  Item item{.file = match,
            .note = note_on(match, query),
            .details = notes_on(match),
            .needs_look = !match.damage.empty(),
            .stacked = is_unfolded ? 0 : match.copies.size()};
  item.file.copies.clear();
  items.push_back(std::move(item));

  for (const File& copy : match.copies) {
    if (is_unfolded) {
      Match member;
      static_cast<File&>(member) = copy;
      items.push_back({member, "same picture as " + match.path.filename().native()});
    } else {
      items.back().details.push_back("also " + folder_phrase(copy.path));
    }
  }
}

std::string filters_phrase(const Find& query) {
  std::string phrase;
  for (const auto& [words, value] :
       {std::pair(", from ", query.after),
        {", before ", query.before},
        {", taken with ", query.camera},
        {", with sides from ", query.min_side > 0 ? number_phrase(query.min_side) : ""},
        {", scoring from ",
         query.min_score ? std::to_string(std::lround(100 * *query.min_score)) + "%" : ""}}) {
    phrase += value.empty() ? "" : words + value;
  }
  return phrase;
}

}  // namespace

std::vector<Section> sections_of(const Answer& answer, const Find& query,
                                 const std::set<Path>& unfolded) {
  std::vector<Section> sections;
  for (const Relation relation : {Relation::kIdentical, Relation::kCopy, Relation::kSimilar}) {
    Section section{query.examples.empty() ? "Matches" : relation_heading(relation), ""};
    std::size_t matches = 0;
    for (const Match& match : answer.matches) {
      if (match.relation == relation) {
        add_items(section.items, match, query, unfolded.contains(match.path));
        ++matches;
      }
    }
    if (matches > 0) {
      section.remark = number_phrase(matches);
      sections.push_back(std::move(section));
    }
  }
  return sections;
}

std::string title_of(const Answer& answer, const Find& query) {
  const auto named = [](const char* relation, const std::vector<Example>& examples) {
    const std::size_t count = examples.size();
    return count == 0 ? ""
                      : relation + example_name(examples[0]) +
                            (count > 1 ? " and " + number_phrase(count - 1) + " more" : "");
  };
  return count_phrase(answer.matches.size(), "picture") +
         (query.words.empty() ? "" : " of “" + query.words + "”") +
         named(" like ", query.examples) + named(", unlike ", query.unlike) +
         (query.by.empty() ? "" : ", by " + query.by);
}

std::string summary_of(const Answer& answer, const Find& query, bool is_final) {
  std::size_t files = 0;
  for (const Match& match : answer.matches) {
    files += 1 + match.copies.size();
  }
  const std::uint64_t uncovered = answer.uncovered.value_or(0);
  return count_phrase(answer.matches.size(), "picture") +
         (files > answer.matches.size() ? " (" + count_phrase(files, "file") + ")" : "") +
         (is_final ? "" : " so far") +
         (query.in.size() == 1 ? " in " + folder_phrase(query.in[0]) : "") + filters_phrase(query) +
         (uncovered > 0 ? ". Not covered yet: " + count_phrase(uncovered, "picture") : "");
}

std::string no_match_phrase(const Answer& answer, const Find& query) {
  const std::string among = " in the folders that were searched" + filters_phrase(query) + ".";
  if (query.words.empty()) {
    return "There is no other picture" + among;
  }
  const std::uint64_t uncovered = answer.uncovered.value_or(0);
  return "No picture seems to show “" + query.words + "”" + among +
         (uncovered == 0 ? " Try other or fewer words."
                         : " What is in " + count_phrase(uncovered, "picture") +
                               " is not known yet, so the search goes on.");
}

}  // namespace akin::window
