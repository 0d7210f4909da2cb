#pragma once

#include <libpq-fe.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "client/catalog/binary.hpp"

namespace akin::catalog {

/// A failure that may pass: the server is away, or had to give a transaction up.
class Interruption : public Error {
 public:
  explicit Interruption(const std::string& reason) : Error(ErrorCode::kFailed, reason) {}
};

/// The parameters of one statement.
class Parameters {
 public:
  Parameters(std::initializer_list<Value> values = {}) : values_(values) {}

  /// Gives what stands for the value in the statement, such as "$3::bigint".
  std::string add(Value value);
  const std::vector<Value>& values() const { return values_; }

 private:
  std::vector<Value> values_;
};

/// One row of a result, which must outlive it. NULL reads as empty, or as zero.
class ResultRow {
 public:
  ResultRow(const PGresult* result, int row) : result_(result), row_(row) {}

  std::string_view bytes(const char* column) const;
  std::string text(const char* column) const { return std::string(bytes(column)); }
  std::int64_t integer(const char* column) const { return integer_in(bytes(column)); }

 private:
  const PGresult* result_;
  int row_;
};

class Result {
 public:
  explicit Result(PGresult* result);

  auto begin() const { return rows_.begin(); }
  auto end() const { return rows_.end(); }
  bool empty() const { return rows_.empty(); }
  const ResultRow& front() const { return rows_.at(0); }
  const PGresult* get() const { return result_.get(); }
  /// How many rows an UPDATE or a DELETE met.
  std::uint64_t changed() const;

 private:
  std::unique_ptr<PGresult, decltype(&PQclear)> result_;
  std::vector<ResultRow> rows_;
};

/// One connection. Every call throws Error, or Interruption.
class Database {
 public:
  /// `address` is a URL or whatever else libpq takes, and may be empty.
  explicit Database(const std::string& address);

  Result run(const std::string& statement, const Parameters& parameters = {});
  /// Several statements, which take no parameters.
  void run_script(const std::string& statements);
  /// `target` is a table with its columns.
  void copy(std::string_view target, const CopyData& rows);

  /// For the few statements that take no parameter in place of a name.
  std::string quoted_name(const std::string& name) const;
  /// Such as "photos on db.example.org".
  std::string description() const;

 private:
  friend class Transaction;
  Result checked(PGresult* result) const;

  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_;
};

/// Rolls back unless it is committed.
class Transaction {
 public:
  enum class Kind : std::uint8_t { kWriting, kSnapshot };

  Transaction(Database& database, Kind kind);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();

 private:
  Database& database_;
  bool is_open_ = true;
};

}  // namespace akin::catalog
