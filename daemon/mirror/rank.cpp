#include "daemon/mirror/rank.hpp"

#include <sys/mman.h>

#include <map>

#include "daemon/index/index_file.hpp"
#include "daemon/mirror/local_checks.hpp"
#include "daemon/query/candidates.hpp"
#include "daemon/query/filter.hpp"
#include "daemon/query/find_steps.hpp"
#include "daemon/query/stored_thumbnail.hpp"
#include "daemon/refusal.hpp"
#include "daemon/watch/file_identity.hpp"

namespace akind {
namespace {

/// Holds an index that has no name, and goes with its last snapshot.
class MemoryDisk final : public Disk {
 public:
  FileDescriptor create(const std::filesystem::path& /*path*/) override {
    return FileDescriptor(checked(memfd_create("records", MFD_CLOEXEC), "hold the records"));
  }
  void rename(const std::filesystem::path& /*from*/, const std::filesystem::path& /*to*/) override {
  }
  void sync_folder(const std::filesystem::path& /*folder*/) override {}
};

bool is_one_file(const std::string& path, const std::string& other_path) {
  const auto file = FileIdentity::at(path);
  const auto other = other_path == "-" ? std::nullopt : FileIdentity::at(other_path);
  return file && other && sameness_of(*file, *other) == Sameness::kSame;
}

bool is_example(const HostedFile& row, std::span<const ImportedFile> examples,
                const std::string& own_host) {
  const auto is_named_by = [&](const ImportedFile& example) {
    return row.file.path == example.path ||
           (row.file.content == example.content && is_one_file(row.file.path, example.path));
  };
  return row.host == own_host && std::ranges::any_of(examples, is_named_by);
}

/// Leaves out the examples' own files. The order depends only on what the rows hold.
HostedPictures pictures_in(const akin::RankRecords& request, std::vector<ImportedFile> rows,
                           std::span<const ImportedFile> examples) {
  std::map<Content, std::map<std::pair<std::string, std::string>, HostedFile>> sorted;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    HostedFile row{request.rows[at].host, std::move(rows[at])};
    if (!is_example(row, examples, request.host)) {
      auto& files = sorted[row.file.content];
      std::pair name(row.host, row.file.path);
      files.try_emplace(std::move(name), std::move(row));
    }
  }

  HostedPictures pictures;
  for (auto& [content, files] : sorted) {
    pictures.emplace_back();
    for (auto& [name, file] : files) {
      pictures.back().push_back(std::move(file));
    }
  }
  return pictures;
}

/// Its pictures have the numbers that they have in `pictures`.
std::shared_ptr<const Snapshot> index_of(const HostedPictures& pictures) {
  MemoryDisk disk;
  const Schema schema;
  IndexFile index = IndexFile::create(disk, "/dev/null/records", schema);
  Batch batch = index.snapshot()->next_batch();
  for (const std::vector<HostedFile>& files : pictures) {
    // One machine may know a picture's meaning, and another not.
    const auto has_meaning = [](const HostedFile& one) {
      return one.file.values.has(attribute::kMeaning.id);
    };
    const ImportedFile& fullest = std::ranges::max_element(files, {}, has_meaning)->file;
    Values values = fullest.values;
    schema.derive(values);
    batch.add({kTopOfImports, "record", {}, batch.add(fullest.content, values)});
  }
  index.commit(batch, 0);
  return index.snapshot();
}

std::vector<Signature> signatures_for(const Snapshot& snapshot, std::span<ImportedFile> examples) {
  std::vector<Signature> signatures;
  for (ImportedFile& example : examples) {
    snapshot.schema().derive(example.values);
    signatures.emplace_back(example.content, example.values).picture =
        snapshot.find_picture(example.content);
  }
  return signatures;
}

void check_fits(const akin::RankRecords& request, std::span<const ImportedFile> examples,
                const Order& order) {
  const akin::Find& query = request.query;
  const auto has_meaning = [](const ImportedFile& example) {
    return example.values.has(attribute::kMeaning.id);
  };
  if (examples.size() != query.examples.size() + query.unlike.size() ||
      request.words.size() != (has_words(query) ? sig::kMeaningDimensions : 0) ||
      (order.basis == Basis::kMeaning && !std::ranges::all_of(examples, has_meaning))) {
    refuse(akin::ErrorCode::kBadRequest,
           "the examples and words are not those of the query's plan");
  }
}

/// Where a copy is in doubt, its file is mostly on another machine. It stays `similar`, but says
/// so, and follows the copies if those come first.
void mark_unchecked(std::vector<Candidate>& found, sig::RowSet unchecked, const Query& query,
                    const Snapshot& snapshot) {
  const auto is_similar = [](const Candidate& one) {
    return one.relation == akin::Relation::kSimilar;
  };
  for (const Candidate& candidate : found) {
    if (!is_similar(candidate)) {
      unchecked.erase(candidate.picture);
    }
  }
  const auto is_unchecked = [&](const Candidate& one) { return unchecked.contains(one.picture); };

  if (puts_copies_first(query.order) && !unchecked.empty()) {
    std::erase_if(found, is_unchecked);
    auto place = std::ranges::find_if(found, is_similar);
    for (const auto& [row, score] : rank_pictures(snapshot, query, unchecked.count(), unchecked)) {
      place = found.insert(place, {row, akin::Relation::kSimilar, score, {}}) + 1;
    }
  }
  for (Candidate& candidate : found) {
    if (is_unchecked(candidate)) {
      candidate.differences = {"may be a copy"};
    }
  }
}

akin::Match match_of(const Candidate& candidate, const HostedFile& row, const Snapshot& snapshot) {
  akin::Match match = NamedFile{row.file.path, row.stamp()}.as_match(snapshot, candidate.picture);
  match.relation = candidate.relation;
  match.score = candidate.score;
  match.differences = candidate.differences;
  match.content = hex_of(row.file.content);
  match.host = row.host;
  return match;
}

}  // namespace

akin::Answer rank_records(const akin::RankRecords& request, std::vector<ImportedFile> examples,
                          std::vector<ImportedFile> rows, const Context& context,
                          const std::function<void(const akin::Preview&)>& on_thumbnail) {
  const akin::Find& find = request.query;
  const Order order = order_of(find, *context.indexer.view());
  check_fits(request, examples, order);
  const Filter filter(find);

  const HostedPictures pictures = pictures_in(request, std::move(rows), examples);
  const std::shared_ptr<const Snapshot> snapshot = index_of(pictures);
  const std::vector<Signature> signatures = signatures_for(*snapshot, examples);
  const std::size_t liked = find.examples.size();
  LocalChecks checks(find, signatures, pictures, context);
  const auto check = [&](std::size_t example, PictureRow picture, const sig::Doubt& doubt) {
    context.progress("comparing", example, liked);
    return checks.check(example, picture, doubt);
  };
  Query query{std::span(signatures).first(liked), std::span(signatures).subspan(liked), order,
              check};
  if (!request.words.empty()) {
    sig::Meaning words{};
    std::ranges::copy(request.words, words.begin());
    query.words.emplace(sig::normalized(words));
  }

  std::vector<Candidate> found =
      find_candidates(*snapshot, query, find.count, {pictures.size(), true});
  mark_unchecked(found, checks.unchecked(), query, *snapshot);

  akin::Answer answer;
  for (const Candidate& candidate : found) {
    for (const HostedFile& row : pictures[candidate.picture]) {
      answer.matches.push_back(match_of(candidate, row, *snapshot));
    }
  }
  answer.matches.resize(std::min<std::size_t>(answer.matches.size(), find.count));
  drop_low_scores(answer.matches, find, filter);

  for (const ImportedFile& example : std::span(examples).first(liked)) {
    answer.examples.emplace_back(example.path);
  }
  for (std::size_t at = 0; request.thumbnails && at < answer.matches.size(); ++at) {
    const Content content = content_from(answer.matches[at].content).value_or(Content());
    on_thumbnail(stored_preview(*snapshot, snapshot->find_picture(content).value_or(0)));
  }
  return answer;
}

}  // namespace akind
