// A scratch folder for tables, with ways to fill it, damage it and compare it.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "generator/schedule/builder.h"
#include "probe/table_store.h"

namespace antibase {

inline constexpr std::string_view kPlainBoard = "8/8/8/8/8/8/8/8";

probe::TableId table_named(std::string_view material, std::string_view rules = "antichess",
                           std::string_view board = kPlainBoard);

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view bytes);

class Folder {
 public:
  Folder();
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::string name() const { return system::path_text(path_); }
  std::filesystem::path file(const probe::TableId& table, probe::Metric metric) const {
    return path_ / table.file(metric);
  }
  std::filesystem::path file(std::string_view material, probe::Metric metric) const {
    return file(table_named(material), metric);
  }

  generator::BuildRequest request(std::vector<probe::TableId> tables) const;
  void build(std::vector<probe::TableId> tables, probe::MetricSet metrics = probe::kAllMetrics) const;
  void build(std::string_view material, probe::MetricSet metrics = probe::kAllMetrics) const {
    build({table_named(material)}, metrics);
  }

  // Adds the files of another folder that are for these metrics.
  void copy_from(const std::filesystem::path& other, probe::MetricSet metrics = probe::kAllMetrics) const;

  probe::TableStore open(std::size_t cache_bytes = std::size_t{64} << 20) const { return {{path_}, cache_bytes}; }

  // The checksum of every file, by its path within the folder.
  std::map<std::string, std::uint64_t> contents() const;

 private:
  std::filesystem::path path_;
};

}  // namespace antibase
