#include "daemon/query/meaning.hpp"

#include <sys/mman.h>

#include "daemon/refusal.hpp"
#include "daemon/workers/job_queue.hpp"

namespace akind {
namespace {

/// How many pictures within `folders`, or in all that are watched, have no vector.
std::size_t count_uncovered(const View& view, std::span<const std::string> folders) {
  return (view.select(folders)->pictures - covered_pictures(view.snapshot())).count();
}

template <typename Typed>
typename Typed::Result run_network(const Typed& job, const FileDescriptor& file,
                                   std::string_view name, const View& view, Pool& pool) {
  auto result = run_job(pool, Priority::kInteractiveNetwork, job, file, view.pack()->file);
  if (result) {
    return std::move(*result);
  }
  const auto& [fault, reason] = result.error();
  if (fault == Fault::kNoNetwork) {
    throw akin::Error(akin::ErrorCode::kMeaningOff, pack_problem(reason));
  }
  refuse(akin::ErrorCode::kUnreadable, "{} {}", name, reason);
}

}  // namespace

void switch_meaning(bool is_on, const Context& context) {
  context.indexer.write([&](Writer& writer) {
    writer.pipeline.background_pass().pause();
    is_on ? writer.store.reopen_pack() : writer.store.remove_pack();
    writer.pipeline.background_pass().plan();
    context.pool.end_spares();
    if (!is_on) {
      writer.upkeep.prepare();
      writer.upkeep.erase_now(writer.store.snapshot()->schema().of_network());
    }
  });
  if (is_on) {
    require_meaning(*context.indexer.view(), "the request");
  }
}

void require_meaning(const View& view, std::string_view purpose) {
  if (const std::string problem = view.pack_problem(); !problem.empty()) {
    throw akin::Error(akin::ErrorCode::kMeaningOff, problem);
  }
  if (!view.pack()) {
    refuse(akin::ErrorCode::kMeaningOff,
           "{} needs meaning, which is off; 'akin meaning on' fetches the model and turns it on",
           purpose);
  }
}

sig::Meaning read_words(const std::string& words, const View& view, Pool& pool) {
  const FileDescriptor text(checked(memfd_create("words", MFD_CLOEXEC), "hold the words"));
  Disk::real().write_all(text.get(), words, 0);
  return run_network(job::ReadWords{}, text, "the text", view, pool);
}

bool add_meaning(Example& example, const View& view, Pool& pool) {
  Signature& signature = example.signature;
  const FileDescriptor file =
      signature.meaning || !view.pack() ? FileDescriptor() : example.original.open();
  if (file) {
    const Schema& schema = view.snapshot().schema();
    signature.meaning = run_network(job::Read(schema.attributes(), schema.of_network()), file,
                                    example.file.path, view, pool)
                            .get(attribute::kMeaning);
  }
  return signature.meaning.has_value();
}

void add_meaning_or_refuse(Example& example, const View& view, Pool& pool) {
  if (!add_meaning(example, view, pool)) {
    refuse(akin::ErrorCode::kNotFound,
           "the meaning of {} is not known, and the file is not there to be read",
           example.file.path);
  }
}

sig::RowSet covered_pictures(const Snapshot& snapshot) {
  return snapshot.present(attribute::kMeaning.id) & snapshot.present(attribute::kMeaningCodes.id);
}

void await_meaning(std::span<const std::string> folders, const Context& context, std::size_t most) {
  Indexer& indexer = context.indexer;
  std::shared_ptr<const View> view = indexer.view();
  std::size_t left = view->pack() ? count_uncovered(*view, folders) : 0;
  if (left == 0) {
    return;
  }
  if (!folders.empty()) {
    indexer.write([&](Writer& writer) { writer.pipeline.background_pass().prefer(folders); });
  }
  if (left > most) {
    return;
  }

  const auto report = [&, total = left](std::uint64_t, std::uint64_t) mutable {
    if (std::exchange(view, indexer.view()) != view) {
      left = count_uncovered(*view, folders);
      total = std::max(total, left);
    }
    context.progress("meaning", total - left, total);
  };
  indexer.settle(
      folders.empty() ? std::vector<std::string>{"/"} : std::vector(folders.begin(), folders.end()),
      report, Until::kComplete);
  if (const std::string problem = indexer.activity().background_pass.problem; !problem.empty()) {
    throw akin::Error(akin::ErrorCode::kMeaningOff, problem);
  }
}

}  // namespace akind
