#include <algorithm>
#include <mutex>

#include "daemon/priority.hpp"
#include "daemon/serve/labels.hpp"
#include "daemon/serve/refusal.hpp"
#include "libsig/codes/train/training.hpp"

namespace akind {
namespace {

/// Each training is judged against the model that it would replace, so only one may run.
std::mutex training_mutex;

/// A picture's descriptor, once its seal has been checked.
sig::Descriptor descriptor_of(const Snapshot& snapshot, Row row) {
  snapshot.verify(row, Part::kSignature);
  return snapshot.table()[column::kDescriptor][row];
}

/// As many of `rows` as training can use, chosen by content and so not by the order of indexing.
std::vector<Row> sample_rows(const Snapshot& snapshot, std::vector<Row> rows) {
  if (rows.size() > sig::kMostTrainingPictures) {
    const auto keys = snapshot.table()[column::kContentKey];
    std::nth_element(rows.begin(), rows.begin() + sig::kMostTrainingPictures, rows.end(),
                     [&](Row a, Row b) { return keys[a] < keys[b]; });
    rows.resize(sig::kMostTrainingPictures);
  }
  return rows;
}

struct Material {
  std::vector<sig::Descriptor> labelled;
  std::vector<sig::LabelSet> labels;
  std::vector<sig::Descriptor> unlabelled;
};

Material gather_material(const LabelledPictures& named) {
  const Snapshot& snapshot = *named.view->snapshot;
  Material material;
  sig::RowSet rest = named.view->shown;
  for (const LabelledPicture& picture : named.pictures) {
    if (picture.is_query) {
      rest.erase(picture.row);
    } else if (picture.labels.empty()) {
      rest.insert(picture.row);
    } else {
      rest.erase(picture.row);
      material.labelled.push_back(descriptor_of(snapshot, picture.row));
      material.labels.push_back(picture.labels);
    }
  }
  for (const Row row : sample_rows(snapshot, rest.members())) {
    material.unlabelled.push_back(descriptor_of(snapshot, row));
  }
  return material;
}

/// Queries see the old model and its codes until they see the new ones.
void switch_model(const std::shared_ptr<const sig::Model>& model, Context& context) {
  context.indexer.write([&](Writer& writer) {
    if (writer.store.model().id() != model->id() || !writer.store.problems().empty()) {
      writer.pipeline.commit();
      writer.store.compact(model, writer.check_running);
    }
  });
}

akin::Training reset_model(const akin::Train& request, Context& context) {
  if (request.folder || !request.labels.empty() || !request.method.empty()) {
    refuse(akin::ErrorCode::kBadRequest, "a reset takes no labels and no method");
  }
  switch_model(sig::Model::built_in(), context);
  std::filesystem::remove(context.data / kLabelsName);
  akin::Training training;
  training.method = "default";
  training.adopted = true;
  return training;
}

}  // namespace

akin::Training handle(const akin::Train& request, Context& context) {
  const std::unique_lock lock(training_mutex, std::try_to_lock);
  if (!lock) {
    refuse(akin::ErrorCode::kBusy, "another training is running; try again when it has finished");
  }
  if (request.reset) {
    return reset_model(request, context);
  }
  const auto method = sig::parse_hash_method(request.method);
  if (!method) {
    throw akin::Error(akin::ErrorCode::kBadRequest, method.error());
  }

  LabelledPictures named = find_labelled(request.folder, request.labels, context);
  const Material material = gather_material(named);
  const auto trained = in_background([&] {
    return sig::train(*named.view->model, {material.labelled, material.labels, material.unlabelled},
                      *method, [&](std::size_t done, std::size_t total) {
                        context.caller.progress("training", done, total);
                      });
  });
  if (!trained) {
    refuse(akin::ErrorCode::kTooFewLabels, "{}{}", trained.error(),
           request.folder ? " (each subfolder is a label)" : "");
  }

  const bool adopt = !request.method.empty() || trained->is_better();
  if (adopt) {
    const std::string csv = labels_as_csv(named.pictures);
    switch_model(std::make_shared<const sig::Model>(trained->model), context);
    context.indexer.write([&](Writer& writer) {
      // A folder may have been unwatched while the training ran.
      const std::string kept = labels_without(csv, [&](const std::string& path) {
        return writer.store.roots().covering(path, writer.exclusions) == nullptr;
      });
      Disk::real().replace(context.data / kLabelsName, std::as_bytes(std::span(kept)));
    });
  }
  return {.method = std::string(sig::name_of(*method)),
          .labelled = trained->learned_from,
          .unlabelled = material.unlabelled.size(),
          .held_out = trained->held_out,
          .k = static_cast<std::uint32_t>(trained->cut_off),
          .before = trained->before.ranking,
          .after = trained->after.ranking,
          .hash_before = trained->before.hash,
          .hash_after = trained->after.hash,
          .adopted = adopt,
          .missing = std::move(named.missing),
          .borrowed = std::move(named.borrowed)};
}

}  // namespace akind
