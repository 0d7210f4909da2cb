#pragma once

#include <span>

#include "libsig/codes/train/affine_map.hpp"
#include "libsig/match/similar/evaluation.hpp"

/// Three ways to fit a map whose kHashBits signs make a hash. Each gives the same map for the same
/// points.
namespace sig {

/// Locality-sensitive hashing: random planes through the mean.
AffineMap fit_lsh(const Matrix& points);

/// Iterative quantisation (Gong and Lazebnik): the principal components, turned so that points lie
/// as far from the planes as they can.
AffineMap fit_itq(const Matrix& points);

#ifdef AKIN_S3PLH
/// Semi-supervised sequential projection learning (Wang, Kumar and Chang): each bit is fitted to
/// the pairs that the bits before it got wrong. The first points have `labels`; the rest have none.
AffineMap fit_s3plh(const Matrix& points, std::span<const LabelSet> labels,
                    const ProgressReport& progress);
#endif

}  // namespace sig
