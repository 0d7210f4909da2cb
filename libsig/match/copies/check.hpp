#pragma once

#include <optional>

#include "libsig/match/copies/alignment.hpp"
#include "libsig/match/copies/verdict.hpp"

namespace sig::copies {

/// The last stage: whether the pictures are one, given roughly how the example lies on the other.
std::optional<CopyVerdict> check(const Unpacked& example, const Unpacked& other,
                                 const Affine& to_other);

/// Records that the copy has a mark that the example lacks, or the reverse, unless that is known.
void note_mark(CopyVerdict& verdict, bool is_on_copy);

}  // namespace sig::copies
