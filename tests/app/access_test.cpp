// How the server chooses its mode, names its clients and limits them. No test here opens a socket.
#include "app/server/access.h"

#include <atomic>

#include "app/server/client_limits.h"
#include "core/input_error.h"
#include "system/thread.h"
#include "tests/support/testing.h"

namespace antibase {
namespace {

system::IpAddress ip(std::string_view text) {
  const std::optional<system::IpAddress> address = system::IpAddress::parse(text);
  if (!address) throw std::invalid_argument(std::string(text));
  return *address;
}

app::Access access_at(const std::string& host) {
  app::ServeOptions options;
  options.host = host;
  return app::Access(options);
}

app::Access access_behind(const std::vector<std::string>& proxies) {
  app::ServeOptions options;
  options.is_public = true;
  options.proxies = proxies;
  return app::Access(options);
}

TEST(Access, EveryAddressButTheLoopbackIsPublic) {
  for (const char* const host : {"127.0.0.1", "127.8.9.10", "LocalHost", "::1", "[::1]", "::ffff:127.0.0.1"})
    EXPECT_FALSE(access_at(host).is_public) << host;
  for (const char* const host :
       {"0.0.0.0", "::", "192.168.1.5", "128.0.0.1", "2001:db8::1", "::ffff:10.0.0.1", "::127.0.0.1", "::ffff:0.0.0.0"})
    EXPECT_TRUE(access_at(host).is_public) << host;
  EXPECT_TRUE(access_behind({}).is_public);
}

TEST(Access, AnAddressIsShownAsABrowserTakesIt) {
  EXPECT_EQ(access_at("localhost").url(80), "http://127.0.0.1:80/");
  EXPECT_EQ(access_at("2001:DB8:0::1").url(6170), "http://[2001:db8::1]:6170/");
  EXPECT_TRUE(ip("0.0.0.0").is_wildcard() && ip("[::]").is_wildcard());
  EXPECT_FALSE(ip("10.0.0.0").is_wildcard() || ip("::1").is_wildcard());
}

TEST(Access, ABadAddressIsNamed) {
  for (const char* const host : {"", "a.example", "127.1", "256.0.0.1", "10.0.0.1:80", "[10.0.0.1]", "[::1", "*"}) {
    EXPECT_TRUE(mentions(message_of<InputError>([host] { access_at(host); }), "is not an IP address")) << host;
  }
  EXPECT_TRUE(mentions(message_of<InputError>([] { access_behind({"10.0.0.0/8"}); }), "--proxy '10.0.0.0/8'"));
}

TEST(Access, OnlyAProxyMayNameTheClientAndOnlyInTheLastEntry) {
  const app::Access usual = access_behind({});
  EXPECT_EQ(usual.client_of(ip("127.0.0.1"), "192.0.2.1, 192.0.2.2"), ip("192.0.2.2"));
  EXPECT_EQ(usual.client_of(ip("::1"), "192.0.2.1:4711"), ip("192.0.2.1"));
  EXPECT_EQ(usual.client_of(ip("127.0.0.1"), "192.0.2.1, unknown"), ip("127.0.0.1"));
  EXPECT_EQ(usual.client_of(ip("10.0.0.2"), "192.0.2.1"), ip("10.0.0.2"));
  const app::Access stated = access_behind({"10.0.0.2"});
  EXPECT_EQ(stated.client_of(ip("::ffff:10.0.0.2"), "192.0.2.1"), ip("192.0.2.1"));
  EXPECT_EQ(stated.client_of(ip("127.0.0.1"), "192.0.2.1"), ip("127.0.0.1"));
}

TEST(Access, AnIpv6ClientIsItsFirst64Bits) {
  const app::Access usual = access_behind({});
  EXPECT_EQ(usual.client_of(ip("2001:db8:1:2:ffff:4:5:6")), ip("2001:db8:1:2::"));
  EXPECT_EQ(usual.client_of(ip("::1"), "[2001:db8:1:3::9]:4711"), ip("2001:db8:1:3::"));
  EXPECT_EQ(usual.client_of(ip("::ffff:192.0.2.1")), ip("192.0.2.1"));
}

TEST(RateLimit, AllowsTenSecondsRequestsAtOnceAndThenItsRate) {
  app::RateLimit limit(4);
  const auto admitted_at = [&limit](std::chrono::seconds time, double weight = 1) {
    int admitted = 0;
    while (!limit.wait_for(ip("192.0.2.1"), system::Deadline(time), weight)) ++admitted;
    return admitted;
  };
  EXPECT_EQ(admitted_at(std::chrono::seconds(0)), 40);
  EXPECT_EQ(limit.wait_for(ip("192.0.2.1"), {}), std::chrono::seconds(1));
  EXPECT_EQ(limit.wait_for(ip("192.0.2.2"), {}), std::nullopt);
  EXPECT_EQ(admitted_at(std::chrono::seconds(1)), 4);
  EXPECT_EQ(admitted_at(std::chrono::seconds(2), 0.5), 8);
  EXPECT_EQ(admitted_at(std::chrono::seconds(1000)), 40);
}

TEST(RateLimit, ManyClientsNeitherGrowItNorFreeOneThatIsOverItsLimit) {
  app::RateLimit limit(1);
  ASSERT_EQ(limit.wait_for(ip("192.0.2.1"), {}, 10), std::nullopt);
  for (std::size_t number = 0; number < app::RateLimit::kMostClients + 100; ++number) {
    const app::Client client = ip("10.0." + std::to_string(number / 256) + "." + std::to_string(number % 256));
    ASSERT_EQ(limit.wait_for(client, {}), std::nullopt);
  }
  EXPECT_EQ(limit.clients(), app::RateLimit::kMostClients);
  EXPECT_EQ(limit.wait_for(ip("192.0.2.1"), {}), std::chrono::seconds(1));
}

TEST(Quota, AClientAtItsLimitWaitsForItsOwnShareAndHoldsUpNoOther) {
  app::Quota quota(2);
  app::Quota::Share first = quota.try_take(ip("192.0.2.1"));
  const app::Quota::Share second = quota.take(ip("192.0.2.1"));
  EXPECT_TRUE(first && second);
  EXPECT_FALSE(quota.try_take(ip("192.0.2.1")));
  std::atomic<bool> is_given_back = false;
  const system::Thread waiter([&] {
    const app::Quota::Share third = quota.take(ip("192.0.2.1"));
    EXPECT_TRUE(is_given_back);
  });
  EXPECT_TRUE(quota.take(ip("192.0.2.2")));
  is_given_back = true;
  first.reset();
}

}  // namespace
}  // namespace antibase
