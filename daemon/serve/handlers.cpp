#include "daemon/serve/handlers.hpp"

#include "daemon/duplicates/decisions.hpp"
#include "daemon/duplicates/duplicates.hpp"
#include "daemon/duplicates/series.hpp"
#include "daemon/ingest/importing.hpp"
#include "daemon/ingest/watching.hpp"
#include "daemon/paths.hpp"
#include "daemon/query/example.hpp"
#include "daemon/query/exporting.hpp"
#include "daemon/query/meaning.hpp"
#include "daemon/query/named_folders.hpp"
#include "daemon/query/query.hpp"
#include "daemon/query/vectors.hpp"
#include "daemon/refusal.hpp"
#include "daemon/serve/changes.hpp"
#include "daemon/serve/mirror.hpp"
#include "daemon/serve/records.hpp"
#include "daemon/serve/status.hpp"
#include "daemon/training/training.hpp"

namespace akind {
namespace {

/// One call for each request. They only translate.
struct Handlers {
  akin::Answer operator()(const akin::Find& request) const { return find_page(request, context); }
  akin::Count operator()(const akin::FindEach& request) const {
    return find_each(request, context, [&](const akin::Finding& one) { caller.item(one); });
  }
  akin::Comparison operator()(const akin::Compare& request) const {
    return compare(request, context);
  }
  akin::Training operator()(const akin::Train& request) const { return train(request, context); }
  akin::Evaluation operator()(const akin::Eval& request) const {
    return evaluate(request, context);
  }

  akin::DupesSummary operator()(const akin::Dupes& request) const {
    const auto [groups, summary] = find_duplicates(request, context);
    for (const akin::Group& group : groups) {
      caller.item(group);
    }
    return summary;
  }

  akin::Done operator()(const akin::Keep& request) const {
    request.forget ? forget_files(request.files, context) : keep_files(request.files, context);
    return {};
  }

  akin::Done operator()(const akin::Kept& /*request*/) const {
    for (const akin::KeptFile& file : list_kept_files(context)) {
      caller.item(file);
    }
    return {};
  }

  akin::Done operator()(const akin::Watch& request) const {
    std::vector<std::string> paths;
    paths.reserve(request.folders.size());
    for (const akin::Path& folder : request.folders) {
      paths.push_back(readable_folder(folder, "watch"));
    }
    context.indexer.write([&](Writer& writer) { watch(writer, paths); });
    return {};
  }

  akin::Done operator()(const akin::Unwatch& request) const {
    context.indexer.write([&](Writer& writer) { unwatch(writer, request.folders); });
    return {};
  }

  akin::Done operator()(const akin::Wait& request) const {
    context.indexer.settle({"/"}, context.stage("indexing"));
    if (request.all) {
      await_meaning({}, context);
    }
    return {};
  }

  akin::Done operator()(const akin::Meaning& request) const {
    switch_meaning(request.on, context);
    return {};
  }

  akin::DaemonStatus operator()(const akin::Status& request) const {
    return status_of(context.indexer, request.skipped);
  }

  akin::CheckReport operator()(const akin::Check& /*request*/) const {
    const std::size_t files = context.indexer.view()->snapshot().live().count();
    std::string damage = context.indexer.check(context.stage("checking"));
    if (damage.empty() && repair_decisions(context.indexer.folder())) {
      refuse(akin::ErrorCode::kFailed,
             "damage has cost some of your decisions to keep files; 'akin keep --list' shows "
             "those that are left");
    }
    return {files, std::move(damage)};
  }

  /// The dispatcher does the stopping.
  akin::Done operator()(const akin::Stop& /*request*/) const { return {}; }

  akin::Record operator()(const akin::Signature& request) const {
    const std::shared_ptr<const View> view = context.indexer.view();
    Example example = read_example(request.example, *view, context.pool);
    add_meaning(example, *view, context.pool);
    akin::Record record = record_of(example.file, example.signature, view->snapshot().model());
    for (const sig::Family family : sig::kFamilies) {
      const auto code = static_cast<std::size_t>(family);
      name_properties(family, example.signature.appearance.properties[code], record.properties);
    }
    return record;
  }

  akin::ExportSummary operator()(const akin::Export& request) const {
    return export_files(request.folders, context,
                        [&](const auto& file, const auto& signature, const auto& model) {
                          caller.item(record_of(file, signature, model));
                        });
  }

  akin::Count operator()(const akin::Import& request) const {
    std::vector<ImportedFile> files(request.records.size());
    std::ranges::transform(request.records, files.begin(), file_in);
    akin::Count loaded;
    context.indexer.write(
        [&](Writer& writer) { loaded.count = import_files(writer, std::move(files)); });
    return loaded;
  }

  akin::Count operator()(const akin::Forget& request) const {
    std::vector<std::string> paths(request.paths.size());
    std::ranges::transform(request.paths, paths.begin(), without_dots);
    akin::Count forgotten;
    context.indexer.write([&](Writer& writer) { forgotten.count = forget_imports(writer, paths); });
    return forgotten;
  }

  akin::ChangesSummary operator()(const akin::Changes& request) const {
    return send_changes(request, context, caller);
  }

  akin::VectorsSummary operator()(const akin::Vectors& request) const {
    return list_vectors(request, context, [&](const akin::Vector& one) { caller.item(one); });
  }

  akin::Preview operator()(const akin::Thumbnail& request) const {
    return make_preview(request, *context.indexer.view(), context.pool);
  }

  akin::Description operator()(const akin::Describe& request) const {
    return describe(request, context);
  }

  akin::DupesSummary operator()(const akin::Series& request) const {
    const auto [groups, summary] = find_series(request, context);
    std::ranges::for_each(groups, [&](const akin::Group& group) { caller.item(group); });
    return summary;
  }

  akin::SearchPlan operator()(const akin::PlanSearch& request) const {
    return answer_plan(request, context);
  }

  akin::Answer operator()(const akin::RankRecords& request) const {
    return answer_ranking(request, context, caller);
  }

  const Context& context;
  Caller& caller;
};

}  // namespace

std::string answer_request(const akin::Request& request, const Context& context, Caller& caller) {
  const Handlers handlers{context, caller};
  return std::visit([&](const auto& typed) { return akin::wire::result_line(handlers(typed)); },
                    request);
}

}  // namespace akind
