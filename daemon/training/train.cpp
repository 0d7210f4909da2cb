#include <fmt/ranges.h>

#include <algorithm>
#include <mutex>

#include "daemon/priority.hpp"
#include "daemon/refusal.hpp"
#include "daemon/training/labels.hpp"
#include "daemon/training/training.hpp"
#include "libsig/codes/train/training.hpp"

namespace akind {
namespace {

/// Each training is judged against the model that it would replace, so only one may run.
std::mutex training_mutex;

sig::Descriptor descriptor_of(const Snapshot& snapshot, PictureRow picture) {
  return snapshot.get(picture, attribute::kAppearance).descriptor;
}

/// Zeros, which are like no other vector, for a picture that could not be read again.
sig::MeaningVector meaning_of(const Snapshot& snapshot, PictureRow picture) {
  const bool has_one = snapshot.present(attribute::kMeaning.id).contains(picture);
  return has_one ? snapshot.get(picture, attribute::kMeaning) : sig::MeaningVector();
}

/// As many of `pictures` as training can use, chosen by content and so not by the order of
/// indexing.
std::vector<PictureRow> sample(const Snapshot& snapshot, std::vector<PictureRow> pictures) {
  if (pictures.size() > sig::kMostTrainingPictures) {
    const auto keys = snapshot.short_codes().tie_breakers;
    std::nth_element(pictures.begin(), pictures.begin() + sig::kMostTrainingPictures,
                     pictures.end(), [&](PictureRow a, PictureRow b) { return keys[a] < keys[b]; });
    pictures.resize(sig::kMostTrainingPictures);
  }
  return pictures;
}

struct Material {
  std::vector<sig::Descriptor> labelled;
  std::vector<sig::LabelSet> labels;
  std::vector<sig::Descriptor> unlabelled;
  std::vector<sig::MeaningVector> meanings;
};

Material gather_material(const LabelledPictures& named) {
  const Snapshot& snapshot = named.view->snapshot();
  Material material;
  sig::RowSet rest = named.view->select()->pictures;
  for (const LabelledPicture& picture : named.pictures) {
    if (picture.is_query) {
      rest.erase(picture.picture);
    } else if (picture.labels.empty()) {
      rest.insert(picture.picture);
    } else {
      rest.erase(picture.picture);
      material.labelled.push_back(descriptor_of(snapshot, picture.picture));
      material.labels.push_back(picture.labels);
      if (named.view->pack()) {
        material.meanings.push_back(meaning_of(snapshot, picture.picture));
      }
    }
  }
  for (const PictureRow row : sample(snapshot, rest.members())) {
    material.unlabelled.push_back(descriptor_of(snapshot, row));
  }
  return material;
}

void adopt(const std::shared_ptr<const sig::Model>& model,
           std::span<const LabelledPicture> pictures, const Context& context) {
  context.indexer.write([&](Writer& writer) {
    // A folder may have been unwatched while the training ran.
    std::vector<StoredLabels> labels;
    for (const LabelledPicture& picture : pictures) {
      if (writer.store.roots().covering(picture.path, writer.store.exclusions()) != nullptr) {
        labels.push_back(
            {picture.path, fmt::to_string(fmt::join(picture.labels, " ")), picture.is_query});
      }
    }
    writer.pipeline.commit();
    writer.store.set_model(model, labels, writer.check_running);
  });
}

akin::Training reset_model(const akin::Train& request, const Context& context) {
  if (request.folder || !request.labels.empty() || !request.method.empty()) {
    refuse(akin::ErrorCode::kBadRequest, "a reset takes no labels and no method");
  }
  adopt(sig::Model::built_in(), {}, context);
  akin::Training training;
  training.method = "default";
  training.adopted = true;
  return training;
}

}  // namespace

akin::Training train(const akin::Train& request, const Context& context) {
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

  LabelledPictures named = find_labelled(request.folder, request.labels, Until::kComplete, context);
  const Material material = gather_material(named);
  const auto trained = in_background([&] {
    return sig::train(named.view->snapshot().model(),
                      {material.labelled, material.labels, material.unlabelled, material.meanings},
                      *method, context.stage("training"));
  });
  if (!trained) {
    refuse(akin::ErrorCode::kTooFewLabels, "{}{}", trained.error(),
           request.folder ? " (each subfolder is a label)" : "");
  }

  const bool is_adopted = !request.method.empty() || trained->is_better();
  if (is_adopted) {
    adopt(std::make_shared<const sig::Model>(trained->model), named.pictures, context);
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
          .adopted = is_adopted,
          .missing = std::move(named.missing),
          .borrowed = std::move(named.borrowed)};
}

}  // namespace akind
