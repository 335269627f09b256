// Runs `antibase serve` on the loopback with a folder of its own, and talks to it over a socket, as its clients would.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "system/child_process.h"
#include "tests/support/folder.h"

namespace antibase {

inline constexpr const char* kLongWinQuery = "?fen=8/8/8/3K4/8/8/8/5r2_b";

struct HttpAnswer {
  int status = 0;
  std::string body;
  std::string head;

  nlohmann::json json() const { return nlohmann::json::parse(body); }
};

class Served {
 public:
  // A --host among the options must be one of 127.0.0.0/8.
  explicit Served(const std::vector<std::string>& options);

  // Opens a connection from the loopback address `from`, and sends the bytes.
  system::File connection_with(std::string_view bytes, const char* from = "127.0.0.1") const;

  // Reads until the server closes the connection.
  static HttpAnswer answer_on(const system::File& connection);

  HttpAnswer exchange(std::string_view bytes) const { return answer_on(connection_with(bytes)); }

  // Each line of `headers` must end with CR LF.
  HttpAnswer get(const std::string& target, const std::string& headers = "") const;
  HttpAnswer post(const std::string& target, const std::string& body = "", const std::string& headers = "") const;

  // Asks until the answer will do.
  nlohmann::json await(const std::string& target, const std::function<bool(const nlohmann::json&)>& will_do) const;

  const Folder& folder() const { return folder_; }
  int port() const { return port_; }
  std::string host() const { return address_ + ":" + std::to_string(port_); }

 private:
  Folder folder_;
  system::ChildProcess server_;
  std::string address_;
  int port_ = 0;
};

}  // namespace antibase
