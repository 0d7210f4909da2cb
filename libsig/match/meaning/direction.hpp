#pragma once

#include "libsig/match/meaning/search.hpp"

namespace sig {

/// The one vector that stands for a query's examples and words. It need not have unit length.
Meaning direction_of(const MeaningQuery& query);

}  // namespace sig
