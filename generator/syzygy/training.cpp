#include "generator/syzygy/training.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/random_position.h"
#include "generator/syzygy/parser.h"

namespace antibase::generator::syzygy {
namespace {

// A sample is made of stretches of this length, from some buckets that are spread over the stream.
constexpr std::uint32_t kSampledLength = 1 << 12;
constexpr std::size_t kLeastSampledBuckets = 64;
constexpr std::uint64_t kMostSampledStretches = 1 << 14;
// Its rare points decide how much it teaches, and how long it takes to parse. It has an eighth of them, within these
// limits.
constexpr std::uint64_t kLeastSampledPoints = 150'000;
constexpr std::uint64_t kMostSampledPoints = 1'000'000;

// A dictionary that grows slowly ends up better. These numbers were fitted to 20 four-man tables.
constexpr int kRounds = 22;
constexpr std::size_t kLeastGrowth = 4;
constexpr std::size_t kGrowthPercent = 40;
// A symbol takes three bytes in the file, so the whole stream must use it this often. A new pair must also have been
// seen a few times.
constexpr std::uint64_t kUsesWorthASymbol = 7;
constexpr std::uint32_t kLeastSightings = 4;

struct Sample {
  std::vector<Points> stretches;  // in random order
  double scale = 1;               // how many times as large the stream is
};

Sample sample_of(const StreamValues& values, int part, Value common, const Resources& resources) {
  const std::vector<std::uint64_t>& counts = values.counts(part);
  const std::uint64_t rare = std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}) - counts[common];
  const auto ratio = [](std::uint64_t all, std::uint64_t some) {
    return static_cast<double>(all) / static_cast<double>(some);
  };
  const double scale = std::max({1.0, ratio(rare, std::clamp(rare / 8, kLeastSampledPoints, kMostSampledPoints)),
                                 ratio(std::min(rare, values.size(part) / kSampledLength), kMostSampledStretches)});
  const std::size_t all_buckets = values.buckets(part);
  const std::size_t buckets = std::min(all_buckets, std::max(kLeastSampledBuckets, all_buckets / 16));
  const double share = ratio(all_buckets, buckets) / scale;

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

// How often each symbol is used in some stretches, and each pair that comes often enough to count.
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
  for (SymbolId left = 0; std::cmp_less(left, symbols); ++left) {
    usage.symbols.push_back(static_cast<std::uint32_t>(followers.of(left).size()));
    for (const SymbolId right : followers.of(left)) ++counts[right];
    for (const SymbolId right : followers.of(left)) {
      if (const std::uint32_t times = std::exchange(counts[right], 0); times >= kLeastSightings)
        usage.pairs.push_back({times, left, right});
    }
  }
  return usage;
}

// Removes the symbols that are not worth their bytes, and adds up to `growth` pairs. `scale` is how many times as large
// the stream is as the stretches that `usage` counts.
void revise(Dictionary& dictionary, Usage usage, double scale, std::size_t growth) {
  const auto uses_of = [scale](std::uint32_t times) {
    return static_cast<std::uint64_t>(std::min(times * scale, 0x1p31));
  };
  std::vector<bool> marks;
  for (const std::uint32_t times : usage.symbols) {
    dictionary.set_uses(static_cast<SymbolId>(marks.size()), uses_of(times));
    marks.push_back(uses_of(times) >= kUsesWorthASymbol);
  }
  std::erase_if(usage.pairs, [&, symbols = dictionary.symbols()](PairCount pair) {
    return uses_of(pair.count) < kUsesWorthASymbol ||
           symbols[pair.left].text.size() + symbols[pair.right].text.size() > kMostSymbolLength;
  });
  std::ranges::sort(usage.pairs, {}, [](PairCount pair) { return std::tuple(~pair.count, pair.left, pair.right); });
  usage.pairs.resize(std::min(usage.pairs.size(), growth));
  for (const PairCount pair : usage.pairs) marks[pair.left] = marks[pair.right] = true;
  const std::vector<SymbolId> ids = dictionary.keep(marks);
  for (const PairCount pair : usage.pairs) dictionary.add_pair(ids[pair.left], ids[pair.right], uses_of(pair.count));
}

}  // namespace

Dictionary train_dictionary(const StreamValues& values, int part, Value common, const Resources& resources) {
  constexpr std::size_t kLeastStretches = 16;
  const Sample sample = sample_of(values, part, common, resources);
  Dictionary dictionary(static_cast<int>(values.counts(part).size()), common);
  const std::size_t all = sample.stretches.size();
  for (int left = kRounds - 1; left >= 0 && all > 0; --left) {
    // A small dictionary learns as much from a part of the sample, so that part doubles every second round.
    const std::size_t used = std::min(all, std::max(kLeastStretches, all >> (left / 2)));
    revise(dictionary, usage_in(std::span(sample.stretches).first(used), dictionary, resources),
           sample.scale * static_cast<double>(all) / static_cast<double>(used),
           left == 0 ? 0 : std::max(kLeastGrowth, dictionary.symbols().size() * kGrowthPercent / 100));
  }
  return dictionary;
}

// A rare point may have a token to itself, and the lists have room to spare.
std::uint64_t training_bytes(std::uint64_t stream_size) {
  constexpr std::uint64_t kBytesOfAPoint = 16;
  constexpr std::uint64_t kBytesOfAStretch = (kSampledLength / 8) + 256;
  return (kBytesOfAPoint * std::min(stream_size / 8, kMostSampledPoints)) +
         (kBytesOfAStretch * std::min(stream_size / kSampledLength, kMostSampledStretches));
}

}  // namespace antibase::generator::syzygy
