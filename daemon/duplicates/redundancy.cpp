#include "daemon/duplicates/redundancy.hpp"

namespace akind {

Words surplus_of_picture(PictureRow first, const sig::Copy& copy, const GroupSearch& search) {
  // No pixels are compared at full size, so no copy is proved to be redundant.
  Words words{kUnchecked};
  for (const std::string_view word :
       sig::lacks(search.snapshot.info(first), search.snapshot.info(copy.row))) {
    words.emplace_back(word);
  }
  return words;
}

Words surplus_of_file(const SurveyedFile& first, const SurveyedFile& other, bool have_equal_bytes) {
  const Sameness sameness =
      have_equal_bytes ? sameness_of(first.identity, other.identity) : Sameness::kDifferent;
  if (sameness == Sameness::kSame) {
    return {"links"};
  }
  if (!first.is_here || !other.is_here || !other.companions) {
    return {kUnchecked};
  }
  Words words;
  if (sameness == Sameness::kUnsure) {
    words.emplace_back("maybe the same file");
  }
  // Deleting one name frees nothing, and may leave a link to nowhere.
  if (other.is_link || !other.other_names.empty()) {
    words.emplace_back("links");
  }
  for (const Companion& companion : *other.companions) {
    if (!first.companions || std::ranges::count(*first.companions, companion) == 0) {
      words.emplace_back(companion.kind);
    }
  }
  return words;
}

}  // namespace akind
