#include "system/line_reader.h"
#include "tests/support/folder.h"
#include "tests/support/testing.h"

namespace antibase::system {
namespace {

using std::string_literals::operator""s;

TEST(Text, EachEncodingGivesTheSameLetters) {
  const std::string letters = "\xC5\xA0\xE2\x80\x99\n";
  for (const std::string& bytes : {letters, "\xEF\xBB\xBF" + letters, "\x8A\x92\r"s,
                                   "\xFF\xFE\x60\x01\x19\x20\r\0\n\0"s, "\xFE\xFF\x01\x60\x20\x19\0\n"s}) {
    EXPECT_EQ(LineReader::plain_text(bytes), letters);
  }
}

TEST(Text, AFileJoinedFromTwoEncodingsKeepsBoth) {
  EXPECT_EQ(LineReader::plain_text("caf\xC3\xA9\ncaf\xE9"), "caf\xC3\xA9\ncaf\xC3\xA9");
}

TEST(Text, InUtf16APairIsOneLetterAndHalfAPairIsReplaced) {
  // The low byte of the first letter is that of a line feed.
  EXPECT_EQ(LineReader::plain_text("\xFF\xFE\x0A\x01\x3D\xD8\x00\xDE\x3D\xD8x\0"s),
            "\xC4\x8A\xF0\x9F\x98\x80\xEF\xBF\xBDx");
}

TEST(Text, Utf16ReadsTheSameWhereverAReadEnds) {
  const Folder folder;
  for (const std::string& bytes : {"\xFF\xFE\x3D\xD8\x00\xDE\r\0\n\0x\0"s, "\xFE\xFF\xD8\x3D\xDE\x00\0\r\0\n\0x"s}) {
    for (std::size_t cut = 0; cut <= bytes.size(); ++cut) {
      write_file(folder.path() / "rest", bytes.substr(cut));
      LineReader lines(File(folder.path() / "rest", File::Access::kRead), 10, bytes.substr(0, cut));
      EXPECT_EQ(lines.next(), "\xF0\x9F\x98\x80") << cut;
      EXPECT_EQ(lines.next(), "x") << cut;
      EXPECT_EQ(lines.line_number(), 2) << cut;
    }
  }
}

TEST(Text, LinesKeepTheirNumbersAndALongOneIsCut) {
  const Folder folder;
  write_file(folder.path() / "lines", "one\r\n \r\n" + std::string(9000, ' ') + "x\rlast");
  LineReader lines(File(folder.path() / "lines", File::Access::kRead), 10);
  EXPECT_EQ(lines.next(), "one");
  EXPECT_EQ(lines.next(), std::string(11, ' '));
  EXPECT_EQ(lines.next(), "last");
  EXPECT_EQ(lines.line_number(), 4);
  EXPECT_EQ(lines.next(), std::nullopt);
}

}  // namespace
}  // namespace antibase::system
