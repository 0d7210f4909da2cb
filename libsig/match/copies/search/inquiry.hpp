#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "libsig/match/copies/search/find_copies.hpp"
#include "libsig/match/crew.hpp"

namespace sig {

/// Has look_closer() compare the files of an example and of a row. Nothing if one cannot be read.
/// Called from several threads at once.
using LookAtRow = std::function<std::optional<Findings>(Row, const Doubt&)>;

/// Whether `copy` is one, after a closer look if it is in doubt. Adds what that found to the
/// verdict.
bool settle(Copy& copy, const LookAtRow& look);

/// As check_copy(), with its doubt settled. `row` is what `look` knows the other picture by.
std::optional<Copy> check_sure_copy(const CopySignature& example, const CopySignature& other,
                                    Row row, const LookAtRow& look);

/// As find_copies(), but every doubt is settled. Among many pages from one template, it looks only
/// at those whose prints are nearest.
std::vector<Copy> find_sure_copies(const CopyColumns& columns, const CopySignature& example,
                                   std::size_t count, const RowSet& among, const LookAtRow& look);

}  // namespace sig
