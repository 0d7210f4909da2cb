#include "client/cli/integration/thunar.hpp"

#include "tests/unit/client/refusal.hpp"

using akin::cli::with_thunar_actions;

namespace {

const std::string kOurAction = "<action><unique-id>akin-similar</unique-id></action>\n";

}  // namespace

TEST_CASE("Thunar's list keeps every byte of the user's own") {
  const std::string start =
      "<?xml version='1.0'?>\n<actions>\n  <action><name>akin-é &amp; <![CDATA[</action>]]></name>"
      "<unique-id>17-1</unique-id></action><action/>\n";
  const std::string end = "</actions >\n<!-- </actions> -->";

  const std::string merged = with_thunar_actions(start + end, kOurAction);
  CHECK(merged == start + kOurAction + end);
  CHECK(with_thunar_actions(merged, kOurAction) == merged);
  CHECK(with_thunar_actions(merged, "") == start + end);
}

TEST_CASE("an empty list of Thunar's takes actions, and a broken one is refused") {
  CHECK(with_thunar_actions("<actions/>", kOurAction) == "<actions>\n" + kOurAction + "</actions>");
  CHECK(with_thunar_actions("<actions/>", "") == "<actions/>");
  CHECK(with_thunar_actions("", kOurAction).ends_with(kOurAction + "</actions>\n"));
  CHECK(mentions(refusal_of([] { with_thunar_actions("<actions>\n<action>", ""); }), "line 2"));
  CHECK(mentions(refusal_of([] { with_thunar_actions("<menu></menu>", ""); }), "no list"));
}
