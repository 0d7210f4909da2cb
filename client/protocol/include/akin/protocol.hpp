#pragma once

#include <variant>

#include "akin/protocol/basics.hpp"
#include "akin/protocol/catalog.hpp"
#include "akin/protocol/daemon.hpp"
#include "akin/protocol/duplicates.hpp"
#include "akin/protocol/records.hpp"
#include "akin/protocol/search.hpp"
#include "akin/protocol/training.hpp"

#pragma GCC visibility push(default)

/// What clients and the daemon say to each other. Each request names its `kOp`, its `Result` and,
/// where a list of any length comes first, its `Item`. Paths in requests are absolute.
namespace akin {

using Request =
    std::variant<Find, Dupes, Keep, Kept, Compare, Watch, Unwatch, Wait, Status, Check, Stop, Train,
                 Eval, Signature, Export, Import, Thumbnail, Meaning, Series, Describe, FindEach,
                 Vectors, Forget, Changes, PlanSearch, RankRecords>;

template <typename R>
struct ItemType {
  using Type = Done;
};

template <typename R>
requires requires {
  typename R::Item;
}
struct ItemType<R> {
  using Type = typename R::Item;
};

/// A request's Item, or Done where it has none.
template <typename R>
using ItemOf = typename ItemType<R>::Type;

}  // namespace akin

#pragma GCC visibility pop
