#pragma once

#include <span>
#include <vector>

#include "daemon/query/example.hpp"
#include "daemon/query/filter.hpp"
#include "daemon/query/order.hpp"

/// The steps of find() that do not depend on where the pictures are.
namespace akind {

bool has_words(const akin::Find& request);

/// What the request is ranked by. Refuses one that is past a limit, or needs what is off.
Order order_of(const akin::Find& request, const View& view);

/// The wanted examples, and then the unwanted ones.
std::vector<Example> read_examples(const akin::Find& request, const View& view,
                                   const Context& context);

/// Gives the examples their vectors. Refuses if one has none, and the order cannot do without.
void add_meanings(std::span<Example> examples, const Order& order, const View& view,
                  const Context& context);

/// Drops what the filter rules out by its score, or else what words alone do not fit.
void drop_low_scores(std::vector<akin::Match>& matches, const akin::Find& request,
                     const Filter& filter);

}  // namespace akind
