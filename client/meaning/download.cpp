#include "client/meaning/download.hpp"

#include <curl/curl.h>
#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <charconv>
#include <chrono>
#include <cinttypes>
#include <exception>
#include <fstream>
#include <memory>
#include <sstream>
#include <thread>

#include "client/lib/system_failure.hpp"
#include "client/lib/write_all.hpp"
#include "client/meaning/hub.hpp"
#include "client/text/phrases.hpp"

namespace akin::setup {
namespace {

using std::chrono::seconds;
using Clock = std::chrono::steady_clock;

/// In a row that bring nothing. With pauses that double from a second, they outlast a Wi-Fi
/// handover or a server's restart.
constexpr int kMostAttempts = 5;

/// The hub counts requests in windows of five minutes. Nobody sits through a longer pause.
constexpr seconds kLongestPause(300);

/// A connection has stalled once it has been this slow for this long. At that rate the model would
/// take half a year.
constexpr long kStalledBytesPerSecond = 100;
constexpr long kStalledSeconds = 15;

/// A hub needs two, and more are a loop.
constexpr long kMostRedirects = 10;

/// Few writes, on a fast line.
constexpr long kBufferSize = 512 << 10;

constexpr long kPartialContent = 206;
constexpr long kRequestTimeout = 408;
constexpr long kTooManyRequests = 429;
constexpr long kFirstServerError = 500;

/// What a connection that worked may end with.
constexpr std::array kInterruptions = {
    CURLE_OK,           CURLE_PARTIAL_FILE,       CURLE_GOT_NOTHING,
    CURLE_RECV_ERROR,   CURLE_SEND_ERROR,         CURLE_HTTP2,
    CURLE_HTTP2_STREAM, CURLE_OPERATION_TIMEDOUT, CURLE_ABORTED_BY_CALLBACK};

/// At the start these mean a wrong address or no network, and later a network that is changing.
constexpr std::array kFailuresToConnect = {CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_RESOLVE_PROXY,
                                           CURLE_COULDNT_CONNECT, CURLE_SSL_CONNECT_ERROR};

/// A mirror that first fetches the file itself may need longer to begin.
long patience_seconds() {
  const std::string text = variable("HF_HUB_DOWNLOAD_TIMEOUT").value_or("");
  long limit = 0;
  std::from_chars(text.data(), text.data() + text.size(), limit);
  return limit > 0 ? limit : kStalledSeconds;
}

/// Each tool has its own variable, and a user may have set only one of them to the right bundle.
std::string named_certificates() {
  std::ostringstream all;
  for (const char* name : {"SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"}) {
    if (std::ifstream bundle(variable(name).value_or("")); bundle.peek() != EOF) {
      all << bundle.rdbuf() << '\n';
    }
  }
  return all.str();
}

class Transfer {
 public:
  explicit Transfer(const Download& wanted)
      : wanted_(wanted),
        file_(open(wanted.path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)) {
    if (!file_) {
      throw system_failure("write " + wanted.path.native());
    }
    if (!curl_) {
      throw failure("libcurl does not start");
    }
    stored_ = lseek(file_.get(), 0, SEEK_END);
    configure();
  }

  void run() {
    for (int fruitless = 0; stored_ < wanted_.size;) {
      const std::uint64_t before = stored_;
      const CURLcode outcome = attempt();
      if (stored_ > before) {
        fruitless = 0;
        continue;
      }

      const seconds asked = pause_asked_for();
      if (!may_pass(outcome) || ++fruitless == kMostAttempts || asked > kLongestPause) {
        throw failure(cause_of(outcome));
      }
      wanted_.on_pause();
      std::this_thread::sleep_for(asked.count() > 0 ? asked : seconds(1 << (fruitless - 1)));
    }
  }

 private:
  /// Not every build of libcurl has every option, and one for certificates must not go unheeded.
  void set(CURLoption option, auto value) {
    if (const CURLcode outcome = curl_easy_setopt(curl_.get(), option, value);
        outcome != CURLE_OK) {
      throw failure(fmt::format("libcurl refuses its option {}: {}",
                                curl_easy_option_by_id(option)->name, curl_easy_strerror(outcome)));
    }
  }

  /// Of the last answer alone: libcurl's own content type may be that of a redirect before it.
  std::string header(const char* name) const {
    curl_header* found = nullptr;
    const CURLHcode outcome = curl_easy_header(curl_.get(), name, 0, CURLH_HEADER, -1, &found);
    return outcome == CURLHE_OK ? found->value : "";
  }

  template <typename T>
  T info(CURLINFO which) const {
    T value{};
    curl_easy_getinfo(curl_.get(), which, &value);
    return value;
  }

  Error failure(const std::string& cause) const {
    return {ErrorCode::kFailed,
            fmt::format("cannot download {}: {}{}", without_credentials(wanted_.url), cause,
                        stored_ > 0 ? "; the next run resumes it" : "")};
  }

  void configure() {
    set(CURLOPT_URL, wanted_.url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_USERAGENT, "akin/" AKIN_VERSION);
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, kMostRedirects);
    set(CURLOPT_FAILONERROR, 1L);
    set(CURLOPT_CONNECTTIMEOUT, patience_seconds());
    set(CURLOPT_LOW_SPEED_TIME, patience_seconds());
    set(CURLOPT_LOW_SPEED_LIMIT, kStalledBytesPerSecond);
    set(CURLOPT_BUFFERSIZE, kBufferSize);
    set(CURLOPT_ERRORBUFFER, message_.data());
    set(CURLOPT_WRITEFUNCTION, &on_body);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_XFERINFOFUNCTION, &has_stalled);
    set(CURLOPT_XFERINFODATA, this);
    set(CURLOPT_NOPROGRESS, 0L);

    // libcurl reads the proxy variables by itself, but this one only in lower case.
    if (const auto proxy = variable("HTTP_PROXY")) {
      setenv("http_proxy", proxy->c_str(), 0);
    }
    if (std::string bundle = named_certificates(); !bundle.empty()) {
      curl_blob blob{bundle.data(), bundle.size(), CURL_BLOB_COPY};
      set(CURLOPT_CAINFO_BLOB, &blob);
      set(CURLOPT_PROXY_CAINFO_BLOB, &blob);
    }
    if (const auto folder = variable("SSL_CERT_DIR")) {
      set(CURLOPT_CAPATH, folder->c_str());
      set(CURLOPT_PROXY_CAPATH, folder->c_str());
    }
  }

  CURLcode attempt() {
    // Not CURLOPT_RESUME_FROM, which gives up on a server that sends the whole file.
    const std::string range = fmt::format("{}-", stored_);
    set(CURLOPT_RANGE, stored_ > 0 ? range.c_str() : nullptr);
    position_.reset();

    const CURLcode outcome = curl_easy_perform(curl_.get());
    if (thrown_) {
      std::rethrow_exception(thrown_);
    }
    return outcome;
  }

  /// The hub sends no Retry-After, but the seconds left of its window: `"resolvers";r=0;t=55`.
  seconds pause_asked_for() const {
    curl_off_t pause = info<curl_off_t>(CURLINFO_RETRY_AFTER);
    if (pause == 0 && info<long>(CURLINFO_RESPONSE_CODE) == kTooManyRequests) {
      constexpr std::string_view kKey = ";t=";
      const std::string fields = boost::erase_all_copy(header("RateLimit"), " ");
      if (const std::size_t at = fields.find(kKey); at != std::string::npos) {
        std::from_chars(&fields[at + kKey.size()], fields.data() + fields.size(), pause);
      }
    }
    return seconds(pause);
  }

  bool may_pass(CURLcode outcome) const {
    if (outcome == CURLE_HTTP_RETURNED_ERROR) {
      const long status = info<long>(CURLINFO_RESPONSE_CODE);
      return status == kRequestTimeout || status == kTooManyRequests || status >= kFirstServerError;
    }
    return std::ranges::count(kInterruptions, outcome) > 0 ||
           (has_connected_ && std::ranges::count(kFailuresToConnect, outcome) > 0);
  }

  std::string cause_of(CURLcode outcome) const {
    if (outcome == CURLE_HTTP_RETURNED_ERROR) {
      return fmt::format("the server answers with status {}", info<long>(CURLINFO_RESPONSE_CODE));
    }
    if (outcome == CURLE_OK || outcome == CURLE_PARTIAL_FILE) {
      return "the server cuts it short";
    }
    if (outcome == CURLE_ABORTED_BY_CALLBACK) {
      return "the connection stalls";
    }
    return message_[0] != '\0' ? message_.data() : curl_easy_strerror(outcome);
  }

  static std::size_t on_body(char* bytes, std::size_t /*one*/, std::size_t count, void* self) {
    Transfer& transfer = *static_cast<Transfer*>(self);
    try {
      transfer.take({bytes, count});
      return count;
    } catch (...) {
      transfer.thrown_ = std::current_exception();
      return 0;
    }
  }

  /// However long the wait for its beginning may be, an answer that has begun must go on.
  static int has_stalled(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    const Transfer& transfer = *static_cast<Transfer*>(self);
    return transfer.position_ && Clock::now() - transfer.last_bytes_ > seconds(kStalledSeconds);
  }

  /// Where in the file this answer starts, once its headers show that it is the file.
  std::uint64_t start_of_body() const {
    if (header("Content-Type").starts_with("text/html")) {
      throw failure("the server sends a web page, as a network does that wants a login");
    }

    std::uint64_t start = 0;
    std::int64_t size = info<curl_off_t>(CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
    if (info<long>(CURLINFO_RESPONSE_CODE) == kPartialContent) {
      const std::string range = header("Content-Range");
      size = -1;
      if (std::sscanf(range.c_str(), "bytes %" SCNu64 "-%*u/%" SCNd64, &start, &size) < 1 ||
          start > stored_) {
        throw failure("the server sends another part than was asked for");
      }
    }

    if (size >= 0 && std::cmp_not_equal(size, wanted_.size)) {
      throw failure(fmt::format("the server has a file of {} in place of {}",
                                count_phrase(size, "byte"), number_phrase(wanted_.size)));
    }
    return start;
  }

  void take(std::string_view bytes) {
    has_connected_ = true;
    const std::uint64_t start = position_ ? *position_ : start_of_body();
    const std::uint64_t end = start + bytes.size();
    if (end > wanted_.size) {
      throw failure("the server has a longer file than the publisher's");
    }

    if (end > stored_) {
      write_all(file_, bytes.substr(stored_ - start), wanted_.path);
      stored_ = end;
    }
    position_ = end;
    wanted_.on_bytes(end);
    last_bytes_ = Clock::now();
  }

  const Download& wanted_;
  FileDescriptor file_;
  std::array<char, CURL_ERROR_SIZE> message_{};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl_{curl_easy_init(), curl_easy_cleanup};

  std::uint64_t stored_ = 0;
  /// In the file, of the next byte that the server sends. Nothing before its first.
  std::optional<std::uint64_t> position_;
  Clock::time_point last_bytes_;
  bool has_connected_ = false;
  std::exception_ptr thrown_;
};

}  // namespace

void download(const Download& wanted) {
  Transfer(wanted).run();
}

}  // namespace akin::setup
