#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "client/cli/command.hpp"
#include "client/cli/output/contact_sheet.hpp"
#include "client/cli/output/notices.hpp"
#include "client/text/query_options.hpp"

namespace akin::cli {

/// The options, the queries and the output of `find`, wherever its answers come from.
class FindCommand : public Command {
 public:
  Exit run() override;

 protected:
  /// As the user types it: "akin find".
  explicit FindCommand(std::string name) : name_(std::move(name)) {}

  /// Without a description or examples.
  Syntax common_syntax();

  /// For a page, it may add to `previews` one for each match. Otherwise the daemon is asked for
  /// them.
  virtual Answer answer(const Find& request, std::vector<Preview>* previews) = 0;
  virtual void notify_omissions(const Omissions& omissions) const = 0;
  /// Gives `hand_on` how the query of each example went, in order. It may stop after any of them,
  /// and is then asked for the rest. If it throws, that is how the next one went.
  virtual void answer_each(const FindEach& request, std::vector<Preview>* previews,
                           const std::function<void(const Finding&)>& hand_on);

  std::vector<std::string> examples_;
  FindOptions options_;
  bool each_ = false;

 private:
  bool is_filtered() const;
  bool is_by_meaning_alone() const;
  std::string no_match_phrase(const Answer& answer) const;
  void ask_together();
  void ask_each();
  void ask_batch(std::vector<Example> examples);
  void take(const Answer& found);
  void take_failure(const Example& example, const Error& error);
  void show(const Answer& answer, const std::string& if_empty);
  void print_paths(const std::vector<Match>& matches) const;
  void add_sections(const Answer& answer, const std::string& if_empty);
  std::string subtitle() const;

  std::string name_;
  std::optional<std::string> html_;
  bool json_ = false;
  bool paths_ = false;
  bool null_ = false;

  Find request_;
  std::vector<Preview> previews_;
  std::vector<Section> sections_;
  std::vector<Path> borrowed_;
  std::uint64_t matches_ = 0;
  Omissions omissions_;
  bool has_failed_ = false;
};

}  // namespace akin::cli
