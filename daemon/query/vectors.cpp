#include "daemon/query/vectors.hpp"

#include <cmath>
#include <numeric>

#include "daemon/query/meaning.hpp"
#include "daemon/query/named_folders.hpp"
#include "daemon/refusal.hpp"
#include "daemon/workers/jobs.hpp"
#include "libsig/match/meaning/words.hpp"

namespace akind {
namespace {

template <typename Element, std::size_t kSize>
std::vector<float> unit_floats(const std::array<Element, kSize>& elements) {
  std::vector<float> values(elements.begin(), elements.end());
  const double squares = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
  const auto factor = static_cast<float>(squares > 0 ? 1 / std::sqrt(squares) : 0);
  for (float& value : values) {
    value *= factor;
  }
  return values;
}

bool wants_meaning(const akin::Vectors& request, const View& view) {
  if (!request.by.empty() && request.by != "look" && request.by != "meaning") {
    refuse(akin::ErrorCode::kBadRanking, "vectors are by look or by meaning");
  }
  if (request.by == "look" && !request.words.empty()) {
    refuse(akin::ErrorCode::kBadRanking, "words have a vector of meaning, and none of look");
  }
  const bool by_meaning =
      request.by.empty() ? view.pack() || !view.pack_problem().empty() || !request.words.empty()
                         : request.by == "meaning";
  if (by_meaning) {
    require_meaning(view, "a vector of meaning");
  }
  return by_meaning;
}

akin::Vector example_vector(const akin::Example& given, bool by_meaning, const View& view,
                            Pool& pool) {
  Example example = read_example(given, view, pool);
  if (!by_meaning) {
    return {example.file.path, unit_floats(example.signature.codes.embedding)};
  }
  add_meaning_or_refuse(example, view, pool);
  return {example.file.path, unit_floats(example.signature.meaning->elements)};
}

akin::Vector words_vector(const std::string& words, const View& view, Pool& pool) {
  if (words.empty() || words.size() > job::ReadWords::kMostBytes) {
    refuse(akin::ErrorCode::kBadRequest, "words must take 1 to {} bytes",
           job::ReadWords::kMostBytes);
  }
  return {"-", unit_floats(sig::Words(read_words(words, view, pool)).direction())};
}

std::vector<std::pair<std::string, PictureRow>> pictures_by_path(
    const View& view, std::span<const std::string> folders) {
  std::vector<std::pair<std::string, PictureRow>> pictures;
  for (const FileRow row : view.files(folders).members()) {
    pictures.emplace_back(view.snapshot().path(row), view.snapshot().file(row).picture);
  }
  std::ranges::sort(pictures);
  return pictures;
}

}  // namespace

akin::VectorsSummary list_vectors(const akin::Vectors& request, const Context& context,
                                  const std::function<void(const akin::Vector&)>& take) {
  const bool by_meaning = wants_meaning(request, *context.indexer.view());
  const std::size_t given = request.examples.size() + request.words.size();
  const bool lists_files = !request.folders.empty() || given == 0;
  akin::VectorsSummary summary;
  NamedFolders named;
  if (lists_files) {
    named = name_folders(request.folders, Await::kAll, context);
    if (request.folders.empty()) {
      context.indexer.settle({"/"}, context.stage("indexing"));
    }
    if (by_meaning) {
      await_meaning(named.paths, context);
    }
    summary.pending = context.indexer.pending();
  }

  const std::shared_ptr<const View> view = context.indexer.view();
  const Snapshot& snapshot = view->snapshot();
  if (by_meaning) {
    require_meaning(*view, "a vector of meaning");
  }
  summary.by = by_meaning ? "meaning" : "look";
  summary.dimensions = by_meaning ? sig::kMeaningDimensions : sig::kDimensions;
  summary.space = fmt::format(
      "{:016x}", by_meaning ? sig::MeaningSpace::built_in().vector_version : snapshot.model().id());

  for (const akin::Example& example : request.examples) {
    take(example_vector(example, by_meaning, *view, context.pool));
    context.progress("reading", ++summary.count, given);
  }
  for (const std::string& words : request.words) {
    take(words_vector(words, *view, context.pool));
    context.progress("reading", ++summary.count, given);
  }
  if (!lists_files) {
    return summary;
  }

  for (const auto& [path, picture] : pictures_by_path(*view, named.paths)) {
    if (by_meaning && !snapshot.present(attribute::kMeaning.id).contains(picture)) {
      ++summary.uncovered;
      continue;
    }
    take({path, by_meaning ? unit_floats(snapshot.get(picture, attribute::kMeaning).elements)
                           : unit_floats(snapshot.get(picture, attribute::kCodes).embedding)});
    ++summary.count;
  }
  summary.skipped = view->in_folders(snapshot.skipped(), view->tree()->select(named.paths)).count();
  summary.borrowed = std::move(named.borrowed);
  summary.offline = offline_within(named.paths, *view);
  return summary;
}

}  // namespace akind
