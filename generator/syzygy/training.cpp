#include "generator/syzygy/training.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/random_position.h"
#include "generator/syzygy/parser.h"

namespace antibase::generator::syzygy {
namespace {

// A sample is made of stretches of this length, from some buckets that are spread over the stream. Its rare points
// decide how much it teaches, and how long it takes to parse.
constexpr std::uint32_t kSampledLength = 1 << 12;
constexpr std::size_t kMostSampledBuckets = 64;
constexpr std::size_t kMostSampledPoints = 1 << 21;
constexpr double kMostSampledStretches = 1 << 14;

struct Sample {
  std::vector<Points> stretches;  // in random order
  double scale = 1;               // how many times as large the stream is
};

Sample sample_of(const StreamValues& values, int part, Value common, const Resources& resources) {
  const std::vector<std::uint64_t>& counts = values.counts(part);
  const std::uint64_t points = std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
  const std::uint64_t rare = points - counts[common];
  const double most_rare = knob("RARE", 400000);
  const double scale =
      std::max({1.0, static_cast<double>(rare) / most_rare,
                static_cast<double>(std::min(rare, values.size(part) / kSampledLength)) / kMostSampledStretches});
  const std::size_t all_buckets = values.buckets(part);
  const std::size_t buckets = std::min(
      all_buckets, std::max(kMostSampledBuckets,
                            static_cast<std::size_t>(static_cast<double>(all_buckets) / std::max(scale, 16.0))));
  const double share = static_cast<double>(all_buckets) / static_cast<double>(buckets) / scale;

  std::vector<std::vector<Points>> found(buckets);
  PerThread<StreamValues::Scratch> scratch(resources.team);
  resources.team.for_each(buckets, [&](std::size_t number) {
    Random random(number);
    const std::size_t bucket = ((number * all_buckets) + (random() % all_buckets)) / buckets;
    values.for_each_stretch(part, buckets < all_buckets ? bucket : number, kSampledLength, common, scratch.own(),
                            [&](const Points& stretch) {
                              if (!stretch.rare.empty() && static_cast<double>(random()) <= 0x1p64 * share)
                                found[number].push_back(stretch);
                            });
  });
  Sample sample{{}, scale * std::max(share, 1.0)};
  Random random(buckets);
  for (std::vector<Points>& stretches : found) {
    for (Points& stretch : stretches) {
      sample.stretches.push_back(std::move(stretch));
      std::swap(sample.stretches.back(), sample.stretches[random() % sample.stretches.size()]);
    }
  }
  return sample;
}

struct PairCount {
  std::uint32_t count;
  SymbolId left;
  SymbolId right;
};

// How often each symbol is used in some stretches, and each pair that comes more than once.
struct Usage {
  std::vector<std::uint32_t> symbols;
  std::vector<PairCount> pairs;
};

Usage usage_in(std::span<const Points> stretches, const Dictionary& dictionary, const Resources& resources) {
  constexpr std::size_t kStretchesOfPart = 16;
  const SortedSymbols sorted(dictionary);
  std::vector<std::vector<Token>> parts((stretches.size() + kStretchesOfPart - 1) / kStretchesOfPart);
  resources.team.for_each_part(stretches.size(), kStretchesOfPart, [&](std::size_t begin, std::size_t end) {
    for (const Points& stretch : stretches.subspan(begin, end - begin))
      resources.kernels.exporting->parse_points(sorted, stretch, parts[begin / kStretchesOfPart]);
  });

  const std::size_t symbols = dictionary.symbols().size();
  Buckets<SymbolId> followers;
  followers.fill(symbols, [&](const auto& visit) {
    for (const std::vector<Token>& tokens : parts) {
      for (std::size_t next = 1; next < tokens.size(); ++next) visit(tokens[next - 1].symbol(), tokens[next].symbol());
    }
  });
  Usage usage;
  std::vector<std::uint32_t> counts(symbols);
  for (SymbolId left = 0; left < symbols; ++left) {
    usage.symbols.push_back(static_cast<std::uint32_t>(followers.of(left).size()));
    for (const SymbolId right : followers.of(left)) ++counts[right];
    for (const SymbolId right : followers.of(left)) {
      if (const std::uint32_t times = std::exchange(counts[right], 0); times > 1)
        usage.pairs.push_back({times, left, right});
    }
  }
  return usage;
}

}  // namespace

Dictionary train_dictionary(const StreamValues& values, int part, Value common, const Resources& resources) {
  const Sample sample = sample_of(values, part, common, resources);
  Dictionary dictionary(static_cast<int>(values.counts(part).size()), common);
  const int rounds = knob("ROUNDS", 16);
  for (int round = 0; round < rounds; ++round) {
    // A small dictionary learns as much from a part of the sample.
    const std::size_t all = sample.stretches.size();
    const std::size_t used = std::min(
        all, std::max<std::size_t>(knob("LEAST", 32), all >> std::max(0, (rounds - knob("FULL", 4) - round + 1) / 2)));
    Usage usage = usage_in(std::span(sample.stretches).first(used), dictionary, resources);
    const double scale = sample.scale * static_cast<double>(all) / static_cast<double>(std::max<std::size_t>(used, 1));
    double tokens = 1, length = 0, allbits = 0;
    for (auto u : usage.symbols) tokens += u;
    auto bits = [&](double n) { return std::max(1.0, std::log2(tokens / std::max(n, 0.5))); };
    for (std::size_t i = 0; i < usage.symbols.size(); ++i) {
      length += usage.symbols[i] * double(dictionary.symbols()[i].text.size());
      allbits += usage.symbols[i] * bits(usage.symbols[i]);
    }
    const double lam = knob("LAM", 10) / 100.0 * length / std::max(allbits, 1.0), mu = knob("MU", 0) / 1000.0;
    auto merit = [&](double len, double n) { return mu > 0 ? std::log2(len) - mu * bits(n) : len - lam * bits(n); };
    std::vector<bool> marks;
    const double keep = knob("KEEP", 8), pc = knob("PAIR", 8), c = knob("C", 100), kc = knob("KC", 0),
                 minc = knob("MINC", 4), kmin = knob("KMIN", 1);
    for (std::size_t i = 0; i < usage.symbols.size(); ++i) {
      double n = usage.symbols[i];
      Symbol& s = dictionary.at(i);
      s.merit = merit(s.text.size(), n);
      marks.push_back(n * scale >= keep && n >= kmin &&
                      (kc == 0 || bits(usage.symbols[s.left]) + bits(usage.symbols[s.right]) - bits(n) + c > kc));
    }
    std::vector<std::pair<double, PairCount>> cand;
    for (PairCount p : usage.pairs) {
      if (p.count < minc ||
          dictionary.symbols()[p.left].text.size() + dictionary.symbols()[p.right].text.size() > kMostSymbolLength)
        continue;
      double g = p.count * (bits(usage.symbols[p.left]) + bits(usage.symbols[p.right]) - bits(p.count) + c);
      if (p.count * scale >= pc && g * scale >= knob("G", 0)) cand.push_back({g, p});
    }
    std::ranges::sort(cand, {}, [](auto& x) { return std::tuple(-x.first, x.second.left, x.second.right); });
    std::size_t room =
        round + knob("LAST", 1) >= rounds
            ? 0
            : std::max<std::size_t>(knob("ADD", 16), dictionary.symbols().size() * knob("GROW", 60) / 100);
    if (cand.size() > room) cand.resize(room);
    for (auto& [g, pair] : cand) marks[pair.left] = marks[pair.right] = true;
    const std::vector<SymbolId> ids = dictionary.keep(marks);
    for (auto& [g, pair] : cand)
      if (dictionary.add_pair(ids[pair.left], ids[pair.right])) {
        Symbol& s = dictionary.at(dictionary.symbols().size() - 1);
        s.merit = merit(s.text.size(), pair.count);
      }
  }
  return dictionary;
}

std::uint64_t training_bytes(std::uint64_t stream_size) {
  return 16 * std::min<std::uint64_t>(stream_size, kMostSampledPoints);
}

}  // namespace antibase::generator::syzygy
