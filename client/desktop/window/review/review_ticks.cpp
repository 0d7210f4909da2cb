// How a ReviewView's user says what goes and what stays.

#include <algorithm>

#include "client/desktop/window/review/review_view.hpp"
#include "client/text/file_uri.hpp"
#include "client/text/phrases.hpp"

namespace akin::window {

void ReviewView::add_tick_actions() {
  keys_.add("toggle", "", "space", [this] {
    side_bar_.folder() == nullptr ? toggle_file(comparison_.cursor()) : toggle_folder();
  });
  keys_.add("enter", "", "Return|KP_Enter", [this] {
    side_bar_.folder() == nullptr
        ? view_.open_selected()
        : void(gtk_widget_activate_action(split_, "review.only-folder", nullptr));
  });
  for (const auto& [key, by] : {std::pair("Left", -1), {"Right", 1}}) {
    keys_.add(key, "", key, [this, by = by] {
      side_bar_.folder() == nullptr ? comparison_.move_cursor(comparison_.cursor() + by)
                                    : side_bar_.unfold(by > 0);
    });
  }
  keys_.add("only", "Keep Only This File", "b", [this] { keep_only(comparison_.cursor()); });
  keys_.add("keep", "Keep All", "k", [this] { keep_all(); });

  keys_.add("every", is_of_series() ? "Tick All but the Best" : "Tick Every Copy", "<Shift>space",
            [this] {
              if (const FolderCount* count = side_bar_.folder()) {
                tick_folder({count->folder}, FolderTicks::kAll);
              }
            });
  keys_.add("protect", "Protect", "l", [this] { toggle_protection(); });

  const auto for_each_shown = [this](Ticks (*ticks_for)(const Group&)) {
    return [this, ticks_for] {
      std::vector<std::pair<std::size_t, Ticks>> changes;
      for (const std::size_t index : review_.shown()) {
        changes.emplace_back(index, ticks_for(review_.groups()[index].group));
      }
      change_ticks(changes);
    };
  };
  keys_.add("offered", "Tick Only What Can Go", "<Control>i",
            for_each_shown([](const Group& group) {
              return is_first(group.files[0]) ? offered_ticks(group) : Ticks(group.files.size());
            }));
  keys_.add("none", "Tick Nothing", "<Control><Shift>a",
            for_each_shown([](const Group& group) { return Ticks(group.files.size()); }));
}

bool ReviewView::change_ticks(const std::vector<std::pair<std::size_t, Ticks>>& changes) {
  std::vector<std::pair<std::size_t, Ticks>> before;
  for (const auto& [index, ticks] : changes) {
    Ticks old = review_.groups()[index].ticks;
    if (can_change() && ticks != old && review_.set_ticks(index, ticks)) {
      before.emplace_back(index, std::move(old));
    }
  }

  withdraw_warning();
  if (!before.empty()) {
    history_.emplace_back([this, before] {
      for (const auto& [index, ticks] : before) {
        review_.set_ticks(index, ticks);
      }
    });
    save();
  }
  update();
  return !before.empty();
}

void ReviewView::toggle_file(std::size_t file) {
  const ReviewedGroup* each = review_.current();
  if (each == nullptr || file >= each->ticks.size()) {
    return;
  }
  const Match& toggled = each->group.files[file];
  Ticks ticks = each->ticks;
  ticks[file].flip();

  if (!change_ticks({{review_.shown()[review_.position()], ticks}})) {
    if (can_change()) {
      warn(each->is_kept ? "All of this group is kept. K takes that back."
           : tidy::is_protected(toggled)
               ? "That file is in a protected folder."
               : "One file of each group always stays. Untick another "
                 "first, or press B to keep only the file at the cursor.");
    }
  } else if (ticks[file] && !is_of_series()) {
    if (const auto loss = tidy::loss_of(toggled, choice_of(each->group, ticks))) {
      warn("Something may be lost: " + *loss);
    }
  }
}

void ReviewView::keep_only(std::size_t file) {
  if (const ReviewedGroup* each = review_.current()) {
    Ticks ticks(each->ticks.size());
    for (std::size_t other = 0; other < ticks.size(); ++other) {
      ticks[other] = other != file && !tidy::is_spared(each->group.files[other]);
    }
    if (change_ticks({{review_.shown()[review_.position()], ticks}}) && !is_of_series() &&
        each->ticked.unproved > 0) {
      warn("Something may be lost: not all that is ticked in this group is redundant.");
    }
  }
}

void ReviewView::tick_folder(const Below& below, FolderTicks which) {
  std::vector<std::pair<std::size_t, Ticks>> changes;
  for (const std::size_t index : review_.of_kind()) {
    const ReviewedGroup& each = review_.groups()[index];
    changes.emplace_back(index, folder_ticks(each.group, each.ticks, below, which));
  }

  const std::uint64_t unproved = review_.ticked_anywhere().unproved;
  if (!change_ticks(changes) && can_change()) {
    warn(which == FolderTicks::kRedundant
             ? "No file there is proved redundant. Shift+Space ticks them all the same."
             : "No more files there can be ticked.");
  } else if (const std::uint64_t now = review_.ticked_anywhere().unproved;
             now > unproved && !is_of_series()) {
    warn("Something may be lost with " + number_phrase(now - unproved) +
         " of these. To have another folder’s copies kept on proof, protect that folder.");
  }
}

void ReviewView::toggle_folder() {
  if (const FolderCount* count = side_bar_.folder()) {
    tick_folder({count->folder}, count->ticked > 0 ? FolderTicks::kNone : FolderTicks::kRedundant);
  }
}

void ReviewView::keep_all() {
  if (review_.current() == nullptr || !can_change()) {
    return;
  }
  const std::size_t index = review_.shown()[review_.position()];
  const bool keeps = !review_.current()->is_kept;
  set_kept(index, keeps);
  history_.emplace_back([this, index, keeps] { set_kept(index, !keeps); });

  withdraw_warning();
  review_.go_to(review_.position() + (keeps ? 1 : 0));
  update();
}

void ReviewView::set_kept(std::size_t index, bool is_kept) {
  review_.set_kept(index, is_kept);
  Keep request{.files = {}, .forget = !is_kept};
  for (const Match& file : review_.groups()[index].group.files) {
    // An earlier decision is not this one's to take back.
    if (file.stays != kStaysKept) {
      request.files.push_back(file.path);
    }
  }
  background_.run([request](Worker& worker) { worker.client().call(request); },
                  [this](const std::string& reason) {
                    view_.show_banner(
                        "That was not recorded, so the group may come back: " + reason,
                        /*is_problem=*/true);
                  });
}

void ReviewView::toggle_protection() {
  const FolderCount* count = side_bar_.folder();
  if (count == nullptr || is_of_series() || !can_change()) {
    return;
  }
  if (count->folder.empty()) {
    warn("Choose the folder whose files are to stay.");
    return;
  }

  const auto covers = [&](const Path& kept) { return is_within(count->folder, kept); };
  if (std::erase_if(protected_, covers) == 0) {
    if (std::ranges::any_of(summary_.keep, covers)) {
      warn("That folder is protected by --keep or by the settings.");
      return;
    }
    protected_.push_back(count->folder);
  }

  review_.state().set_protected_folders(key_for("keep"), protected_);
  save();
  run();
}

void ReviewView::save() {
  try {
    if (review_.current() != nullptr) {
      review_.state().set(key_for("place"), review_.bookmark());
    }
    review_.state().save();
  } catch (const Error& error) {
    view_.show_banner(std::string("The ticks will not outlast this window: ") + error.what(),
                      /*is_problem=*/true);
  }
}

void ReviewView::warn(const std::string& text) {
  set_text(warning_, text);
  gtk_widget_show(warning_);
}

void ReviewView::withdraw_warning() {
  gtk_widget_hide(warning_);
}

}  // namespace akin::window
