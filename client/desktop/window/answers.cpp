#include "client/desktop/window/answers.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace akin::window {
namespace {

/// A stack does not say how its files differ from the example, so they are asked for again.
void spread_copies(Client& client, Find query, std::vector<Match>& matches) {
  const auto look_alikes = std::ranges::find(matches, Relation::kSimilar, &Match::relation);
  std::map<Path, File> files;
  for (const Match& match : std::span(matches.begin(), look_alikes)) {
    files.emplace(match.path, match);
    for (const File& copy : match.copies) {
      files.emplace(copy.path, copy);
    }
  }
  if (std::ssize(files) == look_alikes - matches.begin()) {
    return;
  }

  const std::size_t count = query.count;
  query.count = std::min(files.size(), count);
  query.stack = false;
  std::vector<Match> spread;
  for (Match& match : client.call(query).matches) {
    if (files.erase(match.path) > 0) {
      spread.push_back(std::move(match));
    }
  }
  if (spread.empty()) {
    return;
  }

  for (auto& [path, file] : files) {
    spread.back().copies.push_back(std::move(file));
  }
  std::move(look_alikes, matches.end(), std::back_inserter(spread));
  spread.resize(std::min(spread.size(), count));
  matches = std::move(spread);
}

}  // namespace

bool is_blank(const Find& query) {
  return query.examples.empty() && query.words.empty();
}

Answer answer_to(Client& client, Find query, const OnProgress& while_waiting) {
  if (is_blank(query)) {
    return {};
  }
  query.stack = query.count <= kMaxStacks;
  query.wait = while_waiting != nullptr;
  try {
    Answer answer = client.call(query, while_waiting);
    spread_copies(client, std::move(query), answer.matches);
    return answer;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kEmptyIndex) {
      throw;
    }
    return {};
  }
}

}  // namespace akin::window
