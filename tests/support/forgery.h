// Writes table files whose contents a test chooses, with valid checksums.
#pragma once

#include <functional>

#include "probe/format/statistics.h"
#include "probe/format/table_header.h"
#include "system/bytes.h"
#include "tests/support/folder.h"

namespace antibase {

struct FileContents {
  probe::TableHeader header;
  probe::Statistics statistics;
  std::vector<system::Bytes> payloads;  // empty for a constant block
  std::vector<unsigned> constants;
};

FileContents read_contents(const Folder& folder, const probe::FileId& id);

// Returns the bytes of a file in the format that its header names. `change_index` may alter the encoded index before it
// is compressed.
std::string forged_file(const FileContents& contents, const std::function<void(system::Bytes&)>& change_index = {});

void forge(const Folder& folder, const probe::FileId& id, const std::function<void(FileContents&)>& change);

// Makes a header's checksum right again.
void seal_header(std::string& file);

}  // namespace antibase
