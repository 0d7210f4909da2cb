#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "libsig/match/copies/search/probes.hpp"
#include "libsig/match/copies/signature/content.hpp"

// Keypoints are found in a picture's true shape, and few survive when a crop of it is squeezed to a
// square, as for a neural network. So an example is described again, from its thumbnail, in the
// shape of the pictures that it may have been squeezed to or from.

namespace sig::copies {

/// The rough shape of a file. kOwn stands for those that are neither oblong nor a small square.
enum class Aspect : std::uint8_t { kOwn, kSmallSquare, kTall, kPortrait, kLandscape, kWide };
inline constexpr std::size_t kAspects = 6;

Aspect aspect_of(Size size);

/// The sketch that a picture would have in a typical file of that aspect.
CopySketch sketch_as(Aspect aspect, CopySketch sketch, const CopyThumbnail& thumbnail);

/// An example's keypoints in one shape.
struct Description {
  /// As Frame has it.
  Point shape;
  Probes probes;
};

/// A picture whose copies are sought, with what every comparison needs worked out once.
class CopyQuery {
 public:
  CopyQuery(const CopySketch& its_sketch, const CopyThumbnail& its_thumbnail);

  /// Whether the example may have been squeezed to, or from, a picture of this aspect.
  bool may_stretch_to(Aspect aspect) const;

  /// All but that for kOwn are made on first use, so call this from one thread.
  const Description& described_as(Aspect aspect) const;
  const Probes& probes() const { return own_.probes; }

  const CopySketch& sketch;
  const CopyThumbnail& thumbnail;
  const Frame frame;

 private:
  Aspect aspect_;
  Description own_;
  mutable std::array<std::unique_ptr<Description>, kAspects> stretched_;
};

/// Adds to `hits` what `scan` finds for each aspect that the example may stretch to, among the rows
/// of that aspect. All lists of hits have rising rows, and a row keeps its best hit.
void add_stretched_hits(std::vector<KeyHit>& hits, const CopyQuery& example,
                        const std::function<std::vector<KeyHit>(Aspect)>& scan);

}  // namespace sig::copies
