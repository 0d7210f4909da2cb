#include <algorithm>
#include <map>

#include "daemon/serve/examples.hpp"
#include "daemon/serve/handlers.hpp"
#include "daemon/serve/named_folders.hpp"
#include "daemon/serve/refusal.hpp"
#include "daemon/serve/search.hpp"

namespace akind {
namespace {

// More than a person picks, and few enough that a query stays quick.
constexpr std::size_t kMostExamples = 1000;

// Only so many matches have their signatures verified as well as their names: the rest would cost
// more than the search, and the whole index is verified at each start.
constexpr std::size_t kMatchesVerified = 50;

/// The matches of a search, less the rows that are an example or an earlier match over again.
class Matches {
 public:
  Matches(const Snapshot& snapshot, std::span<const std::string> examples)
      : snapshot_(snapshot), examples_(examples) {}

  void add(Hit hit) {
    std::string path = snapshot_.path(hit.row);
    if (matches_.size() < kMatchesVerified) {
      snapshot_.verify(hit.row);
    }
    // The row of an example that has changed since it was indexed.
    if (std::ranges::find(examples_, path) != examples_.end()) {
      return;
    }

    const Facts& facts = snapshot_.facts(hit.row);
    const auto [earlier, is_first] =
        by_inode_.try_emplace({facts.stamp.inode, facts.content[0]}, matches_.size(), hit.row);
    if (!is_first && is_same_file(facts, snapshot_.facts(earlier->second.second))) {
      akin::Path& shown = matches_[earlier->second.first].path;
      shown = std::min(shown.native(), path);
      return;
    }
    contents_.push_back(facts.content);
    matches_.push_back(
        {file_of(std::move(path), facts), hit.relation, hit.score, std::move(hit.differences)});
  }

  std::size_t size() const { return matches_.size(); }

  std::vector<akin::Match> take(std::size_t count) {
    // Matches with equal bytes come in the order that they were indexed, which is chance.
    const auto by_path = [](const akin::Match& a, const akin::Match& b) { return a.path < b.path; };
    for (std::size_t first = 0, end = 1; end <= matches_.size(); ++end) {
      if (end == matches_.size() || contents_[end] != contents_[first]) {
        std::sort(matches_.begin() + std::exchange(first, end), matches_.begin() + end, by_path);
      }
    }
    matches_.resize(std::min(count, matches_.size()));
    return std::move(matches_);
  }

 private:
  const Snapshot& snapshot_;
  std::span<const std::string> examples_;
  std::vector<akin::Match> matches_;
  std::vector<Content> contents_;
  /// The place and the row of the first match with each inode and content.
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::pair<std::size_t, Row>> by_inode_;
};

void check_limits(const akin::Find& request) {
  if (request.examples.empty()) {
    refuse(akin::ErrorCode::kBadRequest, "find needs at least one example");
  }
  if (request.examples.size() + request.unlike.size() > kMostExamples) {
    refuse(akin::ErrorCode::kTooLarge,
           "one query takes {} examples at most; --each makes a query of each", kMostExamples);
  }
  if (request.count == 0 || request.count > akin::kMaxCount) {
    refuse(akin::ErrorCode::kBadRequest, "the count of matches must be from 1 to {}",
           akin::kMaxCount);
  }
}

}  // namespace

akin::Answer handle(const akin::Find& request, Context& context) {
  check_limits(request);
  const std::optional<sig::Ranking> ranking = parse_ranking(request.by);

  // Examples first: a mistyped name should not wait for a folder to be indexed.
  akin::Answer answer;
  answer.pending = context.indexer.pending();
  std::shared_ptr<const View> view = context.indexer.view();
  std::vector<std::string> paths;
  std::vector<Entry> entries;
  for (const auto* examples : {&request.examples, &request.unlike}) {
    for (const akin::Example& example : *examples) {
      Subject subject = read_example(example, *view, context);
      paths.push_back(std::move(subject.path));
      entries.push_back(std::move(subject.entry));
      context.caller.progress("reading", entries.size(),
                              request.examples.size() + request.unlike.size());
    }
  }

  NamedFolders folders;
  if (request.in.empty()) {
    require_pictures(*view);
  } else {
    folders = name_folders(request.in, request.wait ? Await::kBorrowed : Await::kNothing, context);
    answer.pending = context.indexer.pending();
    const auto model = std::exchange(view, context.indexer.view())->model;
    for (Entry& entry : model == view->model ? std::span<Entry>() : entries) {
      entry.codes = view->model->encode(entry.signature.appearance.descriptor);
    }
  }

  const sig::RowSet among = view->within(folders.paths);

  // Nearly always one round. One that finds too few, for hard links among them, shows about how
  // many rows a picture takes, and the next asks for that and half as many again.
  const std::size_t liked = request.examples.size();
  CloserLooks looks(context.decoders);
  const auto look = [&](std::size_t example, Row row, const sig::Doubt& doubt) {
    context.caller.progress("comparing", example, liked);
    return looks.look(original_of(request.examples[example], entries[example].facts),
                      original_of(*view->snapshot, row), doubt);
  };
  const Query query{std::span(entries).first(liked), std::span(entries).subspan(liked), paths,
                    ranking, look};
  for (std::size_t count = request.count;;) {
    std::vector<Hit> hits = search(*view, query, count, among);
    Matches matches(*view->snapshot, paths);
    for (Hit& hit : hits) {
      matches.add(std::move(hit));
    }
    if (matches.size() >= request.count || hits.size() < count) {
      answer.matches = matches.take(request.count);
      break;
    }
    count = 1 + count * request.count * 3 / (2 * std::max<std::size_t>(matches.size(), 1));
  }

  answer.examples.assign(paths.begin(), paths.begin() + liked);
  answer.borrowed = std::move(folders.borrowed);
  answer.offline = offline_within(folders.paths, *view);
  return answer;
}

}  // namespace akind
