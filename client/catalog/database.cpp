#include "client/catalog/database.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/trim_all.hpp>
#include <cstdlib>

namespace akin::catalog {
namespace {

constexpr int kBinaryFormat = 1;

/// libpq's messages run over several lines.
std::string on_one_line(const char* message) {
  return boost::trim_fill_copy(std::string(message == nullptr ? "" : message), " ");
}

/// By SQLSTATE: a connection, perhaps that to a further server; a transaction that was rolled back;
/// a lack of resources; a shutdown; and a server that is a standby for now.
bool may_pass(std::string_view state) {
  constexpr std::array<std::string_view, 6> kStarts{"08", "40", "53", "57P", "25006", "25P03"};
  return std::ranges::any_of(kStarts, [&](auto start) { return state.starts_with(start); });
}

}  // namespace

std::string Parameters::add(Value value) {
  values_.push_back(std::move(value));
  return fmt::format("${}::{}", values_.size(), values_.back().type);
}

std::string_view ResultRow::bytes(const char* column) const {
  const int number = PQfnumber(result_, column);
  if (number < 0) {
    throw Error(ErrorCode::kFailed, fmt::format("the database's answer has no {}", column));
  }
  return {PQgetvalue(result_, row_, number),
          static_cast<std::size_t>(PQgetlength(result_, row_, number))};
}

Result::Result(PGresult* result) : result_(result, PQclear) {
  for (int row = 0; row < PQntuples(result); ++row) {
    rows_.emplace_back(result, row);
  }
}

std::uint64_t Result::changed() const {
  return std::strtoull(PQcmdTuples(result_.get()), nullptr, 10);
}

Database::Database(const std::string& address) : connection_(nullptr, PQfinish) {
  // The address overrides what stands before it. Without those, a cut cable would hang the program
  // for hours.
  const std::array<std::pair<const char*, const char*>, 7> settings{{
      {"fallback_application_name", "akin-catalog"},
      {"connect_timeout", std::getenv("PGCONNECT_TIMEOUT") == nullptr ? "10" : ""},
      {"keepalives_idle", "20"},
      {"keepalives_interval", "10"},
      {"tcp_user_timeout", "60000"},
      {"dbname", address.c_str()},
      {"client_encoding", "UTF8"},
  }};
  std::array<const char*, settings.size() + 1> keys{};
  std::array<const char*, settings.size() + 1> values{};
  std::ranges::transform(settings, keys.begin(), [](auto setting) { return setting.first; });
  std::ranges::transform(settings, values.begin(), [](auto setting) { return setting.second; });

  connection_.reset(PQconnectdbParams(keys.data(), values.data(), /*expand_dbname=*/1));
  if (PQstatus(connection_.get()) != CONNECTION_OK) {
    const std::string reason =
        "cannot open the database: " + on_one_line(PQerrorMessage(connection_.get()));
    const PGPing server = PQpingParams(keys.data(), values.data(), /*expand_dbname=*/1);
    if (server == PQPING_NO_RESPONSE || server == PQPING_REJECT) {
      throw Interruption(reason);
    }
    throw Error(ErrorCode::kDenied, reason);
  }
  PQsetNoticeProcessor(
      connection_.get(), [](void* /*argument*/, const char* /*notice*/) {}, nullptr);
}

Result Database::run(const std::string& statement, const Parameters& parameters) {
  std::vector<const char*> values;
  std::vector<int> lengths;
  for (const Value& value : parameters.values()) {
    values.push_back(value.bytes ? value.bytes->data() : nullptr);
    lengths.push_back(value.bytes ? static_cast<int>(value.bytes->size()) : 0);
  }
  const std::vector<int> formats(values.size(), kBinaryFormat);
  return checked(PQexecParams(connection_.get(), statement.c_str(), values.size(), nullptr,
                              values.data(), lengths.data(), formats.data(), kBinaryFormat));
}

void Database::run_script(const std::string& statements) {
  checked(PQexec(connection_.get(), statements.c_str()));
}

void Database::copy(std::string_view target, const CopyData& rows) {
  run_script(fmt::format("COPY {} FROM STDIN (FORMAT binary)", target));
  const std::string bytes = rows.whole();
  if (PQputCopyData(connection_.get(), bytes.data(), bytes.size()) != 1 ||
      PQputCopyEnd(connection_.get(), nullptr) != 1) {
    throw Interruption("lost the database: " + on_one_line(PQerrorMessage(connection_.get())));
  }
  while (PGresult* result = PQgetResult(connection_.get())) {
    checked(result);
  }
}

std::string Database::quoted_name(const std::string& name) const {
  const std::unique_ptr<char, decltype(&PQfreemem)> quoted(
      PQescapeIdentifier(connection_.get(), name.data(), name.size()), PQfreemem);
  if (!quoted) {
    throw Error(ErrorCode::kBadRequest, name + " cannot be a name in the database");
  }
  return quoted.get();
}

std::string Database::description() const {
  return fmt::format("{} on {}", PQdb(connection_.get()), PQhost(connection_.get()));
}

Result Database::checked(PGresult* result) const {
  Result owned(result);
  const ExecStatusType status = PQresultStatus(result);
  if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || status == PGRES_COPY_IN) {
    return owned;
  }

  // Only an error that the server sent has a state.
  const char* state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  if (state == nullptr || PQstatus(connection_.get()) != CONNECTION_OK) {
    throw Interruption("lost the database: " + on_one_line(PQerrorMessage(connection_.get())));
  }
  std::string reason = "the database says";
  for (const char field : {PG_DIAG_MESSAGE_PRIMARY, PG_DIAG_MESSAGE_DETAIL, PG_DIAG_MESSAGE_HINT}) {
    if (const char* part = PQresultErrorField(result, field)) {
      reason += (field == PG_DIAG_MESSAGE_PRIMARY ? ": " : ". ") + on_one_line(part);
    }
  }
  if (may_pass(state)) {
    throw Interruption(reason);
  }
  throw Error(ErrorCode::kFailed, reason);
}

Transaction::Transaction(Database& database, Kind kind) : database_(database) {
  // Compiling a statement would take longer than it saves. A writer that has vanished must not keep
  // its locks.
  database_.run_script(kind == Kind::kSnapshot
                           ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL jit = off"
                           : "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL jit = off;"
                             "SET LOCAL idle_in_transaction_session_timeout = '1min'");
}

Transaction::~Transaction() {
  if (is_open_) {
    PQclear(PQexec(database_.connection_.get(), "ROLLBACK"));
  }
}

void Transaction::commit() {
  is_open_ = false;
  database_.run_script("COMMIT");
}

}  // namespace akin::catalog
