#include "daemon/query/searcher.hpp"

#include <algorithm>

#include "daemon/query/find_steps.hpp"
#include "daemon/query/matcher.hpp"
#include "daemon/query/meaning.hpp"
#include "daemon/query/named_folders.hpp"
#include "daemon/query/query.hpp"
#include "libsig/match/hamming/shared_scan.hpp"

namespace akind {
namespace {

// Look can stand in for meaning in the best ranking, so that waits only for this many vectors of a
// folder: about a minute's worth on two cores.
constexpr std::size_t kMostAwaitedForBest = 1000;

// How many times more candidates are taken when too many of them were copies of each other.
constexpr std::size_t kCandidateGrowth = 4;

// Among fewer pictures, a scan is a small part of a query.
constexpr std::size_t kFewestForSharedScan = 16'384;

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
                                      const Snapshot& snapshot, const Matcher& matcher,
                                      const sig::RowSet& selected,
                                      const Searcher::Contenders& contenders) {
  // Each example may cost one candidate, if its file has changed since it was indexed. A stack may
  // cost any number.
  const std::size_t examples = query.like.size() + query.unlike.size();
  const std::size_t most = request.stack ? akin::kMaxCount : request.count + examples;
  for (std::size_t count = request.stack ? 2 * request.count : request.count;;
       count = std::min(most, kCandidateGrowth * count)) {
    const bool is_narrowed = contenders && count == request.count;
    sig::RowSet among = is_narrowed ? sig::RowSet(selected.rows(), false) : selected;
    if (is_narrowed) {
      std::ranges::for_each(*contenders, [&](PictureRow picture) { among.insert(picture); });
    }
    const std::vector<Candidate> candidates =
        find_candidates(snapshot, query, count, matcher.without_own(std::move(among)));
    std::vector<akin::Match> matches = request.stack ? matcher.stacks(candidates, request.count)
                                                     : matcher.matches(candidates, request.count);
    if (matches.size() == request.count || candidates.size() < count || count == most) {
      return matches;
    }
  }
}

}  // namespace

Searcher::Searcher(const akin::Find& request, const Context& context)
    : request_(request),
      common_{.examples = {},
              .pending = context.indexer.pending(),
              .matches = {},
              .borrowed = {},
              .offline = {}},
      first_view_(context.indexer.view()),
      view_(first_view_),
      order_(order_of(request, *first_view_)),
      filter_(request) {}

void Searcher::prepare(std::span<Example> liked, std::vector<Example> unliked,
                       const Context& context) {
  unliked_ = std::move(unliked);
  NamedFolders folders;
  if (request_.in.empty()) {
    require_pictures(*view_, common_.pending);
  } else {
    folders = prepare_folders(request_, order_, context);
    common_.pending = context.indexer.pending();
    view_ = context.indexer.view();
  }

  const Snapshot& snapshot = view_->snapshot();
  if (&snapshot != &first_view_->snapshot()) {
    for (const std::span<Example> some : {liked, std::span(unliked_)}) {
      std::ranges::for_each(some, [&](Example& one) { one.signature.carry_over_to(snapshot); });
    }
  }
  selection_ = filter_.select(*view_, folders.paths);
  present_ = request_.offline ? view_->select(folders.paths) : selection_;
  if (order_.may_use_meaning()) {
    const sig::RowSet covered = covered_pictures(snapshot);
    needs_meanings_ = order_.basis == Basis::kMeaning || !(selection_->pictures & covered).empty();
    common_.uncovered = (selection_->pictures - covered).count();
  }
  if (needs_meanings_) {
    add_meanings(unliked_, order_, *first_view_, context);
  }
  if (has_words(request_)) {
    words_.emplace(read_words(request_.words, *first_view_, context.pool));
  }

  common_.borrowed = std::move(folders.borrowed);
  if (!request_.offline) {
    common_.offline = offline_within(folders.paths, *view_);
  }
}

bool Searcher::can_share_scan() const {
  return order_.ranking && unliked_.empty() && !request_.stack &&
         selection_->pictures.count() >= kFewestForSharedScan;
}

std::vector<Searcher::Contenders> Searcher::contenders(std::span<const Example> examples) const {
  if (!order_.ranking || !can_share_scan()) {
    return std::vector<Contenders>(examples.size());
  }
  std::vector<sig::ShortCodes> codes(examples.size());
  std::ranges::transform(examples, codes.begin(),
                         [](const Example& example) { return example.signature.short_codes(); });
  return sig::contenders(*order_.ranking, view_->snapshot().short_codes(), codes, request_.count,
                         selection_->pictures);
}

akin::Answer Searcher::answer(std::vector<Example> liked, const Context& context,
                              const Contenders& contenders) const {
  if (needs_meanings_) {
    add_meanings(liked, order_, *first_view_, context);
  }
  akin::Answer answer = common_;
  for (const Example& example : liked) {
    answer.examples.emplace_back(example.file.path);
  }

  const std::size_t wanted = liked.size();
  std::vector<Example> examples = std::move(liked);
  std::ranges::copy(unliked_, std::back_inserter(examples));
  std::vector<Signature> signatures;
  std::ranges::transform(examples, std::back_inserter(signatures), &Example::signature);

  const Snapshot& snapshot = view_->snapshot();
  FullSizeChecks checks(context.pool, Priority::kInteractive);
  const auto check = [&](std::size_t example, PictureRow picture, const sig::Doubt& doubt) {
    context.progress("comparing", example, wanted);
    // A share that is offline may hang whoever opens a file on it.
    return !present_->pictures.contains(picture)
               ? std::nullopt
               : checks.check(examples[example].original, original_of(snapshot, picture), doubt);
  };
  const Query query{std::span(signatures).first(wanted), std::span(signatures).subspan(wanted),
                    order_, check, words_};

  answer.matches = best_matches(request_, query, snapshot, Matcher(*view_, *selection_, examples),
                                selection_->pictures, contenders);
  drop_low_scores(answer.matches, request_, filter_);
  return answer;
}

akin::Answer find(const akin::Find& request, const Context& context) {
  Searcher searcher(request, context);

  // Examples first: a mistyped name should not wait for a folder to be indexed.
  std::vector<Example> liked = read_examples(request, searcher.view(), context);
  const auto first_unliked = liked.begin() + std::ssize(request.examples);
  std::vector<Example> unliked(first_unliked, liked.end());
  liked.erase(first_unliked, liked.end());

  searcher.prepare(liked, std::move(unliked), context);
  return searcher.answer(std::move(liked), context);
}

}  // namespace akind
