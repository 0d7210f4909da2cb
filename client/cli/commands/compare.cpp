#include <fmt/format.h>

#include "client/cli/command.hpp"
#include "client/cli/output/progress.hpp"
#include "client/cli/output/table.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/protocol/wire.hpp"
#include "client/text/arguments.hpp"
#include "client/text/phrases.hpp"

namespace akin::cli {
namespace {

constexpr const char* kCompareDescription =
    R"(Says whether B is identical to A, a copy of it or neither, how far apart their
codes are, and which properties hold for only one of them. Neither needs to be
indexed.)";

std::string verdict(const Comparison& comparison) {
  switch (comparison.relation) {
    case Relation::kIdentical:
      return "B is identical to A";
    case Relation::kCopy:
      return comparison.differences.empty()
                 ? "B is a copy of A"
                 : "B is a copy of A: " + list_phrase(comparison.differences);
    default:
      return "B is not a copy of A";
  }
}

void print_comparison(const Comparison& comparison) {
  const auto file_row = [](const char* letter, const File& file) {
    return Row{letter, dimensions_phrase(file), size_phrase(file.size), shown_path(file.path)};
  };
  print_table("<>>", {file_row("A", comparison.a), file_row("B", comparison.b)});
  print(fmt::format("\n{}. Score {:.2f} of 1.\n\n", verdict(comparison), comparison.score));

  if (comparison.look && comparison.meaning) {
    print(fmt::format("meaning  {:.2f} alike\nlook     {:.2f} alike\n", *comparison.meaning,
                      *comparison.look));
  }
  print(fmt::format("{:<9}{} of 64 bits differ\n", "hash", comparison.hash_distance));
  for (const FamilyComparison& family : comparison.families) {
    print(fmt::format("{:<9}{} of 32 bits differ\n", family.family, family.distance));
    for (const std::string& property : family.only_a) {
      print(fmt::format("  only A: {}\n", property));
    }
    for (const std::string& property : family.only_b) {
      print(fmt::format("  only B: {}\n", property));
    }
  }
}

class CompareCommand final : public Command {
 public:
  Syntax syntax() override {
    return {
        .usage = "A B [--json]",
        .description = kCompareDescription,
        .parameters =
            {
                {"", &a_, "A", "A path, a file:// URI, or - for standard input", true},
                {"", &b_, "B", "The picture to compare it with", true},
                {"--json", &json_, "", "Print one JSON object"},
            },
    };
  }

  Exit run() override {
    const Comparison comparison = call(Compare{example_from(*a_), example_from(*b_)});
    json_ ? print(wire::json_line(comparison)) : print_comparison(comparison);
    return Exit::kDone;
  }

 private:
  std::optional<std::string> a_;
  std::optional<std::string> b_;
  bool json_ = false;
};

const Registration<CompareCommand> kCompareCommand(30, "compare",
                                                   "Say why two pictures are or are not alike");

}  // namespace
}  // namespace akin::cli
