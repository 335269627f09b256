// An IPv4 or IPv6 address. Nothing here looks up a name.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace antibase::system {

struct IpAddress {
  // In network order. An IPv4 address is held as ::ffff:a.b.c.d, so that both ways to write it compare equal.
  std::array<std::uint8_t, 16> bytes{};

  // Reads an address such as 192.168.1.5, ::1 or [::1]. Returns nothing for any other text.
  static std::optional<IpAddress> parse(std::string_view text);

  // The shortest form, with no brackets.
  std::string text() const;

  bool is_ipv4() const;
  bool is_loopback() const;

  // Whether it is 0.0.0.0 or ::, which stand for every address of the machine.
  bool is_wildcard() const;

  auto operator<=>(const IpAddress&) const = default;
};

}  // namespace antibase::system
