#include "tests/support/served.h"

#include <arpa/inet.h>
#include <unistd.h>

#include <thread>

#include "system/posix/calls.h"

namespace antibase {
namespace {

std::vector<std::string> serve_command(const Folder& folder, const std::vector<std::string>& options) {
  std::vector<std::string> command{ANTIBASE_PROGRAM, "serve", "--port", "0", "--json", "--dir", folder.name()};
  command.insert(command.end(), options.begin(), options.end());
  return command;
}

sockaddr_in socket_address(const char* address, int port) {
  sockaddr_in made{};
  made.sin_family = AF_INET;
  made.sin_port = htons(port);
  if (inet_pton(AF_INET, address, &made.sin_addr) != 1) throw std::invalid_argument(address);
  return made;
}

}  // namespace

Served::Served(const std::vector<std::string>& options) : server_(serve_command(folder_, options)) {
  const std::string url =
      nlohmann::json::parse(server_.read_line(system::deadline_in(std::chrono::minutes(1))).value_or(""))["address"];
  address_ = url.substr(0, url.rfind(':')).substr(url.find("//") + 2);
  port_ = std::stoi(url.substr(url.rfind(':') + 1));
}

system::File Served::connection_with(std::string_view bytes, const char* from) const {
  system::File connection(socket(AF_INET, SOCK_STREAM, 0));
  if (!connection.is_open()) return {};
  const sockaddr_in own = socket_address(from, 0);
  const sockaddr_in server = socket_address(address_.c_str(), port_);
  if (bind(system::descriptor(connection), reinterpret_cast<const sockaddr*>(&own), sizeof own) != 0 ||
      connect(system::descriptor(connection), reinterpret_cast<const sockaddr*>(&server), sizeof server) != 0) {
    return {};
  }
  send(system::descriptor(connection), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  return connection;
}

HttpAnswer Served::answer_on(const system::File& connection) {
  std::string text;
  std::array<char, 4096> part{};
  for (ssize_t size = 0; (size = read(system::descriptor(connection), part.data(), part.size())) > 0;)
    text.append(part.data(), size);
  if (text.size() < 12) return {};
  return {std::stoi(text.substr(9, 3)), text.substr(text.find("\r\n\r\n") + 4), text.substr(0, text.find("\r\n\r\n"))};
}

HttpAnswer Served::get(const std::string& target, const std::string& headers) const {
  return exchange("GET " + target + " HTTP/1.1\r\nHost: " + host() + "\r\n" + headers + "\r\n");
}

HttpAnswer Served::post(const std::string& target, const std::string& body, const std::string& headers) const {
  return exchange("POST " + target + " HTTP/1.1\r\nHost: " + host() +
                  "\r\nContent-Length: " + std::to_string(body.size()) + "\r\n" + headers + "\r\n" + body);
}

nlohmann::json Served::await(const std::string& target,
                             const std::function<bool(const nlohmann::json&)>& will_do) const {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
    if (nlohmann::json json = get(target).json(); will_do(json)) return json;
  }
}

}  // namespace antibase
