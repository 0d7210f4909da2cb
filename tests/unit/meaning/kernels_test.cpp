#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <numbers>

#include "daemon/workers/sandbox.hpp"
#include "libsig/meaning/network/attention.hpp"
#include "libsig/meaning/network/linear.hpp"
#include "libsig/meaning/network/quantize.hpp"
#include "tests/unit/meaning/matrices.hpp"
#include "tests/unit/vector_units.hpp"

using namespace sig;

namespace {

int level_of(const QuantizedTokens& tokens, std::size_t token, std::size_t at) {
  const QuantizedBlock& block = tokens.panel(token / kPanel)[at / kBlock];
  return static_cast<std::int8_t>(block.quads[at % kBlock / kQuad][token % kPanel] >>
                                  at % kQuad * 8);
}

float scale_of(const QuantizedTokens& tokens, std::size_t token) {
  return tokens.scales[token / kPanel][token % kPanel];
}

/// In levels, between `quantized` and the rotated `expected`.
float largest_rounding(const QuantizedTokens& quantized, Matrix expected) {
  float largest = 0;
  for (std::size_t token = 0; token < expected.size(); ++token) {
    rotate(expected[token]);
    for (std::size_t at = 0; at < quantized.width(); ++at) {
      const float exact = expected[token][at] / scale_of(quantized, token);
      largest = std::max(largest, std::abs(exact - level_of(quantized, token, at)));
    }
  }
  return largest;
}

Matrix normalized(Matrix matrix, const Row& gain, const Row& bias) {
  for (Row& row : matrix) {
    const double mean = std::accumulate(row.begin(), row.end(), 0.0) / row.size();
    const double deviation = std::sqrt(dot(row, row) / row.size() - mean * mean + 1e-6);
    for (std::size_t at = 0; at < row.size(); ++at) {
      row[at] = (row[at] - mean) / deviation * gain[at] + bias[at];
    }
  }
  return matrix;
}

Matrix gelu(Matrix matrix) {
  for (Row& row : matrix) {
    for (float& x : row) {
      x = x * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x))) / 2;
    }
  }
  return matrix;
}

/// Random rows, and some that strain the limits: after the rotation they are flat, or have all of
/// their energy in one group or in one value.
Matrix straining_rows(std::size_t rows, std::size_t width, std::mt19937& random) {
  Matrix matrix = random_matrix(rows, width, random);
  const auto set_rotated = [&](Row& row, const auto& wanted) {
    for (std::size_t at = 0; at < width; ++at) {
      Row unit(width);
      unit[at] = 1;
      rotate(unit);
      row[at] = 0;
      for (std::size_t place = 0; place < kBlock; ++place) {
        row[at] += unit[place] * wanted(place);
      }
    }
  };
  set_rotated(matrix[0], [](std::size_t) { return 1; });
  set_rotated(matrix[1], [](std::size_t) { return -1; });
  set_rotated(matrix[2], [](std::size_t place) { return place % kQuad < 2; });
  set_rotated(matrix[3], [](std::size_t place) { return place < 2; });
  matrix[4][7] = 3000;
  matrix[5] = Row(width);
  return matrix;
}

/// A linear map and tokens, quantized, with what plain loops make of them.
struct Product {
  Product(std::size_t count, std::size_t width, std::mt19937& random)
      : weights(straining_rows(kBlock, width, random)),
        tokens(straining_rows(count, width, random)),
        bias(random_matrix(1, kBlock, random)[0]),
        levels(kBlock * width),
        exact(count, Row(kBlock)) {
    for (std::size_t output = 0; output < kBlock; ++output) {
      Row row = weights[output];
      scales.push_back(quantize_weights(row, std::span(levels).subspan(output * width, width)));
    }
    quantize(tokens_of(tokens), input);

    for (std::size_t token = 0; token < count; ++token) {
      for (std::size_t output = 0; output < kBlock; ++output) {
        int sum = 0;
        for (std::size_t at = 0; at < width; ++at) {
          sum += (levels[output * width + at] - kWeightOffset) * level_of(input, token, at);
        }
        exact[token][output] = sum * unit(token, output) + bias[output];
      }
    }
  }

  /// What a sum of 1 stands for.
  double unit(std::size_t token, std::size_t output) const {
    return scales[output] * scale_of(input, token);
  }

  /// Whether `apply` finds the very same sums, both in place of its output and on top of it.
  bool is_matched_by(ApplyLinear apply) const {
    Tokens once = tokens_of(exact);
    Tokens twice = tokens_of(exact);
    apply({levels, scales, bias}, input, Result::kReplaces, once);
    apply({levels, scales, bias}, input, Result::kIsAdded, twice);

    bool matches = true;
    for (std::size_t token = 0; token < tokens.size(); ++token) {
      for (std::size_t output = 0; output < kBlock; ++output) {
        const double slack = unit(token, output) / 2 + 1e-6;
        matches &= std::abs(once.at(token, output) - exact[token][output]) < slack;
        matches &= std::abs(twice.at(token, output) / 2 - exact[token][output]) < slack;
      }
    }
    return matches;
  }

  Matrix weights;
  Matrix tokens;
  Row bias;
  std::vector<std::uint8_t> levels;
  Row scales;
  QuantizedTokens input;
  Matrix exact;
};

/// Adds each key's weights to `received`.
Matrix plain_attention(const Matrix& queries, const Matrix& keys, const Matrix& values,
                       const Row& sizes, Row& received) {
  Matrix mixed(queries.size(), Row(queries[0].size()));
  for (std::size_t query = 0; query < queries.size(); ++query) {
    for (std::size_t head = 0; head < queries[0].size(); head += kHeadWidth) {
      std::vector<double> weights;
      for (std::size_t key = 0; key < keys.size(); ++key) {
        const double score =
            dot({&queries[query][head], kHeadWidth}, {&keys[key][head], kHeadWidth});
        weights.push_back(sizes[key] * std::exp(score / std::sqrt(kHeadWidth)));
      }
      const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
      for (std::size_t key = 0; key < keys.size(); ++key) {
        received[key] += weights[key] / total;
        for (std::size_t at = head; at < head + kHeadWidth; ++at) {
          mixed[query][at] += weights[key] / total * values[key][at];
        }
      }
    }
  }
  return mixed;
}

}  // namespace

TEST_CASE("Tokens are rounded to the nearest level, after a layer norm or a GELU") {
  const std::size_t width = GENERATE(64, 128, 320, 768, 3072);
  CAPTURE(width);
  std::mt19937 random(width);
  Matrix matrix = random_matrix(19, width, random, 3);
  matrix[0][5] = 900;
  matrix[1][6] = -900;
  const Matrix norm = random_matrix(2, width, random);
  const Tokens tokens = tokens_of(matrix);

  on_every_target([&] {
    QuantizedTokens quantized;
    quantize(tokens, quantized);
    CHECK(largest_rounding(quantized, matrix) == Approx(0.5).margin(0.01));
    quantize_normalized(tokens, {norm[0], norm[1]}, quantized);
    CHECK(largest_rounding(quantized, normalized(matrix, norm[0], norm[1])) ==
          Approx(0.5).margin(0.01));
    quantize_gelu(tokens, quantized);
    CHECK(largest_rounding(quantized, gelu(matrix)) == Approx(0.5).margin(0.01));
  });
}

TEST_CASE("A quantized product is near the true one, even with a huge value in a factor") {
  std::mt19937 random(1);
  const Product product(20, GENERATE(192, 768), random);

  for (std::size_t token = 0; token < product.tokens.size(); ++token) {
    for (std::size_t output = 0; output < kBlock; ++output) {
      const Row& a = product.tokens[token];
      const Row& b = product.weights[output];
      const double slack = 0.02 * std::sqrt(dot(a, a) * dot(b, b)) + 1e-6;
      REQUIRE(product.exact[token][output] ==
              Approx(dot(a, b) + product.bias[output]).margin(slack));
    }
  }
}

TEST_CASE("Sums of 16 bits and oneDNN both give the exact integer product") {
  std::mt19937 random(2);
  const std::size_t count = GENERATE(6, 16, 37);
  const Product product(count, GENERATE(64, 384, 1024), random);

  on_every_target([&] { CHECK(product.is_matched_by(apply_with_short_sums)); });
  REQUIRE(load_onednn() != nullptr);
  CHECK(product.is_matched_by(load_onednn()));
}

TEST_CASE("Sums of 16 bits and oneDNN are rounded alike, as merging would magnify a difference") {
  std::mt19937 random(6);
  const Product product(37, 384, random);
  const Result result = GENERATE(Result::kReplaces, Result::kIsAdded);
  const auto outcome = [&](ApplyLinear apply) {
    Tokens output = tokens_of(product.exact);
    apply({product.levels, product.scales, product.bias}, product.input, result, output);
    return std::vector(output.panel(0), output.panel(0) + output.panels() * output.width());
  };

  REQUIRE(load_onednn() != nullptr);
  on_every_target([&] { CHECK((outcome(apply_with_short_sums) == outcome(load_onednn()))); });
}

TEST_CASE("oneDNN works in the sandbox, and starts no thread") {
  std::mt19937 random(3);
  const Product product(200, 768, random);

  const pid_t child = fork();
  if (child == 0) {
    akind::enter_sandbox();
    const auto threads = [] {
      return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task"));
    };
    const auto before = threads();
    const ApplyLinear onednn = load_onednn();
    _exit(onednn != nullptr && product.is_matched_by(onednn) && threads() == before ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
}

TEST_CASE("Attention weighs each key by its size, and says how much each got") {
  const std::size_t key_count = GENERATE(1, 16, 35);
  const std::size_t query_count = GENERATE(1, 21);
  const float sharpness = GENERATE(1.0F, 40.0F);
  std::mt19937 random(4);
  const Matrix queries = random_matrix(query_count, 2 * kHeadWidth, random, sharpness);
  const Matrix keys = random_matrix(key_count, 2 * kHeadWidth, random);
  const Matrix values = random_matrix(key_count, 2 * kHeadWidth, random);
  Row sizes(key_count);
  std::ranges::generate(sizes, [&] { return 1 + random() % 9; });

  Row received(key_count);
  const Matrix expected = plain_attention(queries, keys, values, sizes, received);

  on_every_target([&] {
    Tokens mixed;
    const Row found = attend(tokens_of(queries), tokens_of(keys), tokens_of(values), sizes, mixed);
    CHECK(largest_difference(mixed, expected) < 1e-3);
    CHECK(largest_difference(tokens_of({found}), {received}) < 1e-3);
    CHECK(std::ranges::min(found) > 0);
  });
}

TEST_CASE("Dot products in float are those of a plain loop") {
  std::mt19937 random(5);
  const Matrix rows = random_matrix(2 * kPanel, 80, random);
  const Matrix tokens = random_matrix(21, 80, random);
  Matrix expected(tokens.size());
  for (std::size_t token = 0; token < tokens.size(); ++token) {
    for (const Row& row : rows) {
      expected[token].push_back(dot(row, tokens[token]));
    }
  }

  on_every_target([&] {
    const Tokens panels = tokens_of(rows);
    Tokens products;
    dot_products({panels.panel(0), 2 * panels.width()}, tokens_of(tokens), products);
    CHECK(largest_difference(products, expected) < 1e-4);
  });
}
