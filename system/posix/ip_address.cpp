#include "system/ip_address.h"

#include <arpa/inet.h>
#include <sys/socket.h>

#include <algorithm>

namespace antibase::system {
namespace {

constexpr std::array<std::uint8_t, 12> kIpv4Prefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};

}  // namespace

std::optional<IpAddress> IpAddress::parse(std::string_view text) {
  // The system would read only as far as a null byte.
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  const bool has_brackets = text.starts_with('[') && text.ends_with(']');
  const std::string bare(has_brackets ? text.substr(1, text.size() - 2) : text);
  IpAddress address;
  if (inet_pton(AF_INET6, bare.c_str(), address.bytes.data()) == 1) return address;
  std::ranges::copy(kIpv4Prefix, address.bytes.begin());
  if (!has_brackets && inet_pton(AF_INET, bare.c_str(), &address.bytes[kIpv4Prefix.size()]) == 1) return address;
  return std::nullopt;
}

std::string IpAddress::text() const {
  std::array<char, INET6_ADDRSTRLEN> letters{};
  inet_ntop(is_ipv4() ? AF_INET : AF_INET6, &bytes[is_ipv4() ? kIpv4Prefix.size() : 0], letters.data(), letters.size());
  return letters.data();
}

bool IpAddress::is_ipv4() const { return std::equal(kIpv4Prefix.begin(), kIpv4Prefix.end(), bytes.begin()); }

bool IpAddress::is_loopback() const { return is_ipv4() ? bytes[kIpv4Prefix.size()] == 127 : text() == "::1"; }

bool IpAddress::is_wildcard() const { return text() == (is_ipv4() ? "0.0.0.0" : "::"); }

}  // namespace antibase::system
