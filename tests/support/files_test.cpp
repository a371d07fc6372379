/// @file
/// Files as people save them, and errors that name their cause.
#include "support/files.hpp"

#include <gmock/gmock.h>

#include "support/error.hpp"

namespace streams::support {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Files, TextLosesItsByteOrderMarkAndCarriageReturns) {
  const TemporaryFolder folder;
  const auto path = folder.path() / "new folder" / "é.txt";
  const std::string saved = "\xEF\xBB\xBFone\r\ntwo\r\n";
  write_file(path, saved);
  EXPECT_EQ(read_file(path), saved);
  EXPECT_EQ(read_text(path), "one\ntwo\n");
}

TEST(Files, ErrorsNameTheFileAndTheCause) {
  const TemporaryFolder folder;
  EXPECT_THAT([&] { read_file(folder.path() / "absent"); },
              ThrowsMessage<UsageError>(HasSubstr("absent: No such file")));
  EXPECT_THAT([&] { read_file(folder.path()); },
              ThrowsMessage<UsageError>(HasSubstr("Is a directory")));
  write_file(folder.path() / "file", "");
  EXPECT_THAT([&] { write_file(folder.path() / "file" / "below", "x"); },
              ThrowsMessage<Error>(HasSubstr("below: Not a directory")));
}

TEST(Files, WritingThroughALinkKeepsTheLink) {
  const TemporaryFolder folder;
  write_file(folder.path() / "real", "old");
  std::filesystem::create_symlink("real", folder.path() / "link");
  write_file(folder.path() / "link", "new");
  EXPECT_EQ(read_file(folder.path() / "real"), "new");
}

TEST(Files, ATemporaryFolderGoesWithItsContents) {
  std::filesystem::path path;
  {
    const TemporaryFolder folder;
    path = folder.path();
    write_file(path / "file", "x");
  }
  EXPECT_FALSE(std::filesystem::exists(path));
}

TEST(Files, ProgramsAreFoundOnPath) {
  EXPECT_TRUE(find_program("sh"));
  EXPECT_FALSE(find_program("no-such-program"));
}

}  // namespace
}  // namespace streams::support
