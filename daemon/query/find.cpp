#include <algorithm>

#include "daemon/query/find_steps.hpp"
#include "daemon/query/matcher.hpp"
#include "daemon/query/meaning.hpp"
#include "daemon/query/named_folders.hpp"
#include "daemon/query/query.hpp"

namespace akind {
namespace {

// Look can stand in for meaning in the best ranking, so that waits only for this many vectors of a
// folder: about a minute's worth on two cores.
constexpr std::size_t kMostAwaitedForBest = 1000;

// How many times more candidates are taken when too many of them were copies of each other.
constexpr std::size_t kCandidateGrowth = 4;

/// Has the request's folders indexed, and given their vectors if it goes by meaning.
NamedFolders prepare_folders(const akin::Find& request, const Order& order,
                             const Context& context) {
  NamedFolders folders = name_folders(request.in, request.wait ? Await::kBorrowed : Await::kNothing,
                                      context, request.offline);
  if (order.may_use_meaning()) {
    const std::size_t most = order.basis == Basis::kBest ? kMostAwaitedForBest : SIZE_MAX;
    await_meaning(folders.paths, context, request.wait ? most : 0);
  }
  return folders;
}

std::vector<akin::Match> best_matches(const akin::Find& request, const Query& query,
                                      const Snapshot& snapshot, const Matcher& matcher) {
  // Each example may cost one candidate, if its file has changed since it was indexed. A stack may
  // cost any number.
  const std::size_t examples = query.like.size() + query.unlike.size();
  const std::size_t most = request.stack ? akin::kMaxCount : request.count + examples;
  for (std::size_t count = request.stack ? 2 * request.count : request.count;;
       count = std::min(most, kCandidateGrowth * count)) {
    const std::vector<Candidate> candidates =
        find_candidates(snapshot, query, count, matcher.pictures());
    std::vector<akin::Match> matches = request.stack ? matcher.stacks(candidates, request.count)
                                                     : matcher.matches(candidates, request.count);
    if (matches.size() == request.count || candidates.size() < count || count == most) {
      return matches;
    }
  }
}

}  // namespace

akin::Answer find(const akin::Find& request, const Context& context) {
  akin::Answer answer;
  answer.pending = context.indexer.pending();
  const std::shared_ptr<const View> first_view = context.indexer.view();
  const Order order = order_of(request, *first_view);
  const Filter filter(request);

  // Examples first: a mistyped name should not wait for a folder to be indexed.
  std::vector<Example> examples = read_examples(request, *first_view, context);
  NamedFolders folders;
  if (request.in.empty()) {
    require_pictures(*first_view, answer.pending);
  } else {
    folders = prepare_folders(request, order, context);
    answer.pending = context.indexer.pending();
  }

  const std::shared_ptr<const View> view = request.in.empty() ? first_view : context.indexer.view();
  const Snapshot& snapshot = view->snapshot();
  for (Example& example : examples) {
    if (&snapshot != &first_view->snapshot()) {
      example.signature.carry_over_to(snapshot);
    }
  }
  const std::shared_ptr<const Selection> selection = filter.select(*view, folders.paths);
  if (order.may_use_meaning()) {
    const sig::RowSet covered = covered_pictures(snapshot);
    if (order.basis == Basis::kMeaning || !(selection->pictures & covered).empty()) {
      add_meanings(examples, order, *first_view, context);
    }
    answer.uncovered = (selection->pictures - covered).count();
  }
  std::vector<Signature> signatures;
  std::ranges::transform(examples, std::back_inserter(signatures), &Example::signature);

  const std::size_t liked = request.examples.size();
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
  Query query{std::span(signatures).first(liked), std::span(signatures).subspan(liked), order,
              check};
  if (has_words(request)) {
    query.words.emplace(read_words(request.words, *first_view, context.pool));
  }

  answer.matches = best_matches(request, query, snapshot, Matcher(*view, *selection, examples));
  drop_low_scores(answer.matches, request, filter);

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
