#include "client/desktop/window/review/comparison.hpp"

#include "client/desktop/window/review/verdict.hpp"
#include "client/text/phrases.hpp"

namespace akin::window {
namespace {

constexpr int kStripPictureWidth = 64;
constexpr int kStripPictureHeight = 48;
constexpr int kStripTileWidth = 224;
/// The facts start with this share of the height, but never more than they can fill.
constexpr double kFactsShare = 0.3;
constexpr int kFullFactsHeight = 190;

/// The part of its folder that the other's lacks, or else the folder's name.
std::string telling_folder(const Path& file, const Path& other) {
  std::string part = folder_contrast(file, other).differing;
  part.erase(0, part.find_first_not_of('/'));
  part.erase(part.find_last_not_of('/') + 1);
  return part.empty() ? file.parent_path().filename().native() : part;
}

}  // namespace

ComparisonPanel::ComparisonPanel(const Review& review, Thumbnails& thumbnails, Actions& keys,
                                 std::function<void(std::size_t)> on_toggle)
    : review_(review),
      thumbnails_(thumbnails),
      on_toggle_(std::move(on_toggle)),
      stage_({.on_click = [this](std::size_t side) { move_cursor(shown_[side]); },
              .on_change = [this] { show_tools(); }}),
      strip_(
          GTK_ORIENTATION_HORIZONTAL, [this] { return make_tile(); },
          [this](std::size_t file) { move_cursor(file); }) {
  add_keys(keys);
  make_heading(0);
  make_heading(1);
  GtkWidget* headings = box(GTK_ORIENTATION_HORIZONTAL, 6, {headings_[0].root, headings_[1].root});
  gtk_box_set_homogeneous(GTK_BOX(headings), TRUE);

  split_ =
      GTK_WIDGET(g_object_new(GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL,
                              "start-child", stage_.widget(), "end-child", facts_.widget(),
                              "shrink-start-child", FALSE, "shrink-end-child", FALSE, nullptr));
  connect(split_, "notify::max-position", [this] {
    on_main_thread([this] {
      const int height = gtk_widget_get_height(split_);
      const int facts = std::min(static_cast<int>(kFactsShare * height), kFullFactsHeight);
      gtk_paned_set_position(GTK_PANED(split_), height - facts);
    });
  });
  root_ = box(GTK_ORIENTATION_VERTICAL, 0,
              {make_tools(keys), styled(strip_.widget(), {"strip"}), headings, split_});
}

void ComparisonPanel::make_heading(std::size_t side) {
  Heading& heading = headings_[side];
  heading.tick = tick_box([this, side] { on_toggle_(shown_[side]); });
  gtk_widget_set_tooltip_text(heading.tick, "Tick for the trash (Space)");
  gtk_widget_set_valign(heading.tick, GTK_ALIGN_START);
  heading.verdict = line_label("", PANGO_ELLIPSIZE_END, {"verdict"});
  heading.reasons = line_label("", PANGO_ELLIPSIZE_END, {"reason"});
  GtkWidget* lines =
      box(GTK_ORIENTATION_VERTICAL, 0,
          {styled(heading.name.widget(), {"name"}), heading.verdict, heading.reasons});
  heading.root =
      styled(box(GTK_ORIENTATION_HORIZONTAL, 4, {heading.tick, lines}), {"pane-heading"});

  GtkGesture* clicks = gtk_gesture_click_new();
  connect(clicks, "released", [this, side] { move_cursor(shown_[side]); });
  gtk_widget_add_controller(heading.root, GTK_EVENT_CONTROLLER(clicks));
}

RowList::Row ComparisonPanel::make_tile() {
  const auto shown = std::make_shared<std::size_t>();
  GtkWidget* tick = tick_box([this, shown] { on_toggle_(*shown); });
  GtkWidget* picture = Thumbnails::make_picture(-1, -1);
  GtkWidget* name = line_label("", PANGO_ELLIPSIZE_MIDDLE, {"name"});
  GtkWidget* folder = line_label("", PANGO_ELLIPSIZE_MIDDLE, {"detail"});
  GtkWidget* verdict = line_label("", PANGO_ELLIPSIZE_END, {"verdict"});
  GtkWidget* tile = box(GTK_ORIENTATION_HORIZONTAL, 4,
                        {tick, Thumbnails::framed(picture, kStripPictureWidth, kStripPictureHeight),
                         box(GTK_ORIENTATION_VERTICAL, 0, {name, folder, verdict})});
  gtk_widget_set_size_request(tile, kStripTileWidth, -1);

  return {tile, [=, this](std::size_t position) mutable {
            // The strip may be laid out again after the last group has gone.
            const ReviewedGroup* each = review_.current();
            if (each == nullptr || position >= each->ticks.size()) {
              return;
            }
            *shown = position;
            const Match& file = each->group.files[position];
            const Match& other = each->group.files[position == 0 ? 1 : 0];
            set_tick(tick, each->ticks[position]);
            set_class(tile, "ticked", each->ticks[position]);
            set_text(name, file.path.filename());
            set_text(folder, telling_folder(file.path, other.path));
            set_text(verdict, verdict_on(file, each->group));
            style_verdict(verdict, file, each->group);
            thumbnails_.show(picture, file, Thumbnails::kSmallSide);
          }};
}

void ComparisonPanel::move_cursor(std::size_t file) {
  if (const ReviewedGroup* each = review_.current(); each != nullptr && file < each->ticks.size()) {
    cursor_ = file;
    shown_[1] = file == shown_[0] ? shown_[1] : file;
    show();
    focus();
  }
}

/// The likeliest first.
std::vector<Pair> ComparisonPanel::upcoming() const {
  std::vector<Pair> pairs;
  const auto add_group = [&](std::size_t position) {
    if (position < review_.shown().size()) {
      const Group& group = review_.groups()[review_.shown()[position]].group;
      pairs.push_back({group.files[0], group.files[first_to_see(group)]});
    }
  };
  const std::vector<Match>& files = review_.current()->group.files;

  add_group(review_.position() + 1);
  if (shown_[1] + 1 < files.size()) {
    pairs.push_back({files[shown_[0]], files[shown_[1] + 1]});
  }
  add_group(review_.position() + 2);
  add_group(review_.position() - 1);
  return pairs;
}

void ComparisonPanel::forget() {
  bookmark_.clear();
  stage_.forget();
  facts_.forget();
}

void ComparisonPanel::show() {
  const ReviewedGroup* each = review_.current();
  if (each == nullptr) {
    return;
  }
  const std::vector<Match>& files = each->group.files;
  const bool is_another = std::exchange(bookmark_, review_.bookmark()) != review_.bookmark() ||
                          std::max(shown_[0], shown_[1]) >= files.size();
  if (is_another) {
    cursor_ = first_to_see(each->group);
    shown_ = {0, cursor_};
  }

  const Pair pair{files[shown_[0]], files[shown_[1]]};
  for (const std::size_t side : {0, 1}) {
    Heading& heading = headings_[side];
    const std::string reasons = reasons_for(pair[side], each->group);
    set_tick(heading.tick, each->ticks[shown_[side]]);
    heading.name.show(name_contrast(pair[side].path, pair[1 - side].path));
    set_text(heading.verdict, verdict_on(pair[side], each->group));
    style_verdict(heading.verdict, pair[side], each->group);
    set_text(heading.reasons, reasons);
    gtk_widget_set_tooltip_text(heading.reasons, reasons.empty() ? nullptr : reasons.c_str());
    set_class(heading.root, "cursor", cursor_ == shown_[side]);
    set_class(heading.root, "ticked", each->ticks[shown_[side]]);
  }

  const std::vector<Pair> ahead = upcoming();
  stage_.show(pair, cursor_ == shown_[0] ? 0 : 1, ahead, /*fits=*/is_another);
  facts_.show(pair, ahead);
  strip_.show(files.size(), cursor_);
  set_text(place_,
           number_phrase(review_.position() + 1) + " of " + number_phrase(review_.shown().size()));
}

}  // namespace akin::window
