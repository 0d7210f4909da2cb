#include <fmt/format.h>

#include <map>

#include "client/catalog/commands/options.hpp"
#include "client/catalog/hosts.hpp"
#include "client/cli/command.hpp"
#include "client/cli/output/table.hpp"
#include "client/cli/output/terminal.hpp"
#include "client/protocol/wire.hpp"

namespace akin::catalog {
namespace {

constexpr const char* kStatusDescription =
    R"(Lists the machines in the catalogue: their files, how many of those have a
vector of meaning, and when each last synced. One that follows its index does so
at least twice a minute.)";

struct HostStatus {
  std::string name;
  std::uint64_t files = 0;
  std::uint64_t with_meaning = 0;
  bool current = false;
  std::uint64_t pending = 0;
  std::uint64_t seconds_ago = 0;
  AKIN_FIELDS(name, files, with_meaning, current, pending, seconds_ago);
};

struct CatalogStatus {
  int version = kSchemaVersion;
  int partitions = 0;
  std::uint64_t files = 0;
  std::vector<HostStatus> hosts = {};
  AKIN_FIELDS(version, partitions, files, hosts);
};

CatalogStatus read_status(Database& database) {
  const Partitions partitions(database);
  const Transaction transaction(database, Transaction::Kind::kSnapshot);
  std::map<std::int64_t, HostStatus> counted;
  for (const ResultRow& row : database.run(
           partitions.each("SELECT host, count(*) AS files, count(meaning_code) AS with_meaning"
                           " FROM akin.files_# GROUP BY host"))) {
    counted[row.integer("host")].files += row.integer("files");
    counted[row.integer("host")].with_meaning += row.integer("with_meaning");
  }

  CatalogStatus status{.partitions = partitions.count()};
  for (const Host& host : list_hosts(database)) {
    const HostStatus& counts = counted[host.id];
    status.files += counts.files;
    status.hosts.push_back({host.name, counts.files, counts.with_meaning, host.is_current,
                            host.pending, host.seconds_ago});
  }
  return status;
}

std::string state_phrase(const HostStatus& host) {
  return !host.current      ? "behind"
         : host.pending > 0 ? pending_phrase(host.pending) + " pending"
                            : "up to date";
}

class StatusCommand final : public cli::Command {
 public:
  Syntax syntax() override {
    return {.usage = "[--json] [--database URL]",
            .description = kStatusDescription,
            .parameters =
                joined({{{"--json", &json_, "", "Print one JSON object"}}, options_.parameters()})};
  }

  cli::Exit run() override {
    Database database(options_.database());
    const CatalogStatus status = read_status(database);
    if (json_) {
      cli::print(wire::json_line(status));
      return cli::Exit::kDone;
    }

    cli::print(fmt::format(
        "{} of {} in {}{}.\n", count_phrase(status.files, "file"),
        count_phrase(status.hosts.size(), "host"), printable(database.description()),
        status.partitions > 1 ? ", spread over " + count_phrase(status.partitions, "server") : ""));
    std::vector<cli::Row> rows{{"Host", "Files", "With meaning", "State", "Synced"}};
    for (const HostStatus& host : status.hosts) {
      rows.push_back({printable(host.name), number_phrase(host.files),
                      number_phrase(host.with_meaning), state_phrase(host),
                      duration_phrase(host.seconds_ago) + " ago"});
    }
    if (!status.hosts.empty()) {
      cli::print_table("<>><", rows);
    }
    return cli::Exit::kDone;
  }

 private:
  CommonOptions options_;
  bool json_ = false;
};

const cli::Registration<StatusCommand> kStatusCommand(40, "status",
                                                      "List the machines, and how current each is");

}  // namespace
}  // namespace akin::catalog
