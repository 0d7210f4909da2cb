#include "client/desktop/window/duplicates_view.hpp"

#include <algorithm>

#include "client/desktop/window/transfer.hpp"
#include "client/text/advice.hpp"
#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

std::string no_duplicates_phrase(const Dupes& request) {
  const std::string place = request.folders.empty()       ? "the watched folders"
                            : request.folders.size() == 1 ? folder_phrase(request.folders[0])
                                                          : "these folders";
  const std::string subject = request.identical ? "No file" : "No picture";
  if (!request.against) {
    return subject + " is in " + place + " twice.";
  }
  return subject + " of " + place + (request.any ? " has a copy in " : " is held in full by ") +
         folder_phrase(*request.against) + ".";
}

std::string pending_remark(const DupesSummary& summary) {
  return summary.pending == 0
             ? ""
             : "Still to be read: " + pending_phrase(summary.pending) + ". F5 looks again.";
}

std::string advice_note(const Match& file, const Dupes& request) {
  const std::string advice = sentence(advice_word(file, request));
  return is_first(file) ? "★ " + advice
                        : advice + ": " + relation_phrase(file.relation, file.differences);
}

}  // namespace

DuplicatesView::DuplicatesView(Thumbnails& thumbnails)
    : view_(
          thumbnails, [this] { inspect(); }, std::bind_front(&DuplicatesView::toggle, this)),
      inspector_(thumbnails) {
  Actions& actions = view_.actions();
  actions.add("trash", "Move to Trash…", "Delete", [this] { confirm_trash(); });
  actions.add("undo", "Undo", "<Control>z", [this] { undo(); });
  actions.add("redundant", "Mark the Files That Can Go", "<Control>i", [this] { mark(true); });
  actions.add("none", "Mark None", "<Control><Shift>a", [this] { mark(false); });

  view_.assemble(nullptr, inspector_.widget(),
                 {actions.button("undo", "edit-undo-symbolic"), actions.button("none"),
                  styled(actions.button("trash"), {"destructive-action"})});
  view_.gallery().set_menu(actions.menu({{"open", "reveal", "copy"}, {"redundant", "none"}}).get());
}

void DuplicatesView::find(Dupes request) {
  request_ = std::move(request);
  run();
}

void DuplicatesView::run(const std::vector<Path>& to_watch) {
  has_started_ = true;
  groups_.clear();
  view_.show_message("edit-copy-symbolic", "Looking for Duplicates…",
                     "A folder takes longest the first time, when every picture has to be read.");
  update();
  view_.start(
      [this, request = request_, to_watch](Worker& worker) { ask(worker, request, to_watch); },
      "Cannot Look for Duplicates", [this, to_watch] { run(to_watch); });
}

void DuplicatesView::ask(Worker& worker, const Dupes& request, const std::vector<Path>& to_watch) {
  Client& client = worker.client();
  if (!to_watch.empty()) {
    client.call(Watch{to_watch});
  }
  if (request.folders.empty() && !watches_anything(client)) {
    worker.post([this] { view_.offer_folders([this](const Path& folder) { run({folder}); }, {}); });
    return;
  }

  const auto on_progress = [&](const Progress& progress) {
    worker.post([this, progress] { view_.show_progress(progress); });
  };
  if (request.folders.empty()) {
    view_.await_indexing(worker, on_progress);
  }

  std::vector<Group> groups;
  DupesSummary summary;
  try {
    summary =
        client.call(request, on_progress, [&](Group group) { groups.push_back(std::move(group)); });
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kEmptyIndex) {
      throw;
    }
  }
  worker.post(
      [this, groups = std::move(groups), summary]() mutable { show(std::move(groups), summary); });
}

void DuplicatesView::show(std::vector<Group> groups, const DupesSummary& summary) {
  view_.hide_progress();
  if (groups.empty()) {
    const auto choose = [this] {
      gtk_widget_activate_action(view_.widget(), "window.duplicates-in", nullptr);
    };
    view_.show_nothing_found("emblem-ok-symbolic", "No Duplicates",
                             no_duplicates_phrase(request_) + " " + pending_remark(summary),
                             summary.offline, {{"Look in Another Folder…", choose}});
    return;
  }

  groups_ = std::move(groups);
  first_cards_ = {0};
  std::vector<Section> sections;
  for (const Group& group : groups_) {
    Section& section = sections.emplace_back(
        Section{printable(group.files.at(0).path.filename().native()), tally_phrase(group)});
    for (const Match& file : group.files) {
      section.cards.push_back({.file = static_cast<const File&>(file),
                               .note = "",
                               .details = notes_on(file, group),
                               .needs_look = !file.damage.empty() || file.redundant == false,
                               .is_best = is_first(file)});
    }
    first_cards_.push_back(first_cards_.back() + group.files.size());
  }
  view_.gallery().set_sections(std::move(sections), /*from_the_top=*/true);
  view_.show_gallery();
  mark(/*redundant_files=*/true);
  view_.show_omissions(summary.offline, pending_remark(summary));
}

std::size_t DuplicatesView::group_of(std::size_t card) const {
  return std::ranges::upper_bound(first_cards_, card) - first_cards_.begin() - 1;
}

void DuplicatesView::inspect() {
  if (const auto cursor = view_.gallery().cursor()) {
    const std::size_t best = first_cards_[group_of(*cursor)];
    const std::vector<Card>& cards = view_.gallery().cards();
    inspector_.show(cards[best], cards.at(std::max(*cursor, best + 1)));
  }
}

void DuplicatesView::toggle(const std::set<std::size_t>& chosen) {
  if (is_moving_) {
    update();
    return;
  }

  withdraw_warning();
  if (mark_where_allowed(chosen)) {
    warn_of_losses(chosen);
  } else if (!unmark(chosen)) {
    warn("One file of each group always stays. Unmark another first.");
  }
  update();
}

void DuplicatesView::warn(const std::string& text) {
  view_.show_banner(text, /*is_problem=*/true);
  is_warning_ = true;
}

void DuplicatesView::withdraw_warning() {
  if (std::exchange(is_warning_, false)) {
    view_.hide_banner();
  }
}

bool DuplicatesView::mark_where_allowed(const std::set<std::size_t>& chosen) {
  std::vector<Card>& cards = view_.gallery().cards();
  std::vector<std::size_t> kept(groups_.size());
  for (std::size_t card = 0; card < cards.size(); ++card) {
    kept[group_of(card)] += cards[card].is_checked == false ? 1 : 0;
  }

  // Backwards, so that of a whole group it is the best file that stays.
  bool has_changed = false;
  for (auto card = chosen.rbegin(); card != chosen.rend(); ++card) {
    if (cards[*card].is_checked == false && kept[group_of(*card)] > 1) {
      cards[*card].is_checked = true;
      --kept[group_of(*card)];
      has_changed = true;
    }
  }
  return has_changed;
}

bool DuplicatesView::unmark(const std::set<std::size_t>& chosen) {
  std::vector<Card>& cards = view_.gallery().cards();
  bool has_changed = false;
  for (const std::size_t card : chosen) {
    if (cards[card].is_checked == true) {
      cards[card].is_checked = false;
      has_changed = true;
    }
  }
  return has_changed;
}

void DuplicatesView::mark(bool redundant_files) {
  std::vector<Card>& cards = view_.gallery().cards();
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    const bool has_first = !cards[first_cards_[group]].is_gone;
    for (std::size_t member = 0; member < groups_[group].files.size(); ++member) {
      Card& card = cards[first_cards_[group] + member];
      if (!card.is_gone) {
        card.is_checked =
            redundant_files && has_first && tidy::is_offered(groups_[group].files[member]);
      }
    }
  }
  withdraw_warning();
  update();
}

void DuplicatesView::update() {
  std::vector<Card>& cards = view_.gallery().cards();
  std::uint64_t marked = 0;
  std::uint64_t bytes = 0;
  std::uint64_t risky = 0;
  auto card = cards.begin();
  for (const Group& group : groups_) {
    const bool keeps_first = card->is_checked == false;
    for (const Match& file : group.files) {
      card->note = card->is_gone ? "In the trash" : advice_note(file, request_);
      if (card->is_checked == true) {
        ++marked;
        bytes += file.size;
        risky += keeps_first && is_redundant(file) ? 0 : 1;
      }
      ++card;
    }
  }

  view_.actions().enable("trash", marked > 0 && !is_moving_);
  view_.actions().enable("redundant", !is_moving_);
  view_.actions().enable("none", marked > 0 && !is_moving_);
  view_.actions().enable("undo", !undoable_.empty() && !is_moving_);
  if (!groups_.empty()) {
    const std::string state = count_phrase(groups_.size(), "group") + " of duplicates, " +
                              count_phrase(marked, "file") + " marked";
    const std::string warning = risky > 0 ? ", " + number_phrase(risky) + " not redundant" : "";
    view_.set_summary(state + (marked > 0 ? " (" + size_phrase(bytes) + ")" : "") + warning);
    view_.set_title(state + warning);
  }
  view_.gallery().refresh();
  inspect();
}

}  // namespace akin::window
