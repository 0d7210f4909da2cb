#include "client/desktop/window/review/review_view.hpp"

#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

constexpr int kSideBarWidth = 304;

}  // namespace

ReviewView::ReviewView(Thumbnails& thumbnails, Query query)
    : query_(std::move(query)),
      split_(gtk_paned_new(GTK_ORIENTATION_HORIZONTAL)),
      keys_(split_, "review", GTK_SHORTCUT_SCOPE_LOCAL),
      side_bar_(
          review_, is_of_series() ? kinds_of_series() : kinds_of_duplicates(), thumbnails, keys_,
          {.on_arrangement = [this] { arrange(); },
           .on_position =
               [this](std::size_t position) {
                 review_.go_to(position);
                 withdraw_warning();
                 update();
                 view_.take_focus();
               },
           .on_toggle_folder = [this] { toggle_folder(); },
           .is_protected =
               [this](const Path& folder) {
                 return std::ranges::any_of(
                     summary_.keep, [&](const Path& kept) { return is_within(folder, kept); });
               }}),
      comparison_(review_, thumbnails, keys_, [this](std::size_t file) { toggle_file(file); }) {
  add_tick_actions();
  view_.actions().add("trash", "Move to Trash…", "Delete|KP_Delete", [this] { confirm_move(); });
  view_.actions().add("undo", "Undo", "<Control>z", [this] { undo(); });
  assemble();
}

void ReviewView::assemble() {
  none_shown_.show("edit-find-symbolic", "No Such Groups", "The filters hide every group.",
                   {{"Show All", [this] { side_bar_.clear_filters(); }}});
  gtk_widget_set_vexpand(none_shown_.widget(), TRUE);
  gtk_widget_set_vexpand(comparison_.widget(), TRUE);

  warning_ = styled(gtk_label_new(""), {"caution"});
  g_object_set(warning_, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "halign",
               GTK_ALIGN_CENTER, "valign", GTK_ALIGN_END, "can-target", FALSE, "visible", FALSE,
               nullptr);
  GtkWidget* panel = gtk_overlay_new();
  gtk_overlay_set_child(GTK_OVERLAY(panel), box(GTK_ORIENTATION_VERTICAL, 0,
                                                {comparison_.widget(), none_shown_.widget()}));
  gtk_overlay_add_overlay(GTK_OVERLAY(panel), warning_);
  g_object_set(split_, "start-child", side_bar_.widget(), "end-child", panel, "position",
               kSideBarWidth, "resize-start-child", FALSE, "shrink-start-child", FALSE,
               "shrink-end-child", FALSE, nullptr);

  GtkWidget* folder_tools = box(GTK_ORIENTATION_HORIZONTAL, 6, {keys_.button("every")});
  if (!is_of_series()) {
    gtk_box_append(GTK_BOX(folder_tools), keys_.button("protect"));
  }
  gtk_box_set_homogeneous(GTK_BOX(folder_tools), TRUE);
  side_bar_.set_folder_tools(
      box(GTK_ORIENTATION_VERTICAL, 6, {keys_.button("only-folder"), folder_tools}));

  GtkWidget* menu = gtk_menu_button_new();
  gtk_menu_button_set_icon_name(GTK_MENU_BUTTON(menu), "view-more-symbolic");
  gtk_menu_button_set_direction(GTK_MENU_BUTTON(menu), GTK_ARROW_UP);
  gtk_widget_set_focus_on_click(menu, FALSE);
  gtk_widget_set_tooltip_text(menu, "More");
  gtk_menu_button_set_menu_model(GTK_MENU_BUTTON(menu),
                                 keys_.menu({{"only", "offered", "none"}, {"pin", "facts"}}).get());
  keep_all_ = keys_.button("keep");

  const View::Results results{
      .widget = split_,
      .focus =
          [this] {
            review_.current() == nullptr ? void(gtk_widget_grab_focus(none_shown_.first_choice()))
                                         : comparison_.focus();
          },
      .selected_paths =
          [this] {
            const ReviewedGroup* each = review_.current();
            return each == nullptr ? std::vector<Path>()
                                   : std::vector{each->group.files.at(comparison_.cursor()).path};
          },
      .clear = [] {}};
  keys_.lend_to(view_.widget());
  view_.assemble(nullptr, results,
                 {view_.actions().button("undo", "edit-undo-symbolic"), menu, keep_all_,
                  styled(view_.actions().button("trash"), {"destructive-action"})});
}

void ReviewView::arrange() {
  const Arrangement arrangement = side_bar_.arrangement();
  review_.arrange(arrangement);
  if (!has_dates_ && (arrangement.order == Order::kNewest || arrangement.order == Order::kOldest)) {
    fetch_dates();
  }
  update();
  // Not before a list that was chosen from has closed, and has taken the focus back.
  on_main_thread([this] { view_.take_focus(); });
}

void ReviewView::fetch_dates() {
  Describe request;
  for (const ReviewedGroup& each : review_.groups()) {
    request.files.push_back(each.group.files[0].path);
  }
  date_fetcher_ = std::make_unique<Worker>();
  date_fetcher_->run(
      [this, request](Worker& worker) {
        std::vector<std::string> dates;
        for (const Facts& facts : worker.client().call(request).files) {
          dates.push_back(facts.problem.empty() ? date_of(facts) : "");
        }
        worker.post([this, dates] {
          has_dates_ = true;
          review_.set_dates(dates);
          arrange();
        });
      },
      [this](const std::string& reason) { view_.show_banner(reason, /*is_problem=*/true); });
}

void ReviewView::update() {
  const ReviewedGroup* each = review_.current();
  const TickCount ticked = review_.ticked();
  view_.actions().enable("trash", ticked.files > 0 && !mover_);
  view_.actions().enable("undo", (has_run_to_undo_ || !history_.empty()) && !mover_);
  keys_.enable("keep", each != nullptr && !mover_);
  if (review_.groups().empty()) {
    return;
  }

  gtk_widget_set_visible(comparison_.widget(), each != nullptr);
  gtk_widget_set_visible(none_shown_.widget(), each == nullptr);
  set_pressed(keep_all_, each != nullptr && each->is_kept);
  comparison_.show();
  side_bar_.show();

  const std::string count = count_phrase(ticked.files, "file") + " ticked";
  const std::string warning =
      ticked.unproved > 0 ? ", " + number_phrase(ticked.unproved) + " not redundant" : "";
  const std::string hidden =
      each != nullptr && review_.shown().size() < review_.groups().size()
          ? " in the " + count_phrase(review_.shown().size(), "group") + " shown"
          : "";
  view_.set_summary(count + (ticked.files > 0 ? " (" + size_phrase(ticked.bytes) + ")" : "") +
                    hidden + warning);
  view_.set_title(each == nullptr
                      ? "No Such Groups"
                      : (is_of_series() ? "Series " : "Duplicates ") +
                            number_phrase(review_.position() + 1) + " of " +
                            number_phrase(review_.shown().size()) + ", " + count + warning);
}

}  // namespace akin::window
