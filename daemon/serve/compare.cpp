#include <array>
#include <bit>

#include "daemon/serve/examples.hpp"
#include "daemon/serve/handlers.hpp"
#include "daemon/serve/properties.hpp"
#include "libsig/match/copies/search/confirmation.hpp"

namespace akind {

akin::Comparison handle(const akin::Compare& request, Context& context) {
  const std::shared_ptr<const View> view = context.indexer.view();
  const auto [path_a, a] = read_example(request.a, *view, context);
  const auto [path_b, b] = read_example(request.b, *view, context);

  akin::Comparison comparison;
  comparison.a = file_of(path_a, a.facts);
  comparison.b = file_of(path_b, b.facts);
  comparison.hash_distance = std::popcount(a.codes.hash ^ b.codes.hash);
  CloserLooks looks(context.decoders);
  const std::array originals{original_of(request.a, a.facts), original_of(request.b, b.facts)};
  const auto look = [&](Row, const sig::Doubt& doubt) {
    return looks.look(originals[0], originals[1], doubt);
  };
  if (a.facts.content == b.facts.content) {
    comparison.relation = akin::Relation::kIdentical;
    comparison.score = 1;
  } else if (auto copy = sig::check_sure_copy(a.signature.copy, b.signature.copy, 0, look)) {
    comparison.relation = akin::Relation::kCopy;
    comparison.score = copy->verdict.score;
    comparison.differences = std::move(copy->verdict.differences);
  } else {
    comparison.score = sig::likeness(a.codes.embedding, b.codes.embedding);
  }

  for (const sig::Family family : sig::kFamilies) {
    const auto code = static_cast<std::size_t>(family);
    const std::uint32_t bits_a = a.signature.appearance.properties[code];
    const std::uint32_t bits_b = b.signature.appearance.properties[code];
    akin::FamilyComparison& compared = comparison.families.emplace_back();
    compared.family = sig::Ranking::kCodeNames[code];
    compared.distance = std::popcount(bits_a ^ bits_b);
    name_properties(family, bits_a & ~bits_b, compared.only_a);
    name_properties(family, bits_b & ~bits_a, compared.only_b);
  }
  return comparison;
}

}  // namespace akind
