#include "daemon/serve/mirror.hpp"

#include "daemon/mirror/plan.hpp"
#include "daemon/mirror/rank.hpp"
#include "daemon/serve/records.hpp"

namespace akind {
namespace {

// A record's path must be absolute, also that of an example that was in memory.
constexpr const char* kInMemory = "/-";

ImportedFile example_in(const akin::Record& record) {
  ImportedFile file = file_in(record);
  file.path = file.path == kInMemory ? "-" : file.path;
  return file;
}

}  // namespace

akin::SearchPlan answer_plan(const akin::PlanSearch& request, const Context& context) {
  const ReadQuery query = read_query(request.query, context);
  akin::SearchPlan plan = plan_search(request, query);
  for (const Example& example : query.examples) {
    plan.examples.push_back(record_of(example.file, example.signature, *sig::Model::built_in()));
    if (example.file.path == "-") {
      plan.examples.back().path = kInMemory;
    }
  }
  return plan;
}

akin::Answer answer_ranking(const akin::RankRecords& request, const Context& context,
                            Caller& caller) {
  std::vector<ImportedFile> examples(request.examples.size());
  std::ranges::transform(request.examples, examples.begin(), example_in);
  std::vector<ImportedFile> rows(request.rows.size());
  std::ranges::transform(request.rows, rows.begin(), file_in, &akin::HostedRecord::record);
  return rank_records(request, std::move(examples), std::move(rows), context,
                      [&](const akin::Preview& thumbnail) { caller.item(thumbnail); });
}

}  // namespace akind
