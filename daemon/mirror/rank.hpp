#pragma once

#include <functional>
#include <span>
#include <string>

#include "daemon/index/imports.hpp"
#include "daemon/query/context.hpp"

namespace akind {

/// Answers `request`, whose `examples` and `rows` hold these files, from a small index of the rows
/// alone. `on_thumbnail` is called if it asks for those.
akin::Answer rank_records(const akin::RankRecords& request, std::vector<ImportedFile> examples,
                          std::vector<ImportedFile> rows, const Context& context,
                          const std::function<void(const akin::Preview&)>& on_thumbnail);

}  // namespace akind
