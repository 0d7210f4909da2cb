#include "daemon/ingest/store.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <ctime>
#include <fstream>
#include <sstream>

#include "daemon/index/compaction.hpp"
#include "daemon/ingest/comparisons.hpp"
#include "daemon/ingest/extractor.hpp"

namespace akind {
namespace {

namespace fs = std::filesystem;

constexpr const char* kIndexName = "index";
constexpr const char* kSetAsideName = "index.damaged";
constexpr const char* kRootsName = "folders";
constexpr const char* kModelName = "model";

std::optional<std::string> read_if_present(const fs::path& path) {
  if (!fs::exists(path)) {
    return std::nullopt;
  }
  const std::ifstream file(path, std::ios::binary);
  checked(file ? 0 : -1, "read " + path.string());
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
}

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

Store::Store(Disk& disk, fs::path folder, const Exclusions& exclusions)
    : disk_(disk), folder_(std::move(folder)), exclusions_(exclusions) {
  const fs::path path = folder_ / kIndexName;
  std::string damage;
  try {
    if (fs::exists(path)) {
      index_ = IndexFile::open(disk_, path);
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
  read_model();
  fs::remove(draft_of(path));
  if (const auto aside = status_of(AT_FDCWD, (folder_ / kSetAsideName).c_str())) {
    set_aside_at_ = aside->stamp.changed / 1'000'000'000;
  }
  if (index_) {
    publish();
  } else {
    rebuild(damage);
  }
}

std::shared_ptr<const View> Store::view() const {
  const std::lock_guard lock(view_mutex_);
  return view_;
}

bool Store::is_outdated() const {
  return snapshot()->header().makers != Makers{extractor_version(), model_->id()};
}

void Store::commit(const Batch& batch) {
  index_->commit(batch);
  publish();
}

void Store::set_roots(const Roots& roots) {
  if (roots != *roots_) {
    const std::string text = roots.serialize();
    disk_.replace(folder_ / kRootsName, std::as_bytes(std::span(text)));
    roots_ = std::make_shared<Roots>(roots);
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
  return akind::is_wasteful(*snapshot(), view()->tree->worth_keeping());
}

void Store::compact(const std::function<void()>& on_progress) {
  compact(std::shared_ptr(model_), on_progress);
}

void Store::compact(const std::shared_ptr<const sig::Model>& model,
                    const std::function<void()>& on_progress) {
  fs::remove(folder_ / kSetAsideName);
  set_aside_at_.reset();

  // A rewrite can fail after the new file is in place, and the model must follow the file.
  const auto follow_index = [&] {
    const bool switched = model != model_ && snapshot()->header().makers.model == model->id();
    model_ = switched ? model : model_;
    publish();
    if (switched) {
      write_model();
    }
  };
  try {
    akind::compact(*index_, view()->tree->worth_keeping(), extractor_version(), *model,
                   on_progress);
  } catch (...) {
    follow_index();
    throw;
  }
  follow_index();
  forget_comparisons(folder_, *snapshot());
}

void Store::verify_header() const {
  const fs::path path = folder_ / kIndexName;
  if (!fs::exists(path)) {
    throw DamagedIndex("it has been removed");
  }
  if (IndexFile::open(disk_, path).snapshot()->header().commit < snapshot()->header().commit) {
    throw DamagedIndex("its header is damaged");
  }
}

void Store::rebuild(const std::string& damage) {
  is_damaged_ = true;
  rebuilt_because_ = damage;
  unreported_damage_ = damage;
  publish();

  lose_imports();
  if (fs::exists(folder_ / kIndexName)) {
    disk_.rename(folder_ / kIndexName, folder_ / kSetAsideName);
    set_aside_at_ = std::time(nullptr);
  }
  const Makers makers{extractor_version(), model_->id()};
  try {
    index_ = IndexFile::create(disk_, folder_ / kIndexName, makers);
  } catch (const std::system_error&) {
    // On a full disk, a working index matters more than the evidence.
    if (!fs::remove(folder_ / kSetAsideName)) {
      throw;
    }
    index_ = IndexFile::create(disk_, folder_ / kIndexName, makers);
  }
  is_damaged_ = false;
  publish();
}

void Store::lose_imports() {
  Roots roots = *roots_;
  roots.imports = roots.imports == Imports::kNone ? Imports::kNone : Imports::kLost;
  set_roots(roots);
}

std::optional<std::int64_t> Store::oldest_trace() const {
  const std::int64_t first_death = snapshot()->header().first_death;
  return first_death == 0 ? set_aside_at_
                          : std::min(first_death, set_aside_at_.value_or(INT64_MAX));
}

std::vector<std::string> Store::problems() const {
  std::vector<std::string> problems;
  if (!rebuilt_because_.empty()) {
    problems.push_back(
        fmt::format("the index was damaged ({}), so it was set aside and is rebuilt "
                    "from the pictures",
                    rebuilt_because_));
  }
  if (roots_->imports == Imports::kLost) {
    problems.emplace_back(
        "imported signatures were lost when the index was rebuilt or upgraded; "
        "run `akin import` again");
  }
  if (!model_problem_.empty()) {
    problems.push_back(
        fmt::format("the trained model is not in use: {}; run `akin train --labels {}`",
                    model_problem_, (folder_ / kLabelsName).string()));
  }
  return problems;
}

void Store::read_model() {
  const auto bytes = read_if_present(folder_ / kModelName);
  if (!bytes) {
    return;
  }
  auto model = sig::Model::parse(std::as_bytes(std::span(*bytes)));
  if (!model) {
    model_problem_ = model.error();
  } else if (model->fitted_to() != sig::appearance_version()) {
    model_problem_ = "it was trained on another release's signatures";
  } else {
    model_ = std::make_shared<sig::Model>(std::move(*model));
  }
}

void Store::write_model() {
  if (model_->id() == sig::Model::built_in()->id()) {
    fs::remove(folder_ / kModelName);
    disk_.sync_folder(folder_);
  } else {
    disk_.replace(folder_ / kModelName, model_->serialize());
  }
  model_problem_.clear();
}

void Store::publish(bool same_folders_hidden) {
  if (!index_) {
    return;
  }
  std::shared_ptr<const View> old = view();
  auto next = std::make_shared<View>();
  next->snapshot = snapshot();
  next->model = model_;
  next->roots = roots_;
  next->tree =
      old && same_folders_hidden && old->roots == roots_ &&
              old->tree->folders() == snapshot()->folders()
          ? old->tree
          : std::make_shared<FolderTree>(snapshot()->folders(), *roots_, exclusions_, hidden_);
  next->is_usable = !is_damaged_ && !is_outdated();
  next->shown = next->is_usable ? next->in_folders(snapshot()->searchable(), next->tree->shown())
                                : sig::RowSet(snapshot()->rows(), false);

  // `old` outlives the lock, so that no query waits for a file to be unmapped.
  const std::lock_guard lock(view_mutex_);
  view_ = std::move(next);
}

}  // namespace akind
