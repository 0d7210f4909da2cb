#pragma once

#include "daemon/query/context.hpp"
#include "daemon/serve/caller.hpp"

/// The two steps of a search among a database's records.
namespace akind {

akin::SearchPlan answer_plan(const akin::PlanSearch& request, const Context& context);

akin::Answer answer_ranking(const akin::RankRecords& request, const Context& context,
                            Caller& caller);

}  // namespace akind
