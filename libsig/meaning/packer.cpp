#include "libsig/meaning/packer.hpp"

#include <sys/stat.h>

#include <cstring>
#include <system_error>

#include "libsig/meaning/pack_writer.hpp"
#include "libsig/meaning/quantization.hpp"
#include "libsig/meaning/safetensors.hpp"
#include "libsig/meaning/vocabulary.hpp"

namespace sig {
namespace {

// The real one has 4 MB.
constexpr off_t kMaxTokenizerBytes = 1 << 26;

// Rows are read this many at a time, which stays within the second-level cache.
constexpr std::size_t kRowsARead = 32;

// Often enough for a smooth bar.
constexpr std::uint64_t kBytesAReport = 1 << 23;

constexpr const char* kTokenEmbeddings = "text_model.embeddings.token_embedding.weight";

Shape shape_of(const Safetensors& model) {
  const auto rows_of = [&](const std::string& name) {
    return static_cast<std::uint32_t>(model.find(name).rows);
  };
  const auto inner_of_layer = [](std::uint32_t number) {
    return "vision_model.encoder.layers." + std::to_string(number) + ".mlp.fc1.bias";
  };

  Shape shape{.width = rows_of("vision_model.post_layernorm.bias"),
              .inner = rows_of(inner_of_layer(0)),
              .vocabulary = rows_of(kTokenEmbeddings)};
  while (model.has(inner_of_layer(shape.layers))) {
    ++shape.layers;
  }
  if (!shape.is_supported()) {
    throw BadModelFile("model.safetensors is another model: its sizes are not supported");
  }
  return shape;
}

std::string read_tokenizer(int file) {
  struct stat status {};
  if (fstat(file, &status) != 0 || status.st_size > kMaxTokenizerBytes) {
    throw BadModelFile("tokenizer.model is not this model's");
  }
  std::string model(status.st_size, '\0');
  if (!read_at(file, 0, std::as_writable_bytes(std::span(model)), "cannot read tokenizer.model")) {
    throw BadModelFile("tokenizer.model is cut short");
  }
  return model;
}

/// Converts each array that it is asked for and appends it to the pack. What it returns is empty.
class Converter final : public WeightSource {
 public:
  Converter(const Safetensors& model, PackWriter& pack, const PackProgress& progress)
      : model_(model), pack_(pack), progress_(progress) {}

  std::span<const float> floats(const std::string& name, std::size_t count) override {
    append_array(read(model_.find(name, count), 0, count));
    return {};
  }

  std::span<const float> panels(const std::string& name, std::size_t rows,
                                std::size_t columns) override {
    const std::span<const float> matrix =
        read(model_.find(name, rows * columns), 0, rows * columns);
    std::vector<float> transposed(matrix.size());
    for (std::size_t row = 0; row < rows; ++row) {
      float* lane = &transposed[row / kPanel * kPanel * columns + row % kPanel];
      for (std::size_t column = 0; column < columns; ++column) {
        lane[column * kPanel] = matrix[row * columns + column];
      }
    }
    append_array(transposed);
    return {};
  }

  Linear linear(const LinearName& name, std::size_t outputs, std::size_t inputs) override {
    const auto& matrix = model_.find(name.prefix + "weight", name.parts * outputs * inputs);
    const auto& bias = model_.find(name.prefix + "bias", name.parts * outputs);

    std::vector<std::uint8_t> levels(inputs);
    std::vector<float> scales;
    for_each_row(matrix, name.part * outputs, outputs, inputs, [&](std::span<float> row) {
      scales.push_back(quantize_weights(row, levels));
      pack_.append(std::as_bytes(std::span(levels)));
    });
    append_array(scales);
    append_array(read(bias, name.part * outputs, outputs));
    return {};
  }

  void token_table(const Shape& shape) {
    const auto& table = model_.find(kTokenEmbeddings, std::size_t{shape.vocabulary} * shape.width);
    std::vector<std::int8_t> stored(sizeof(TokenRow) + shape.width);
    std::uint32_t token = 0;
    for_each_row(table, 0, shape.vocabulary, shape.width, [&](std::span<float> row) {
      TokenRow head{.scale = quantize_embedding(row, std::span(stored).subspan(sizeof(TokenRow)))};
      std::memcpy(stored.data(), &head, sizeof head);
      head.checksum = token_row_checksum(std::as_bytes(std::span(stored)), token++);
      std::memcpy(stored.data(), &head, sizeof head);
      pack_.append(std::as_bytes(std::span(stored)));
    });
  }

 private:
  /// Valid until the next call.
  std::span<float> read(const Safetensors::Tensor& tensor, std::size_t first, std::size_t count) {
    values_.resize(count);
    model_.read(tensor, first, values_);

    const std::uint64_t reports = done_ / kBytesAReport;
    done_ += count * sizeof(float);
    if (progress_ && done_ / kBytesAReport != reports) {
      progress_(done_, model_.bytes());
    }
    return values_;
  }

  template <typename Visit>
  void for_each_row(const Safetensors::Tensor& tensor, std::size_t first, std::size_t rows,
                    std::size_t width, const Visit& visit) {
    for (std::size_t done = 0; done < rows; done += kRowsARead) {
      const std::size_t count = std::min(kRowsARead, rows - done);
      const std::span<float> values = read(tensor, (first + done) * width, count * width);
      for (std::size_t row = 0; row < count; ++row) {
        visit(values.subspan(row * width, width));
      }
    }
  }

  void append_array(std::span<const float> values) {
    pack_.append(std::as_bytes(values));
    pack_.align();
  }

  const Safetensors& model_;
  PackWriter& pack_;
  const PackProgress& progress_;
  std::vector<float> values_;
  std::uint64_t done_ = 0;
};

}  // namespace

tl::expected<void, std::string> write_pack(int safetensors, int tokenizer, int out,
                                           const PackProgress& progress) try {
  const Safetensors model(safetensors);
  PackHeader header;
  header.shape = shape_of(model);
  const std::vector<std::byte> vocabulary =
      Vocabulary::table_from(read_tokenizer(tokenizer), header.shape.vocabulary);

  PackWriter pack(out);
  Converter converter(model, pack, progress);
  picture_weights(converter, header.shape);
  header.sections[kPictureTower] = pack.end_section();
  text_weights(converter, header.shape);
  header.sections[kTextTower] = pack.end_section();
  pack.append(vocabulary);
  header.sections[kVocabulary] = pack.end_section();
  converter.token_table(header.shape);
  header.sections[kTokenTable] = pack.end_section();

  pack.finish(header);
  if (progress) {
    progress(model.bytes(), model.bytes());
  }
  return {};
} catch (const BadModelFile& error) {
  return tl::make_unexpected(error.what());
} catch (const std::system_error& error) {
  return tl::make_unexpected(error.what());
}

}  // namespace sig
