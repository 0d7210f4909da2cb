#include "daemon/query/find_steps.hpp"

#include <algorithm>

#include "daemon/query/meaning.hpp"
#include "daemon/refusal.hpp"
#include "daemon/workers/jobs.hpp"

namespace akind {
namespace {

// More than a person picks, and few enough that a query stays quick.
constexpr std::size_t kMostExamples = 1000;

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

/// Some picture is always nearest to any words, though it may show nothing of the kind.
void drop_strangers(std::vector<akin::Match>& matches) {
  const bool any_fits = std::ranges::any_of(
      matches, [](const akin::Match& match) { return match.score >= sig::Words::kMatch; });
  std::erase_if(matches, [&](const akin::Match& match) {
    return !any_fits || match.score < sig::Words::kStranger;
  });
}

}  // namespace

bool has_words(const akin::Find& request) {
  return request.words.find_first_not_of(" \t\r\n") != std::string::npos;
}

Order order_of(const akin::Find& request, const View& view) {
  Order order = parse_order(request.by);
  check_limits(request, order);
  order.basis = has_words(request) ? Basis::kMeaning : order.basis;
  return possible_order(order, view, has_words(request) ? "a search by words" : "this ranking");
}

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

void add_meanings(std::span<Example> examples, const Order& order, const View& view,
                  const Context& context) {
  for (std::size_t done = 0; Example & example : examples) {
    if (order.basis == Basis::kMeaning) {
      add_meaning_or_refuse(example, view, context.pool);
    } else {
      add_meaning(example, view, context.pool);
    }
    context.progress("meaning", ++done, examples.size());
  }
}

void drop_low_scores(std::vector<akin::Match>& matches, const akin::Find& request,
                     const Filter& filter) {
  if (request.examples.empty() && !request.min_score) {
    drop_strangers(matches);
  }
  std::erase_if(matches,
                [&](const akin::Match& match) { return !filter.passes_score(match.score); });
}

}  // namespace akind
