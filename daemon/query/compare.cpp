#include <bit>

#include "daemon/query/example.hpp"
#include "daemon/query/query.hpp"
#include "daemon/query/same_picture.hpp"
#include "libsig/match/copies/search/confirmation.hpp"

namespace akind {

akin::Comparison compare(const akin::Compare& request, const Context& context) {
  const std::shared_ptr<const View> view = context.indexer.view();
  const Example first = read_example(request.a, *view, context.pool);
  const Example second = read_example(request.b, *view, context.pool);
  const Signature& a = first.signature;
  const Signature& b = second.signature;

  akin::Comparison comparison;
  comparison.a = first.described();
  comparison.b = second.described();
  comparison.hash_distance = std::popcount(a.codes.hash ^ b.codes.hash);
  FullSizeChecks checks(context.pool, Priority::kInteractive);
  const auto check = [&](PictureRow, const sig::Doubt& doubt) {
    return checks.check(first.original, second.original, doubt);
  };
  if (a.content == b.content) {
    comparison.relation = akin::Relation::kIdentical;
    comparison.score = 1;
  } else if (auto copy = may_be_same_picture(a.info, b.info)
                             ? sig::check_sure_copy(a.copy, b.copy, 0, check)
                             : std::nullopt) {
    comparison.relation = akin::Relation::kCopy;
    comparison.score = copy->verdict.score;
    comparison.differences = std::move(copy->verdict.differences);
  } else {
    comparison.score = sig::likeness(a.codes.embedding, b.codes.embedding);
  }

  for (const sig::Family family : sig::kFamilies) {
    const auto code = static_cast<std::size_t>(family);
    const std::uint32_t bits_a = a.appearance.properties[code];
    const std::uint32_t bits_b = b.appearance.properties[code];
    akin::FamilyComparison& compared = comparison.families.emplace_back();
    compared.family = sig::Ranking::kCodeNames[code];
    compared.distance = std::popcount(bits_a ^ bits_b);
    name_properties(family, bits_a & ~bits_b, compared.only_a);
    name_properties(family, bits_b & ~bits_a, compared.only_b);
  }
  return comparison;
}

}  // namespace akind
