#pragma once

#include <map>
#include <string>

#include "client/tidy/listings.hpp"
#include "client/tidy/plan.hpp"

namespace akin::tidy {

/// The evidence that a step loses nothing, taken from the disk just before it is made. All of it
/// throws Error, with the reason why the step's first file stays.
class StepCheck {
 public:
  /// Reads every file. It keeps a reference to `step`.
  StepCheck(const Step& step, Listings& listings);

  /// Reading takes a while, so each file gets a last quick look.
  void before_moving(const Item& item) const;
  /// Whether the stand-ins have outlived the step.
  void after_moving() const;

 private:
  void check_item(const Item& item);
  const Stamp& read_once(const KnownFile& file, const char* problem);

  const Step& step_;
  std::map<std::string, Stamp> stamps_;
};

}  // namespace akin::tidy
