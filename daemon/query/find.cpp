#include <algorithm>
#include <set>

#include "daemon/query/candidates.hpp"
#include "daemon/query/example.hpp"
#include "daemon/query/filter.hpp"
#include "daemon/query/named_folders.hpp"
#include "daemon/query/query.hpp"
#include "daemon/refusal.hpp"

namespace akind {
namespace {

// More than a person picks, and few enough that a query stays quick.
constexpr std::size_t kMostExamples = 1000;

// Only so many matches have their codes verified as well as their names: the rest would cost
// more than the search, and the whole index is verified at each start.
constexpr std::size_t kMatchesVerified = 50;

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

/// The wanted examples, and then the unwanted ones.
std::vector<Example> read_examples(const akin::Find& request, const View& view,
                                   const Context& context) {
  std::vector<Example> examples;
  for (const auto* some : {&request.examples, &request.unlike}) {
    for (const akin::Example& given : *some) {
      examples.push_back(read_example(given, view, context.pool));
      context.progress("reading", examples.size(), request.examples.size() + request.unlike.size());
    }
  }
  return examples;
}

/// Turns candidates into matches.
class Matcher {
 public:
  Matcher(const View& view, const Selection& selection, std::span<const Example> examples)
      : tree_(*view.tree()),
        snapshot_(view.snapshot()),
        selection_(selection),
        examples_(examples) {}

  /// The selected pictures, less those that only the examples hold.
  sig::RowSet pictures() const {
    std::vector<PictureRow> own;
    for (const Example& example : examples_) {
      if (example.signature.picture) {
        own.push_back(*example.signature.picture);
      }
    }
    const FilesByPicture files(snapshot_, selection_.files, own);
    sig::RowSet among = selection_.pictures;
    for (const PictureRow picture : own) {
      if (other_files(picture, files).empty()) {
        among.erase(picture);
      }
    }
    return among;
  }

  /// Up to `count`, with the files of one picture in the order of their paths.
  std::vector<akin::Match> matches(std::span<const Candidate> candidates, std::size_t count) const {
    std::vector<PictureRow> rows(candidates.size());
    std::ranges::transform(candidates, rows.begin(), &Candidate::picture);
    const FilesByPicture files(snapshot_, selection_.files, rows);

    std::vector<akin::Match> found;
    for (const auto& [picture, relation, score, differences] : candidates) {
      if (found.size() < kMatchesVerified) {
        snapshot_.verify(picture, attribute::kAppearance.id);
        snapshot_.verify(picture, attribute::kCodes.id);
      }
      for (const NamedFile& file : other_files(picture, files)) {
        akin::Match& match = found.emplace_back(file.as_match(snapshot_, picture));
        match.relation = relation;
        match.score = score;
        match.differences = differences;
        if (is_offline(file)) {
          match.drive = tree_.drive_of(snapshot_.folder_column()[file.row]);
          match.content = hex_of(snapshot_.content(picture));
        }
        if (found.size() == count) {
          return found;
        }
      }
    }
    return found;
  }

 private:
  bool is_offline(const NamedFile& file) const {
    return tree_[snapshot_.folder_column()[file.row]].is_offline();
  }

  /// An example's path may also hold what the file was before a change that is not indexed yet.
  std::vector<NamedFile> other_files(PictureRow picture, const FilesByPicture& files) const {
    std::vector<NamedFile> names;
    for (const FileRow row : files[picture]) {
      names.push_back(NamedFile::at(snapshot_, row));
    }
    std::vector<NamedFile> others = distinct_files(without_stand_ins(std::move(names)));
    std::erase_if(others, [&](const NamedFile& file) {
      return std::ranges::any_of(examples_, [&](const Example& example) {
        return (file.path == example.file.path && !is_offline(file)) ||
               std::ranges::count(file.other_names, example.file.path) > 0 ||
               (example.signature.picture == picture &&
                sameness_of(file.identity, example.file.identity) == Sameness::kSame);
      });
    });
    return others;
  }

  /// An imported record stands in for a file that is offline, unless that is searched itself.
  std::vector<NamedFile> without_stand_ins(std::vector<NamedFile> names) const {
    std::set<std::string> offline;
    for (const NamedFile& name : names) {
      if (is_offline(name)) {
        offline.insert(name.path);
      }
    }
    std::erase_if(names, [&](const NamedFile& name) {
      return tree_[snapshot_.folder_column()[name.row]].scope == Scope::kImported &&
             offline.contains(name.path);
    });
    return names;
  }

  const FolderTree& tree_;
  const Snapshot& snapshot_;
  const Selection& selection_;
  std::span<const Example> examples_;
};

}  // namespace

akin::Answer find(const akin::Find& request, const Context& context) {
  check_limits(request);
  const std::optional<sig::Ranking> ranking = parse_ranking(request.by);
  const Filter filter(request);

  // Examples first: a mistyped name should not wait for a folder to be indexed.
  akin::Answer answer;
  answer.pending = context.indexer.pending();
  const std::shared_ptr<const View> first_view = context.indexer.view();
  std::vector<Example> examples = read_examples(request, *first_view, context);

  NamedFolders folders;
  std::shared_ptr<const View> view = first_view;
  if (request.in.empty()) {
    require_pictures(*view, answer.pending);
  } else {
    folders = name_folders(request.in, request.wait ? Await::kBorrowed : Await::kNothing, context,
                           request.offline);
    answer.pending = context.indexer.pending();
    view = context.indexer.view();
  }
  const Snapshot& snapshot = view->snapshot();
  std::vector<Signature> signatures;
  for (Example& example : examples) {
    if (&snapshot != &first_view->snapshot()) {
      example.signature.carry_over_to(snapshot);
    }
    signatures.push_back(example.signature);
  }

  const std::size_t liked = request.examples.size();
  const std::shared_ptr<const Selection> selection = filter.select(*view, folders.paths);
  const std::shared_ptr<const Selection> present =
      request.offline ? view->select(folders.paths) : selection;
  FullSizeChecks checks(context.pool, Priority::kInteractive);
  const auto check = [&](std::size_t example, PictureRow picture, const sig::Doubt& doubt) {
    context.progress("comparing", example, liked);
    // A share that is offline may hang whoever opens a file on it.
    return !present->pictures.contains(picture)
               ? std::nullopt
               : checks.check(examples[example].original, original_of(snapshot, picture), doubt);
  };
  const Query query{std::span(signatures).first(liked), std::span(signatures).subspan(liked),
                    ranking, check};
  const Matcher matcher(*view, *selection, examples);

  // Each example may cost one candidate, if its file has changed since it was indexed.
  for (const std::size_t count : {std::size_t{request.count}, request.count + examples.size()}) {
    const std::vector<Candidate> candidates =
        find_candidates(snapshot, query, count, matcher.pictures());
    answer.matches = matcher.matches(candidates, request.count);
    if (answer.matches.size() == request.count || candidates.size() < count) {
      break;
    }
  }

  std::erase_if(answer.matches,
                [&](const akin::Match& match) { return !filter.passes_score(match.score); });

  for (const Example& example : std::span(examples).first(liked)) {
    answer.examples.emplace_back(example.file.path);
  }
  answer.borrowed = std::move(folders.borrowed);
  if (!request.offline) {
    answer.offline = offline_within(folders.paths, *view);
  }
  return answer;
}

}  // namespace akind
