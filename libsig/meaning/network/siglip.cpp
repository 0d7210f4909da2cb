// The two towers, from their input to an embedding.

#include <optional>

#include "libsig/meaning/network/attention.hpp"
#include "libsig/meaning/network/inputs.hpp"
#include "libsig/meaning/network/mapped_pack.hpp"
#include "libsig/meaning/network/network.hpp"
#include "libsig/meaning/network/transformer.hpp"

namespace sig {
namespace {

/// How many tokens are left after the attention of each twelfth of a tower's layers.
using Schedule = std::array<std::size_t, 12>;

// Merging early spoils the vector most, and so does leaving few tokens at the end. Whole panels,
// as a part of one costs as much.
constexpr Schedule kPictureSchedule{192, 192, 192, 176, 144, 112, 96, 80, 80, 64, 64, 64};
constexpr Schedule kTextSchedule{64, 48, 48, 32, 32, 32, 32, 32, 32, 32, 32, 32};

// The text tower computes in its padding, and loses the sense of a text with fewer places than
// this.
constexpr std::size_t kMinPadding = 24;

constexpr std::uint32_t kPaddingToken = 0;
constexpr std::uint32_t kEndToken = 1;

class Siglip final : public Network {
 public:
  Siglip(int pack, Merging merging) : pack_(pack), merging_(merging) {}

  Meaning embed(const Picture& picture) override {
    if (!picture_) {
      picture_ = pack_.picture_tower();
    }
    start_with_patches(picture, *picture_);

    for (std::size_t number = 0; number < picture_->layers.size(); ++number) {
      transformer_.attend(picture_->layers[number]);
      transformer_.merge_down_to(tokens_left(kPictureSchedule, number));
      transformer_.feed_forward(picture_->layers[number]);
    }
    transformer_.attend_from_probe(picture_->pooling, picture_->probe);
    transformer_.feed_forward(picture_->pooling);
    return transformer_.embedding();
  }

  Meaning embed(std::string_view text) override {
    if (!text_) {
      vocabulary_ = pack_.vocabulary();
      text_ = pack_.text_tower();
    }
    std::vector<std::uint32_t> tokens = vocabulary_->encode(canonical_text(text));
    tokens.resize(std::min(tokens.size(), kTextPlaces - 1));
    tokens.push_back(kEndToken);
    start_with_text(tokens, *text_);

    // Only padding is merged, and not its last place.
    const std::size_t protected_count = tokens.size() + 1;
    const std::size_t fewest = panels_for(protected_count + kMinPadding) * kPanel;
    for (std::size_t number = 0; number + 1 < text_->layers.size(); ++number) {
      transformer_.attend(text_->layers[number]);
      transformer_.merge_down_to(std::max(tokens_left(kTextSchedule, number), fewest),
                                 protected_count);
      transformer_.feed_forward(text_->layers[number]);
    }
    transformer_.attend_from_first(text_->layers.back());
    transformer_.feed_forward(text_->layers.back());
    transformer_.project(text_->final_norm, text_->head);
    return transformer_.embedding();
  }

 private:
  void start_with_patches(const Picture& picture, const PictureWeights& weights) {
    const std::size_t width = pack_.shape().width;
    cut_into_patches(picture, patches_);

    Tokens& tokens = transformer_.start(kPatches, width);
    const auto* rows = reinterpret_cast<const Line*>(weights.patch.data());
    dot_products({rows, weights.patch.size() / kPanel}, patches_, tokens);
    for (std::size_t patch = 0; patch < kPatches; ++patch) {
      tokens.add(patch, weights.patch_bias);
      tokens.add(patch, weights.positions.subspan(patch * width, width));
    }
  }

  /// The result is read at the last place. That goes first, as attention knows no order.
  void start_with_text(std::span<const std::uint32_t> text, const TextWeights& weights) {
    const std::size_t width = pack_.shape().width;
    const std::vector<float> padding = pack_.token_embedding(kPaddingToken);

    Tokens& tokens = transformer_.start(kTextPlaces, width);
    for (std::size_t place = 0; place < kTextPlaces; ++place) {
      const std::size_t token = (place + 1) % kTextPlaces;
      tokens.add(token, place < text.size() ? pack_.token_embedding(text[place]) : padding);
      tokens.add(token, weights.positions.subspan(place * width, width));
    }
  }

  std::size_t tokens_left(const Schedule& schedule, std::size_t layer) const {
    return merging_ == Merging::kOn ? schedule[layer * schedule.size() / pack_.shape().layers]
                                    : kPatches;
  }

  MappedPack pack_;
  Merging merging_;
  std::optional<PictureWeights> picture_;
  std::optional<TextWeights> text_;
  std::optional<Vocabulary> vocabulary_;
  Tokens patches_;
  Transformer transformer_;
};

std::unique_ptr<Network> open_siglip(int pack, Merging merging) {
  return std::make_unique<Siglip>(pack, merging);
}

}  // namespace

const OpenNetwork akin_network_1 = open_siglip;

}  // namespace sig
