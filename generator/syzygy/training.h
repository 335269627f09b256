// Makes the dictionary of a stream, from a sample of it.
//
// Each round parses the sample, adds the pairs of symbols that come most often, and removes the symbols that have
// fallen out of use.
#pragma once

#include "generator/solver/resources.h"
#include "generator/syzygy/dictionary.h"
#include "generator/syzygy/stream_values.h"

namespace antibase::generator::syzygy {

// The result depends only on the stream.
Dictionary train_dictionary(const StreamValues& values, int part, Value common, const Resources& resources);

// The most memory that training takes, apart from the SortedSymbols and each thread's StreamValues::Scratch.
std::uint64_t training_bytes(std::uint64_t stream_size);

}  // namespace antibase::generator::syzygy
