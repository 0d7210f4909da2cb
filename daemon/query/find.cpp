#include <algorithm>

#include "daemon/query/filter.hpp"
#include "daemon/query/matcher.hpp"
#include "daemon/query/meaning.hpp"
#include "daemon/query/named_folders.hpp"
#include "daemon/query/query.hpp"
#include "daemon/refusal.hpp"
#include "daemon/workers/jobs.hpp"

namespace akind {
namespace {

// More than a person picks, and few enough that a query stays quick.
constexpr std::size_t kMostExamples = 1000;

// Look can stand in for meaning in the best ranking, so that waits only for this many vectors of a
// folder: about a minute's worth on two cores.
constexpr std::size_t kMostAwaitedForBest = 1000;

// How many times more candidates are taken when too many of them were copies of each other.
constexpr std::size_t kCandidateGrowth = 4;

bool has_words(const akin::Find& request) {
  return request.words.find_first_not_of(" \t\r\n") != std::string::npos;
}

void check_limits(const akin::Find& request, const Order& order) {
  if (request.examples.empty() && !has_words(request)) {
    refuse(akin::ErrorCode::kBadRequest, "find needs at least one example, or some words");
  }
  if (request.examples.size() + request.unlike.size() > kMostExamples) {
    refuse(akin::ErrorCode::kTooLarge,
           "one query takes {} examples at most; --each makes a query of each", kMostExamples);
  }
  if (const std::size_t most = request.stack ? akin::kMaxStacks : akin::kMaxCount;
      request.count == 0 || request.count > most) {
    refuse(akin::ErrorCode::kBadRequest, "the count of matches must be from 1 to {}", most);
  }
  if (request.words.size() > job::ReadWords::kMostBytes) {
    refuse(akin::ErrorCode::kTooLarge,
           "the words may take {} bytes at most; about 50 words are read",
           job::ReadWords::kMostBytes);
  }
  if (has_words(request) && !order.may_use_meaning()) {
    refuse(akin::ErrorCode::kBadRanking, "words are ranked by meaning, and cannot be by {}",
           request.by);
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

/// Gives the examples their vectors, unless the best ranking of `pictures` has no use for them.
void add_meanings(std::span<Example> examples, const Order& order, const sig::RowSet& pictures,
                  const View& view, const Context& context) {
  if (order.basis == Basis::kBest && (pictures & covered_pictures(view.snapshot())).empty()) {
    return;
  }
  for (std::size_t done = 0; Example & example : examples) {
    if (!add_meaning(example, view, context.pool) && order.basis == Basis::kMeaning) {
      refuse(akin::ErrorCode::kNotFound,
             "the meaning of {} is not known, and the file is not there to be read",
             example.file.path);
    }
    context.progress("meaning", ++done, examples.size());
  }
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

/// Some picture is always nearest to any words, though it may show nothing of the kind.
void drop_strangers(std::vector<akin::Match>& matches) {
  const bool any_fits = std::ranges::any_of(
      matches, [](const akin::Match& match) { return match.score >= sig::Words::kMatch; });
  std::erase_if(matches, [&](const akin::Match& match) {
    return !any_fits || match.score < sig::Words::kStranger;
  });
}

}  // namespace

akin::Answer find(const akin::Find& request, const Context& context) {
  Order order = parse_order(request.by);
  check_limits(request, order);
  const Filter filter(request);
  akin::Answer answer;
  answer.pending = context.indexer.pending();
  const std::shared_ptr<const View> first_view = context.indexer.view();
  order.basis = has_words(request) ? Basis::kMeaning : order.basis;
  order =
      possible_order(order, *first_view, has_words(request) ? "a search by words" : "this ranking");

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
    add_meanings(examples, order, selection->pictures, *first_view, context);
    answer.uncovered = (selection->pictures - covered_pictures(snapshot)).count();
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
  if (liked == 0 && !request.min_score) {
    drop_strangers(answer.matches);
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
