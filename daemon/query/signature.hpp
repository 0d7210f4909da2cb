#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "daemon/index/snapshot.hpp"

namespace akind {

/// All that a search needs of a picture.
struct Signature {
  Signature(const Content& named, const Values& values)
      : content(named),
        encoding(values.get(attribute::kEncoding)),
        appearance(values.get(attribute::kAppearance)),
        copy(values.get(attribute::kCopySignature)),
        codes(values.get(attribute::kCodes)),
        info(values.get(attribute::kInfo)),
        is_outdated(values.all[attribute::kAppearance.id].is_outdated) {
    if (values.has(attribute::kMeaning.id)) {
      meaning = values.get(attribute::kMeaning);
    }
  }

  /// The picture must have one.
  Signature(const Snapshot& snapshot, PictureRow row)
      : Signature(snapshot.content(row), snapshot.values(row)) {
    picture = row;
  }

  /// Makes it fit to search another snapshot than the one that it was made for.
  void carry_over_to(const Snapshot& snapshot) {
    picture = snapshot.find_picture(content);
    codes = snapshot.model().encode(appearance.descriptor);
    if (picture && snapshot.present(attribute::kMeaning.id).contains(*picture)) {
      meaning = snapshot.get(*picture, attribute::kMeaning);
    }
  }

  sig::ShortCodes short_codes() const { return {appearance.properties, codes.hash}; }

  /// Without a vector, it is like no other picture in meaning.
  sig::MeaningExample as_example() const { return {meaning.value_or(sig::MeaningVector()), codes}; }

  Content content;
  Encoding encoding;
  sig::Appearance appearance;
  sig::CopySignature copy;
  sig::Codes codes;
  /// All zero if it is not known.
  sig::FileInfo info;
  /// Made by an earlier revision of the decoders.
  bool is_outdated;
  std::optional<sig::MeaningVector> meaning;
  /// Its row, if the snapshot has a picture with these bytes.
  std::optional<PictureRow> picture;
};

template <typename Convert>
auto each_as(std::span<const Signature> signatures, Convert convert) {
  std::vector<decltype(convert(signatures.front()))> converted(signatures.size());
  std::ranges::transform(signatures, converted.begin(), convert);
  return converted;
}

/// Adds the names of the properties whose bits are set in `bits`.
inline void name_properties(sig::Family family, std::uint32_t bits,
                            std::vector<std::string>& names) {
  for (int bit = 0; bit < 32; ++bit) {
    if ((bits >> bit & 1) != 0) {
      names.emplace_back(sig::property_name(family, bit));
    }
  }
}

}  // namespace akind
