#include "generator/syzygy/stream.h"

#include <algorithm>
#include <stdexcept>

#include "generator/syzygy/training.h"

namespace antibase::generator::syzygy {
namespace {

constexpr std::uint32_t kMostBlockValues = 1 << 16;
// Words of one bit fill a block of this size with that many values, so a smaller block never saves room.
constexpr int kLeastBlockBits = 5;
// A probe walks through a quarter of the blocks of a span, on average.
constexpr std::uint64_t kBlocksOfASpan = 16;

// How full the current block is.
struct BlockFill {
  std::uint32_t bits = 0;
  std::uint32_t values = 0;

  bool has_room(HuffmanCode::Word word, int block_bits) const {
    return bits + word.length <= 8U << block_bits && values + word.values <= kMostBlockValues;
  }
  void add(HuffmanCode::Word word) { *this = {bits + word.length, values + word.values}; }
};

// Writes one section of a file, through a buffer.
class SectionWriter {
 public:
  SectionWriter(const system::AtomicFile& file, std::uint64_t offset) : file_(file), offset_(offset) {}

  system::Bytes& bytes() { return bytes_; }
  void flush() {
    file_.write_at(offset_, bytes_);
    offset_ += bytes_.size();
    bytes_.clear();
  }
  void flush_if_full() {
    if (bytes_.size() >= (128 << 10)) flush();
  }

 private:
  const system::AtomicFile& file_;
  std::uint64_t offset_;
  system::Bytes bytes_;
};

class BlockWriter {
 public:
  BlockWriter(const system::AtomicFile& file, Stream::BySection offsets, int block_bits, int span_bits,
              std::uint64_t spans)
      : index_(file, offsets[Stream::kSparseIndex]),
        sizes_(file, offsets[Stream::kBlockSizes]),
        blocks_(file, offsets[Stream::kBlocks]),
        block_bits_(block_bits),
        span_(bit_at(span_bits)),
        next_middle_(span_ / 2),
        end_of_spans_(spans * span_) {}

  // The words are written from the highest bit of each byte down.
  void add(HuffmanCode::Word word) {
    if (!fill_.has_room(word, block_bits_)) end_block();
    fill_.add(word);
    waiting_ = (waiting_ << word.length) | word.bits;
    for (waiting_bits_ += word.length; waiting_bits_ >= 8; waiting_bits_ -= 8)
      blocks_.bytes().push_back(static_cast<std::uint8_t>(waiting_ >> (waiting_bits_ - 8)));
  }

  void finish(std::uint64_t imaginary_blocks) {
    end_block();
    for (; imaginary_blocks > 0; --imaginary_blocks) list_block(kMostBlockValues);
    for (SectionWriter* const section : {&index_, &sizes_, &blocks_}) section->flush();
  }

 private:
  void end_block() {
    system::Bytes& bytes = blocks_.bytes();
    if (waiting_bits_ > 0)
      bytes.push_back(static_cast<std::uint8_t>(waiting_ << (8 - std::exchange(waiting_bits_, 0))));
    bytes.resize(bytes.size() + bit_at(block_bits_) - ((fill_.bits + 7) / 8));
    list_block(std::exchange(fill_, {}).values);
    for (SectionWriter* const section : {&index_, &sizes_, &blocks_}) section->flush_if_full();
  }

  void list_block(std::uint32_t values) {
    system::append_number(sizes_.bytes(), static_cast<std::uint16_t>(values - 1));
    for (; next_middle_ < std::min(first_value_ + values, end_of_spans_); next_middle_ += span_) {
      system::append_number(index_.bytes(), block_);
      system::append_number(index_.bytes(), static_cast<std::uint16_t>(next_middle_ - first_value_));
    }
    first_value_ += values;
    ++block_;
  }

  SectionWriter index_;
  SectionWriter sizes_;
  SectionWriter blocks_;
  int block_bits_;
  std::uint64_t span_;
  std::uint64_t next_middle_;
  std::uint64_t end_of_spans_;
  std::uint32_t block_ = 0;
  std::uint64_t first_value_ = 0;
  BlockFill fill_;
  std::uint64_t waiting_ = 0;
  int waiting_bits_ = 0;
};

}  // namespace

Stream::Stream(StreamValues& values, int part, const Options& options, SpillStore& store, const Resources& resources,
               const std::function<void(double)>& progress)
    : size_(values.size(part)) {
  const std::vector<std::uint64_t>& points = values.counts(part);
  const auto common = static_cast<Value>(std::ranges::max_element(points) - points.begin());
  constant_ = common;
  const std::size_t buckets = values.buckets(part);
  if (std::ranges::count(points, 0) + 1 >= std::ssize(points) && options.may_be_constant(common)) {
    for (std::size_t bucket = 0; bucket < buckets; ++bucket) values.clear(part, bucket);
    progress(1);
    return;
  }
  constant_.reset();

  const Dictionary dictionary = train_dictionary(values, part, common, resources);
  const SortedSymbols sorted(dictionary);
  struct Worker {
    StreamValues::Scratch scratch;
    std::vector<Token> tokens;
    std::array<std::uint64_t, kMostSymbols> counts{};
  };
  PerThread<Worker> workers(resources.team);
  tokens_.resize(buckets);
  resources.team.for_each(buckets, [&](std::size_t bucket) {
    Worker& worker = workers.own();
    values.for_each_stretch(part, bucket, Points::kMostLength, common, worker.scratch, [&](const Points& stretch) {
      worker.tokens.clear();
      resources.kernels.exporting->parse_points(sorted, stretch, worker.tokens);
      for (const Token token : worker.tokens) worker.counts[token.symbol()] += token.times();
      tokens_[bucket].append(store, worker.tokens);
    });
    values.clear(part, bucket);
    progress(1 / static_cast<double>(buckets));
  });
  std::vector<std::uint64_t> counts(dictionary.symbols().size());
  for (const std::unique_ptr<Worker>& worker : workers.all()) {
    if (worker) std::ranges::transform(counts, worker->counts, counts.begin(), std::plus());
  }
  code_ = HuffmanCode(dictionary, std::move(counts));
  choose_blocks(options.most_block_bits, progress);
}

template <class Visit>
void Stream::for_each_word(const std::function<void(double)>& progress, const Visit& visit) const {
  for (const ItemList<Token>& bucket : tokens_) {
    bucket.for_each_run([&](std::span<const Token> tokens) {
      for (const Token token : tokens) {
        const HuffmanCode::Word word = code_.word(token.symbol());
        for (std::uint32_t times = token.times(); times > 0; --times) visit(word);
      }
    });
    progress(0);
  }
}

// Takes the size of block that makes the stream smallest.
void Stream::choose_blocks(int most_block_bits, const std::function<void(double)>& progress) {
  struct Trial {
    int block_bits;
    std::uint64_t blocks = 1;
    BlockFill fill{};
  };
  std::vector<Trial> trials;
  for (int bits = kLeastBlockBits; bits <= most_block_bits; ++bits) trials.push_back({bits});
  for_each_word(progress, [&](HuffmanCode::Word word) {
    for (Trial& trial : trials) {
      if (!trial.fill.has_room(word, trial.block_bits)) trial = {trial.block_bits, trial.blocks + 1};
      trial.fill.add(word);
    }
  });
  const Trial best =
      std::ranges::min(trials, {}, [](const Trial& trial) { return trial.blocks * (bit_at(trial.block_bits) + 2); });
  block_bits_ = best.block_bits;
  blocks_ = best.blocks;
  if (blocks_ >> 31 != 0) throw std::range_error("a table is too large for Syzygy's format");
  span_bits_ = static_cast<int>(std::bit_width(std::min(size_, size_ * kBlocksOfASpan / blocks_ / 2)));
  const std::uint64_t last_middle = (spans() << span_bits_) - bit_at(span_bits_ - 1);
  imaginary_blocks_ = last_middle < size_ ? 0 : ((last_middle - size_) / kMostBlockValues) + 1;
}

void Stream::append_description(system::Bytes& bytes) const {
  for (const std::uint64_t number :
       BySection{static_cast<std::uint64_t>(block_bits_), static_cast<std::uint64_t>(span_bits_), imaginary_blocks_})
    bytes.push_back(static_cast<std::uint8_t>(number));
  system::append_number(bytes, static_cast<std::uint32_t>(blocks_));
  bytes.insert(bytes.end(), code_.description().begin(), code_.description().end());
}

Stream::BySection Stream::section_bytes() const {
  if (constant_) return {};
  return {6 * spans(), 2 * (blocks_ + imaginary_blocks_), blocks_ << block_bits_};
}

void Stream::write(const system::AtomicFile& file, BySection offsets,
                   const std::function<void(double)>& progress) const {
  if (constant_) return;
  BlockWriter writer(file, offsets, block_bits_, span_bits_, spans());
  for_each_word(progress, [&](HuffmanCode::Word word) { writer.add(word); });
  writer.finish(imaginary_blocks_);
}

}  // namespace antibase::generator::syzygy
