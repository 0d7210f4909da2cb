#include <fmt/format.h>

#include "client/catalog/commands/options.hpp"
#include "client/catalog/hosts.hpp"
#include "client/cli/command.hpp"
#include "client/cli/output/terminal.hpp"

namespace akin::catalog {
namespace {

constexpr const char* kInitDescription =
    R"(Makes the schema akin in a PostgreSQL database that has pgvector, or may create
it. If the catalogue is there already, nothing changes.

With --server, the rows are spread over further databases by the hash of their
content. Each is a foreign server of postgres_fdw, with a new catalogue of its
own.)";

class InitCommand final : public cli::Command {
 public:
  Syntax syntax() override {
    return {.usage = "[--database URL] [--server NAME]...",
            .description = kInitDescription,
            .parameters = joined(
                {options_.parameters(),
                 {{"--server", &servers_, "NAME", "Put a share of the rows on this server"}}}),
            .examples = {"akin-catalog init --database postgresql://db/photos"}};
  }

  cli::Exit run() override {
    Database database(options_.database());
    const bool is_new = create_catalog(database, servers_);
    cli::print(fmt::format("{} {}.\n", is_new ? "Made a catalogue in" : "There is a catalogue in",
                           printable(database.description())));
    return cli::Exit::kDone;
  }

 private:
  CommonOptions options_;
  std::vector<std::string> servers_;
};

constexpr const char* kForgetDescription =
    R"(Deletes a machine and all its rows from the catalogue, from any machine. Its own
index is not touched, and if it runs sync again, its rows come back.)";

class ForgetCommand final : public cli::Command {
 public:
  Syntax syntax() override {
    return {.usage = "HOST [--database URL]",
            .description = kForgetDescription,
            .parameters = joined(
                {{{"", &name_, "HOST", "A name that status lists", true}}, options_.parameters()}),
            .examples = {"akin-catalog forget laptop"}};
  }

  cli::Exit run() override {
    Database database(options_.database());
    const Partitions checked(database);
    const std::string name = name_.value_or("");
    const std::uint64_t rows = forget_host(database, name);
    cli::print(fmt::format("Forgot {}, with {}.\n", printable(name), count_phrase(rows, "file")));
    return cli::Exit::kDone;
  }

 private:
  CommonOptions options_;
  std::optional<std::string> name_;
};

const cli::Registration<InitCommand> kInitCommand(10, "init", "Make the catalogue's tables");
const cli::Registration<ForgetCommand> kForgetCommand(50, "forget", "Delete one machine's rows");

}  // namespace
}  // namespace akin::catalog
