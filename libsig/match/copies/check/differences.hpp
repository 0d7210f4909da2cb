#pragma once

#include "libsig/match/copies/check/agreement.hpp"
#include "libsig/match/copies/check/recoloring.hpp"
#include "libsig/match/copies/check/verdict.hpp"

namespace sig::copies {

/// Names how the other picture differs from the example, and notes where it is the better.
/// `agreement` and `recoloring` have the example as their first picture.
CopyVerdict verdict_on(const DecodedThumbnail& example, const DecodedThumbnail& other,
                       const Affine& to_other, const Agreement& agreement,
                       const Recoloring& recoloring);

/// Records that the copy has a mark that the example lacks, or the reverse.
void note_mark(CopyVerdict& verdict, bool is_on_copy);

}  // namespace sig::copies
