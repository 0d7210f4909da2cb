#include "daemon/index/store.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include "akin/places.hpp"
#include "daemon/index/compaction.hpp"
#include "daemon/index/comparisons.hpp"
#include "daemon/index/feed.hpp"
#include "daemon/index/lookups.hpp"

namespace akind {
namespace {

namespace fs = std::filesystem;

constexpr const char* kIndexName = "index";
constexpr const char* kSetAsideName = "index.damaged";
constexpr const char* kRootsName = "folders";
constexpr const char* kImportsName = "imports";
constexpr const char* kFeedName = "feed";

/// What `dupes` remembered beside an index of format 1.
constexpr std::array kFormerCaches{"families", "looks"};

Roots read_roots(const fs::path& path, const Exclusions& exclusions) {
  const auto text = read_if_present(path);
  try {
    // With fewer exclusions than before, a root may now reach a borrowed one.
    const Roots stored = text ? Roots::parse(*text) : Roots{};
    Roots roots = stored;
    for (const auto& [folder, root] : stored.by_path) {
      if (roots.by_path.contains(folder)) {
        roots.add(folder, root, exclusions);
      }
    }
    return roots;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        fmt::format("{}: {}; mend it, or remove the file and watch your folders again",
                    path.string(), error.what()));
  }
}

}  // namespace

Store::Store(Disk& disk, fs::path folder, const Exclusions& exclusions,
             const Attributes& attributes, Calendar calendar)
    : disk_(disk),
      folder_(std::move(folder)),
      exclusions_(exclusions),
      attributes_(attributes),
      calendar_(std::move(calendar)),
      imports_(disk, folder_ / kImportsName),
      feed_(std::make_unique<Feed>(disk, folder_ / kFeedName, [this] { return view(); })),
      model_files_(disk, folder_),
      pack_(open_pack(folder_ / akin::Places::kMeaningPackName)) {
  const fs::path path = folder_ / kIndexName;
  std::string damage;
  try {
    if (fs::exists(path)) {
      index_ = IndexFile::open(disk_, path, Schema(attributes_, model_files_.model()));
    }
  } catch (const DamagedIndex& error) {
    damage = error.what();
  } catch (const NewerIndex& error) {
    throw NewerIndex(
        fmt::format("{} was written by a newer release: it {}. Upgrade akin, or move "
                    "the file away to have it rebuilt",
                    path.string(), error.what()));
  }

  roots_ = std::make_shared<Roots>(read_roots(folder_ / kRootsName, exclusions_));
  fs::remove(draft_of(path));
  fs::remove(draft_of(folder_ / Lookups::kFileName));
  fs::remove(draft_of(folder_ / kImportsName));
  if (const auto aside = status_of(AT_FDCWD, (folder_ / kSetAsideName).c_str())) {
    set_aside_at_ = aside->stamp.changed / 1'000'000'000;
  }
  if (index_) {
    publish();
  } else {
    rebuild(damage);
  }
}

Store::~Store() = default;

std::shared_ptr<const View> Store::view() const {
  const std::lock_guard lock(view_mutex_);
  return view_;
}

void Store::await_other_view(const View& known, std::chrono::duration<double> timeout) const {
  std::unique_lock lock(view_mutex_);
  view_replaced_.wait_for(lock, timeout, [&] { return view_.get() != &known; });
}

void Store::commit(const Batch& batch) {
  index_->commit(batch, date());
  publish();
}

void Store::set_roots(const Roots& roots) {
  if (roots != *roots_) {
    disk_.replace(folder_ / kRootsName, roots.serialize());
    roots_ = std::make_shared<Roots>(Roots{roots.by_path});
    publish();
  }
}

void Store::hide(std::set<std::string, std::less<>> folders) {
  if (folders != hidden_) {
    hidden_ = std::move(folders);
    publish(false);
  }
}

bool Store::is_wasteful() const {
  return akind::is_wasteful(*snapshot(), view()->tree()->worth_keeping());
}

void Store::compact(const OnProgress& on_progress, AttributeSet erased) {
  rewrite(Schema(snapshot()->schema()), {.erased = erased}, on_progress);
}

void Store::rewrite(const Schema& schema, const DamagedRows& damage,
                    const OnProgress& on_progress) {
  fs::remove(folder_ / kSetAsideName);
  set_aside_at_.reset();
  for (const char* name : kFormerCaches) {
    fs::remove(folder_ / name);
  }
  // First: once the index is rewritten, nothing tells that there was something to erase.
  feed_->erase_traces();
  Lookups::remove(folder_);

  try {
    akind::compact(*index_, imports_, view()->tree()->worth_keeping(), schema, damage, on_progress);
  } catch (...) {
    // A rewrite can fail after the new file is in place.
    publish();
    throw;
  }
  publish();
  forget_comparisons(folder_, *snapshot());
}

void Store::set_model(const std::shared_ptr<const sig::Model>& model,
                      std::span<const StoredLabels> labels, const OnProgress& on_progress) {
  // Codes first: those of a model that was never stored are just derived again at the next start.
  if (model->id() != snapshot()->model().id()) {
    rewrite(Schema(attributes_, model), {}, on_progress);
  }
  model_files_.replace(model, labels);
}

void Store::erase_labels(const std::function<bool(const std::string&)>& is_erased) {
  model_files_.erase_labels(is_erased);
}

void Store::open_lookups() {
  const std::shared_ptr<const Lookups> lookups = Lookups::open(folder_, *snapshot());
  if (lookups || snapshot()->lookups() != nullptr) {
    index_->attach(lookups);
    publish();
  }
  if (!lookups) {
    Lookups::remove(folder_);
  }
}

void Store::reopen_pack() {
  pack_ = open_pack(folder_ / akin::Places::kMeaningPackName);
  publish();
}

void Store::remove_pack() {
  fs::remove(folder_ / akin::Places::kMeaningPackName);
  disk_.sync_folder(folder_);
  reopen_pack();
}

std::optional<std::string> Store::verify_header() const {
  const fs::path path = folder_ / kIndexName;
  if (!fs::exists(path)) {
    return "it has been removed";
  }
  try {
    const IndexFile again = IndexFile::open(disk_, path, snapshot()->schema());
    if (again.snapshot()->header().commit < snapshot()->header().commit) {
      return "its header is damaged";
    }
  } catch (const DamagedIndex& error) {
    return error.what();
  }
  return std::nullopt;
}

void Store::repair(const OnProgress& on_progress) {
  if (const auto lost = verify_header()) {
    rebuild(*lost);
    return;
  }
  // Damage to a dead row is not listed, but goes with the rewrite all the same.
  const DamagedRows damage = DamagedRows::find(*snapshot());
  if (!damage.empty()) {
    unreported_damage_ = damage.describe(*snapshot());
    last_repair_ =
        fmt::format("the index was damaged ({}), so those are read again", unreported_damage_);
  }
  rewrite(Schema(snapshot()->schema()), damage, on_progress);
}

void Store::rebuild(const std::string& damage) {
  if (!damage.empty()) {
    unreported_damage_ = damage;
    last_repair_ = fmt::format(
        "the index was damaged ({}), so it was set aside and is rebuilt from the pictures", damage);
  }
  is_lost_ = true;
  publish();

  Lookups::remove(folder_);
  if (fs::exists(folder_ / kIndexName)) {
    disk_.rename(folder_ / kIndexName, folder_ / kSetAsideName);
    set_aside_at_ = date();
  }
  const Schema schema(attributes_, model_files_.model());
  try {
    index_ = IndexFile::create(disk_, folder_ / kIndexName, schema);
  } catch (const std::system_error&) {
    // On a full disk, a working index matters more than the evidence.
    if (!fs::remove(folder_ / kSetAsideName)) {
      throw;
    }
    index_ = IndexFile::create(disk_, folder_ / kIndexName, schema);
  }
  is_lost_ = false;
  publish();
}

std::optional<std::int64_t> Store::oldest_trace() const {
  const std::int64_t first_death = snapshot()->header().first_death;
  return first_death == 0 ? set_aside_at_
                          : std::min(first_death, set_aside_at_.value_or(INT64_MAX));
}

std::vector<std::string> Store::problems() const {
  std::vector<std::string> problems{last_repair_, model_files_.problem(), view()->pack_problem()};
  if (roots_->names_imports && !is_outdated() && imports_.bytes() == 0) {
    problems.emplace_back(
        "imported signatures were lost with an index of the last release; run 'akin import' again");
  }
  std::erase(problems, "");
  return problems;
}

void Store::publish(bool same_folders_hidden) {
  if (!index_) {
    return;
  }
  const std::shared_ptr<const View> old = view();
  const auto& folders = snapshot()->folders();
  const bool is_same_tree =
      old && same_folders_hidden && old->roots() == roots_ && old->tree()->folders() == folders;
  auto next = std::make_shared<View>(
      snapshot(), roots_,
      is_same_tree ? old->tree()
                   : std::make_shared<FolderTree>(folders, *roots_, exclusions_, hidden_),
      pack_, is_lost_);

  // `old` outlives the lock, so that no query waits for a file to be unmapped.
  const std::lock_guard lock(view_mutex_);
  view_ = std::move(next);
  view_replaced_.notify_all();
}

}  // namespace akind
