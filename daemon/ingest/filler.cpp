#include "daemon/ingest/filler.hpp"

#include <algorithm>

#include "daemon/ingest/intake.hpp"
#include "daemon/paths.hpp"
#include "daemon/watch/shares.hpp"

namespace akind {
namespace {

/// The pictures that lack any of `attributes` which could be made for them.
sig::RowSet lacking_any(const Snapshot& snapshot, AttributeSet attributes) {
  const sig::RowSet all(snapshot.pictures(), true);
  sig::RowSet complete = all;
  for (AttributeId id = 0; id < kMostAttributes; ++id) {
    if (attributes[id]) {
      const AttributeSpec& attribute = snapshot.schema().attributes()[id];
      const sig::RowSet& may_have =
          attribute.derive != nullptr ? snapshot.present(attribute.derived_from) : all;
      complete = std::move(complete) - (may_have - snapshot.current(id));
    }
  }
  return all - complete;
}

}  // namespace

AttributeSet Filler::attributes() const {
  const Schema& schema = store_.snapshot()->schema();
  const bool has_network = pack_ && problem_.empty();
  return duty_ == Duty::kAwaited ? schema.all() & ~schema.deferred()
         : has_network           ? schema.deferred()
                                 : schema.deferred() & ~schema.of_network();
}

/// Notes what the plan depends on, and says whether any of that has changed.
bool Filler::follow(const View& view, std::span<const std::string> preferred) {
  bool has_changed = std::exchange(files_, view.snapshot().files()) != view.snapshot().files();
  if (!std::ranges::equal(preferred, preferred_)) {
    preferred_.assign(preferred.begin(), preferred.end());
    has_changed = true;
  }
  if (std::exchange(generation_, view.snapshot().generation()) != generation_) {
    given_up_.clear();
    has_changed = true;
  }
  if (std::exchange(tree_, view.tree()).lock() != view.tree()) {
    std::erase_if(given_up_, [](const auto& file) { return file.second; });
    has_changed = true;
  }
  if (duty_ == Duty::kDeferred && std::exchange(pack_, view.pack()) != pack_) {
    given_up_.clear();
    problem_.clear();
    has_changed = true;
  }
  return has_changed;
}

void Filler::plan(std::span<const std::string> preferred) {
  const std::shared_ptr<const View> view = store_.view();
  if (!follow(*view, preferred)) {
    return;
  }
  plan_ = {};
  pending_ = 0;
  for (auto& [content, reading] : under_way_) {
    reading.items.clear();
  }

  const Snapshot& snapshot = view->snapshot();
  const sig::RowSet any = lacking_any(snapshot, attributes());
  if (any.empty()) {
    return;
  }
  const sig::RowSet derivable = lacking_any(snapshot, attributes() & snapshot.schema().derived());
  const bool derives = !derivable.empty();
  const FolderTree& tree = *view->tree();
  const std::vector<bool> is_preferred = tree.within(preferred);
  std::vector<bool> is_served(is_preferred.size());
  for (FolderId id = 0; id < is_served.size(); ++id) {
    is_served[id] =
        tree[id].is_searchable() && (tree[id].scope != Scope::kImported || derives) &&
        (tree[id].scope != Scope::kBorrowed || duty_ == Duty::kAwaited || is_preferred[id]);
  }

  pending_by_folder_.assign(is_served.size(), 0);
  for (const FileRow row :
       view->in_folders(snapshot.live() - snapshot.skipped(), is_served).members()) {
    const FolderId folder = snapshot.folder_column()[row];
    const PictureRow picture = snapshot.picture_column()[row];
    if (picture < any.rows() && folder < is_served.size() && !given_up_.contains(row) &&
        (tree[folder].scope == Scope::kImported ? derivable : any).contains(picture)) {
      plan_.push_back({is_preferred[folder], snapshot.unverified_file(row).stamp.modified, row});
      ++pending_by_folder_[folder];
    }
  }
  pending_ = plan_.size();
  std::ranges::make_heap(plan_, {}, &Item::rank);
}

void Filler::start_next() {
  std::ranges::pop_heap(plan_, {}, &Item::rank);
  const Item item = plan_.back();
  plan_.pop_back();

  const Schema& schema = catalog_.schema();
  const FileEntry file = store_.snapshot()->file(item.file);
  const Content content = catalog_.content(file.picture);
  const AttributeSet wanted =
      catalog_.lacking(catalog_.picture_with(content).value_or(file.picture)) & attributes();
  if (wanted.any() && !given_up_.contains(item.file) &&
      catalog_.find(file.folder, file.name) == item.file) {
    const bool is_imported = (*store_.view()->tree())[file.folder].scope == Scope::kImported;
    if (!is_imported && (wanted & ~schema.derived()).any() &&
        start_reading(item, file, content, wanted)) {
      return;
    }
    catalog_.put(content, {});
  }

  ++done_;
  --pending_;
  --pending_by_folder_[file.folder];
}

/// Says whether the item will come back to the plan.
bool Filler::start_reading(const Item& item, const FileEntry& file, const Content& content,
                           AttributeSet wanted) {
  if (const auto twin = under_way_.find(content); twin != under_way_.end()) {
    twin->second.items.push_back(item);
    return true;
  }

  FileDescriptor descriptor =
      open_unchanged(join(catalog_.folders().path(file.folder), file.name), file.stamp);
  if (!descriptor) {
    given_up_[item.file] = true;
    return false;
  }
  Reading& reading = under_way_[content] = {
      std::move(descriptor), file.stamp, generation_, item.file, {item}, pack_};
  queue_.submit(
      job::Read(catalog_.schema().attributes(), wanted),
      JobFiles{reading.descriptor.get(), pack_ ? pack_->file.get() : -1}, file.stamp.size,
      [this, content](const Outcome<job::Read>& values) { take_values(content, values); });
  return true;
}

void Filler::take_values(const Content& content, const Outcome<job::Read>& values) {
  Reading reading = std::move(under_way_.extract(content).mapped());
  for (const Item& item : reading.items) {
    plan_.push_back(item);
    std::ranges::push_heap(plan_, {}, &Item::rank);
  }

  const int descriptor = reading.descriptor.get();
  const auto status =
      ask_about(path_of_open(descriptor), [descriptor] { return status_of(descriptor); });
  close_without_waiting(std::move(reading.descriptor));

  ++read_;
  if (!values && values.error().fault == Fault::kNoNetwork) {
    problem_ = reading.pack == pack_ ? pack_problem(values.error().reason) : problem_;
    files_.reset();
    return;
  }

  // A picture that was erased meanwhile must not come back.
  const bool counts = status && is_unchanged(reading.stamp, status->stamp, false);
  if (counts && values && catalog_.picture_with(content)) {
    catalog_.put(content, *values);
    decoded_ += values->has(attribute::kAppearance.id) ? 1 : 0;
    return;
  }
  const Snapshot& snapshot = *store_.snapshot();
  if (reading.generation != snapshot.generation()) {
    return;
  }
  given_up_[reading.file] = values || values.error().fault == Fault::kUnreadable;

  // Without a signature it would be neither found nor listed as skipped.
  const FileEntry file = snapshot.file(reading.file);
  if (counts && !values && !snapshot.has_signature(file.picture) &&
      catalog_.find(file.folder, file.name) == reading.file) {
    catalog_.put(skipped_file(file, values.error()));
  }
}

void Filler::abandon() {
  for (auto& [content, reading] : under_way_) {
    close_without_waiting(std::move(reading.descriptor));
  }
  under_way_.clear();
  plan_.clear();
  pending_ = 0;
  files_.reset();
}

bool Filler::holds(std::span<const std::string> folders) const {
  if (pending_ == 0 || std::ranges::count(folders, "/") > 0) {
    return pending_ > 0;
  }
  const std::vector<bool> inside = store_.view()->tree()->within(folders);
  for (FolderId id = 0; id < std::min(inside.size(), pending_by_folder_.size()); ++id) {
    if (inside[id] && pending_by_folder_[id] > 0) {
      return true;
    }
  }
  return false;
}

}  // namespace akind
