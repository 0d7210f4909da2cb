#include "client/tidy/plan.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>

#include "client/protocol/special_folders.hpp"
#include "client/tidy/listings.hpp"

namespace akin::tidy {
namespace {

KnownFile known(const Match& file) {
  return {file.path, file.size, file.modified, file.content};
}

/// `choice` keeps a file.
Item item_for(const Match& file, const Choice& choice) {
  const Match* proof = proof_for(file, choice);
  const auto twin = std::ranges::find(choice.kept, file.content, &Match::content);
  const bool has_twin = twin != choice.kept.end();
  const Match& stand_in = proof != nullptr ? *proof : has_twin ? *twin : choice.kept.front();

  Item item{known(file), {known(stand_in)}, proof != nullptr};
  // A kept file with the same bytes may be this one under another name.
  if (has_twin && stand_in.content != file.content) {
    item.stand_ins.push_back(known(*twin));
  }
  return item;
}

class Planner {
 public:
  explicit Planner(const std::vector<Choice>& choices) {
    for (const Choice& choice : choices) {
      for (const Match& file : choice.kept) {
        kept_.insert(file.path);
      }
    }
    for (const Choice& choice : choices) {
      for (const Match& file : choice.unwanted) {
        admit(file, choice);
      }
    }
  }

  Plan finish() {
    adopt_raw_files();
    while (hold_back()) {
    }
    for (const auto& [path, item] : going_) {
      if (!placed_.contains(path)) {
        plan_.steps.push_back(step_from(path));
      }
    }
    return std::move(plan_);
  }

 private:
  void admit(const Match& file, const Choice& choice) {
    const auto leave = [&](const char* reason) { plan_.left.push_back({file.path, reason}); };
    if (choice.kept.empty()) {
      leave("no file of its group would stay");
    } else if (is_protected(file)) {
      leave("it is in a folder to keep");
    } else if (kept_.contains(file.path)) {
      leave("another group keeps it");
    } else if (!listings_.can_list_beside(file.path) || file.content.empty()) {
      leave("its folder has gone, or cannot be read");
    } else if (faccessat(AT_FDCWD, file.path.parent_path().c_str(), W_OK, AT_EACCESS) != 0) {
      leave("its folder is read-only");
    } else if (Item item = item_for(file, choice);
               is_in_other_bin(item.stand_ins.front().path, item.file.path)) {
      leave("the file that would stay is in a trash, or has been tidied away");
    } else {
      going_.try_emplace(file.path, std::move(item));
    }
  }

  /// A RAW file that is in no group, as akin cannot read it, goes as a companion. It may have
  /// companions of its own, so from here on it counts as a picture.
  void adopt_raw_files() {
    std::map<std::string, Item> adopted;
    for (const auto& [path, item] : going_) {
      for (const std::string& companion : listings_.companions_of(path)) {
        if (item.is_redundant && has_raw_suffix(companion) && !kept_.contains(companion)) {
          if (std::optional<Item> raw = companion_item(companion, item)) {
            adopted.try_emplace(companion, std::move(*raw));
          }
        }
      }
    }
    going_.merge(adopted);
  }

  /// Takes out the files that cannot go while others stay, and says whether there were any.
  bool hold_back() {
    const std::size_t before = going_.size();
    for (auto at = going_.begin(); at != going_.end();) {
      const std::optional<std::string> reason = why_held(at->second);
      if (reason && !at->second.is_companion()) {
        plan_.left.push_back({at->first, *reason, /*is_failure=*/false});
      }
      at = reason ? going_.erase(at) : std::next(at);
    }
    return going_.size() < before;
  }

  /// A file that the user has ticked in spite of a warning is not held back.
  std::optional<std::string> why_held(const Item& item) {
    const std::string& path = item.file.path;
    if (!item.is_redundant) {
      return std::nullopt;
    }
    if (has_raw_suffix(path) && is_shared(path)) {
      return "it is the RAW file of a picture that stays";
    }
    for (const std::string& companion : listings_.companions_of(path)) {
      if (going_.contains(companion) || is_shared(companion) ||
          companion == item.stand_ins.front().path) {
        continue;
      }
      if (!goes_along(companion) || !companion_item(companion, item)) {
        return "a file that belongs to it has to stay";
      }
    }
    return std::nullopt;
  }

  /// Whether it belongs to a picture that stays.
  bool is_shared(const std::string& companion) {
    return !std::ranges::all_of(listings_.owners_of(companion),
                                [&](const std::string& owner) { return going_.contains(owner); });
  }

  bool goes_along(const std::string& companion) {
    return !has_raw_suffix(companion) && !kept_.contains(companion) && !is_shared(companion);
  }

  /// Nothing if it has gone, or `picture` is redundant and its stand-in has no such companion.
  /// Sizes and names pick that out; the bytes are compared when it is moved.
  std::optional<Item> companion_item(const std::string& companion, const Item& picture) {
    const std::optional<KnownFile> file = look_at(companion);
    if (!file || !picture.is_redundant) {
      return file ? std::optional(Item{*file, {}, false}) : std::nullopt;
    }

    const auto likeness = [&](const Path& other) {
      return std::pair(other.filename() == Path(companion).filename(),
                       other.extension() == Path(companion).extension());
    };
    std::optional<Item> item;
    for (const std::string& path : listings_.companions_of(picture.stand_ins.front().path)) {
      const std::optional<KnownFile> other = look_at(path);
      if (other && other->size == file->size && !going_.contains(path) &&
          (!item || likeness(path) > likeness(item->stand_ins.front().path))) {
        item = Item{*file, {*other}, true};
      }
    }
    return item;
  }

  /// All that is tied to the picture at `start`, and moves.
  Step step_from(const std::string& start) {
    Step step;
    std::vector<std::string> open;
    const auto reach = [&](const std::vector<std::string>& paths) {
      for (const std::string& path : paths) {
        if (going_.contains(path) && placed_.insert(path).second) {
          open.push_back(path);
        }
      }
    };

    for (reach({start}); !open.empty();) {
      const Item& picture = going_.at(open.back());
      open.pop_back();
      step.items.push_back(picture);
      const std::vector<std::string> companions = listings_.companions_of(picture.file.path);
      reach(companions);
      reach(listings_.owners_of(picture.file.path));

      for (const std::string& companion : companions) {
        if (going_.contains(companion) || placed_.contains(companion)) {
          continue;
        }
        if (auto item = goes_along(companion) ? companion_item(companion, picture) : std::nullopt) {
          placed_.insert(companion);
          step.items.push_back(std::move(*item));
          reach(listings_.owners_of(companion));
        } else {
          step.shared.push_back(companion);
        }
      }
    }
    std::stable_partition(step.items.begin(), step.items.end(), std::not_fn(&Item::is_companion));
    return step;
  }

  Listings listings_;
  std::set<std::string> kept_;
  std::map<std::string, Item> going_;
  /// The files that are in a step.
  std::set<std::string> placed_;
  Plan plan_;
};

}  // namespace

Plan make_plan(const std::vector<Choice>& choices) {
  return Planner(choices).finish();
}

}  // namespace akin::tidy
