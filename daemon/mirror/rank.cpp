#include "daemon/mirror/rank.hpp"

#include <sys/mman.h>

#include <map>

#include "daemon/index/index_file.hpp"
#include "daemon/query/candidates.hpp"
#include "daemon/query/filter.hpp"
#include "daemon/query/find_steps.hpp"
#include "daemon/query/stored_thumbnail.hpp"
#include "daemon/refusal.hpp"
#include "daemon/watch/file_identity.hpp"
#include "daemon/workers/job_queue.hpp"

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

struct HostedFile {
  std::string host;
  ImportedFile file;

  Stamp stamp() const { return {.size = file.size, .modified = file.modified}; }
};

/// The files of each picture, by host and path.
using HostedPictures = std::vector<std::vector<HostedFile>>;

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

/// Full-size checks, as far as this machine can read the files.
class LocalChecks {
 public:
  LocalChecks(const akin::Find& query, std::span<const Signature> like,
              const HostedPictures& pictures, const Context& context)
      : like_(like),
        pictures_(pictures),
        pool_(context.pool),
        view_(context.indexer.view()),
        checks_(pool_, Priority::kInteractive) {
    // Most queries leave no doubt, and need not read an example again.
    for (const akin::Example& given : query.examples) {
      examples_.emplace_back(std::async(
          std::launch::deferred, [this, &given] { return read_example(given, *view_, pool_); }));
    }
  }

  std::optional<sig::Findings> check(std::size_t example, PictureRow picture,
                                     const sig::Doubt& doubt) {
    const std::optional<Original> other = local_original(pictures_[picture]);
    if (!other) {
      return std::nullopt;
    }
    const std::shared_future<Example> read = examples_[example];
    const Original& original = read.get().original;
    return original.content == like_[example].content ? checks_.check(original, *other, doubt)
                                                      : std::nullopt;
  }

 private:
  /// This machine's index may have the same bytes, or it may see the other's storage at its path.
  std::optional<Original> local_original(std::span<const HostedFile> files) const {
    const ImportedFile& first = files.front().file;
    const Snapshot& snapshot = view_->snapshot();
    const std::optional<PictureRow> known = snapshot.find_picture(first.content);
    if (known && view_->select()->pictures.contains(*known)) {
      if (Original indexed = original_of(snapshot, *known); indexed.open()) {
        return indexed;
      }
    }
    for (const HostedFile& row : files) {
      const auto open = [&row] { return open_unchanged(row.file.path, row.stamp()); };
      const FileDescriptor file = open();
      if (file && run_job(pool_, Priority::kInteractive, job::Digest{}, file) == first.content) {
        return Original{first.content, first.values.get(attribute::kEncoding).size, open};
      }
    }
    return std::nullopt;
  }

  std::span<const Signature> like_;
  const HostedPictures& pictures_;
  Pool& pool_;
  std::shared_ptr<const View> view_;
  FullSizeChecks checks_;
  std::vector<std::shared_future<Example>> examples_;
};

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

  akin::Answer answer;
  for (const Candidate& candidate :
       find_candidates(*snapshot, query, find.count, {pictures.size(), true})) {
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
