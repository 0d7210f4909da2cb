#include <bit>

#include "daemon/query/example.hpp"
#include "daemon/query/meaning.hpp"
#include "daemon/query/query.hpp"
#include "daemon/query/same_picture.hpp"
#include "libsig/match/copies/full_size/locate.hpp"
#include "libsig/match/copies/search/confirmation.hpp"

namespace akind {
namespace {

std::optional<akin::Placement> placement_of(const Example& a, const Example& b,
                                            FullSizeChecks& checks) {
  if (a.signature.content == b.signature.content) {
    return akin::Placement();
  }
  const std::optional<sig::Affine> rough = sig::locate_roughly(a.signature.copy, b.signature.copy);
  if (!rough) {
    return std::nullopt;
  }

  const auto to_file = [](sig::Size size) {
    const sig::Point sides{static_cast<float>(size.width), static_cast<float>(size.height)};
    return sig::Affine::scaling(sides, sides * 0.5F);
  };
  const sig::Affine to_b = checks.locate(a.original, b.original, *rough).value_or(*rough);
  const auto [xx, xy, dx, yx, yy, dy] =
      to_file(a.original.size) * to_b.inverse() * to_file(b.original.size).inverse();
  return akin::Placement{xx, xy, dx, yx, yy, dy};
}

}  // namespace

akin::Comparison compare(const akin::Compare& request, const Context& context) {
  const std::shared_ptr<const View> view = context.indexer.view();
  Example first = read_example(request.a, *view, context.pool);
  Example second = read_example(request.b, *view, context.pool);
  const Signature& a = first.signature;
  const Signature& b = second.signature;

  const bool has_meaning = view->pack() && add_meaning(first, *view, context.pool) &&
                           add_meaning(second, *view, context.pool);
  const float by_look = sig::likeness(a.codes.embedding, b.codes.embedding);
  const auto likeness = [&](sig::Blend blend) {
    return sig::likeness(view->snapshot().model(), a.as_example(), b.as_example(), blend);
  };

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
    comparison.score = has_meaning ? likeness(sig::Blend::kWithLook) : by_look;
  }
  if (has_meaning) {
    comparison.look = by_look;
    comparison.meaning = likeness(sig::Blend::kMeaningAlone);
  }
  if (request.align) {
    comparison.placement = placement_of(first, second, checks);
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
