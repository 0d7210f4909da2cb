#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "libsig/match/copies/search/find_copies.hpp"
#include "libsig/match/thread_pool.hpp"

namespace sig {

/// Once a full-size check has refuted a copy, this many more thumbnails are ranked, in about half a
/// second.
inline constexpr std::size_t kRankedThumbnails = 4000;

/// Has check_full_size() compare the files of an example and of a row. Nothing if one cannot be
/// read. Called from several threads at once.
using FullSizeCheck = std::function<std::optional<Findings>(Row, const Doubt&)>;

/// Whether `copy` is one, after a full-size check if it is in doubt. Adds what that found to the
/// verdict.
bool settle(Copy& copy, const FullSizeCheck& check_files);

/// As check_copy(), with its doubt settled. `row` is what `check_files` knows the other picture by.
std::optional<Copy> check_sure_copy(const CopySignature& example, const CopySignature& other,
                                    Row row, const FullSizeCheck& check_files);

/// As find_copies(), but every doubt is settled. Among many pages from one template, it checks only
/// those whose thumbnails are nearest.
std::vector<Copy> find_sure_copies(const CopyColumns& columns, const CopySignature& example,
                                   std::size_t count, const RowSet& among,
                                   const FullSizeCheck& check_files,
                                   const IsWanted& is_wanted = any_row);

}  // namespace sig
