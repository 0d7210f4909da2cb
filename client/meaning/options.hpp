#pragma once

#include "client/meaning/setup.hpp"
#include "client/text/arguments.hpp"
#include "client/text/syntax.hpp"

namespace akin {

/// The arguments that `akin meaning` and akin-meaning share.
class MeaningOptions {
 public:
  std::vector<Parameter> parameters() {
    return {{"", &state_, "STATE", "on or off", false, {"on", "off"}},
            {"--from", &from_, "DIR", "Take the publisher's files from a folder"},
            {"--dry-run", &dry_run_, "", "Only say what would be fetched"}};
  }

  /// Throws Error.
  MeaningSetup setup() const {
    if (!state_) {
      throw Error(ErrorCode::kBadRequest, "say 'on' or 'off'; 'akin status' shows which it is");
    }
    if (state_ != "on" && (from_ || dry_run_)) {
      throw Error(ErrorCode::kBadRequest, "--from and --dry-run go with 'akin meaning on'");
    }
    return {.on = state_ == "on",
            .from = from_ ? std::optional(path_from(*from_)) : std::nullopt,
            .dry_run = dry_run_};
  }

 private:
  std::optional<std::string> state_;
  std::optional<std::string> from_;
  bool dry_run_ = false;
};

}  // namespace akin
