#include <CLI/CLI.hpp>
#include <cstdio>

#include "tools/bench/bench.hpp"

int main(int argc, char** argv) {
  try {
    CLI::App app(
        "The parts of akin's benchmark that need its insides. tools/benchmark runs it all.");
    app.require_subcommand(1);

    std::size_t rows = 0;
    CLI::App* fill =
        app.add_subcommand("fill", "Write a random collection as the index of $AKIN_HOME");
    fill->add_option("--rows", rows)->required()->check(CLI::Range(1, 20'000'000));
    bool with_meaning = false;
    fill->add_flag("--meaning", with_meaning, "Give each row a vector of meaning too");
    std::string like;
    fill->add_option("--like", like, "Blend the rows from these exported records")
        ->check(CLI::ExistingFile)
        ->excludes("--meaning");
    fill->callback([&] { bench::fill(rows, with_meaning, like); });

    bench::ScanOptions options;
    CLI::App* scan = app.add_subcommand("scan", "Time the exact top 20 of a Hamming ranking");
    scan->add_option("--by", options.by, "The ranking")->capture_default_str();
    scan->add_option("--rows", options.rows, "How many random rows")->capture_default_str();
    scan->add_option("--codes", options.codes, "Rows of 3 x 32 + 64 bits to use instead")
        ->check(CLI::ExistingFile);
    scan->add_option("--queries", options.queries)
        ->capture_default_str()
        ->check(CLI::PositiveNumber);
    scan->add_flag("--without-avx512", options.without_avx512,
                   "Run the code that most machines would");
    scan->callback([&] { bench::scan(options); });

    CLI11_PARSE(app, argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "akin-bench: %s\n", error.what());
    return 2;
  }
  return 0;
}
