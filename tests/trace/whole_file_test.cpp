#include "base/whole_file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "trace/support.hpp"

namespace cbp::trace {
namespace {

namespace fs = std::filesystem;

class WholeFileTest : public testing::Test {
protected:
    TemporaryFolder folder;
    std::string path = folder / "file";
    std::string large = std::string(100'000, 'x');
};

TEST_F(WholeFileTest, ReplacesOnlyOnCommit) {
    write_whole_file(path, "old");
    WholeFile file(path);
    file.write("<");
    file.write(large);
    file.write(">");
    EXPECT_EQ(contents_of(path), "old");
    file.commit();
    EXPECT_EQ(contents_of(path), "<" + large + ">");
    EXPECT_EQ(folder.files(), 1);
}

TEST_F(WholeFileTest, LeavesNothingWhenAbandoned) {
    WholeFile(path).write(large);
    EXPECT_EQ(folder.files(), 0);
}

TEST_F(WholeFileTest, KeepsPermissions) {
    write_whole_file(path, "old");
    fs::permissions(path, fs::perms::owner_all);
    write_whole_file(path, "new");
    EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_all);
}

TEST_F(WholeFileTest, WritesTheTargetOfALink) {
    fs::create_symlink("file", folder / "link");
    for (const char* text : {"made", "replaced"}) {
        write_whole_file(folder / "link", text);
        EXPECT_TRUE(fs::is_symlink(folder / "link"));
        EXPECT_EQ(contents_of(path), text);
    }
}

TEST_F(WholeFileTest, NamesAPathThatCannotBeWritten) {
    fs::create_symlink("loop", folder / "loop");
    for (const std::string& bad : {folder / "loop", folder / "missing/file", folder / ".", std::string()}) {
        EXPECT_THAT(error_of([&] { WholeFile file(bad); }), testing::StartsWith("cannot write " + bad + ": "));
    }
}

TEST_F(WholeFileTest, WritesStraightToAFifoAndReportsItsClosing) {
    ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
    const int reading_end = open(path.c_str(), O_RDONLY | O_NONBLOCK);
    write_whole_file(path, "hello");
    std::string received(5, ' ');
    EXPECT_EQ(read(reading_end, received.data(), received.size()), 5);
    EXPECT_EQ(received, "hello");

    WholeFile file(path);
    close(reading_end);
    EXPECT_EQ(error_of([&] { file.write(large); }), "cannot write " + path + ": Broken pipe");
    EXPECT_TRUE(fs::is_fifo(path));
}

TEST_F(WholeFileTest, KeepsTheOldFileWhenSpaceRunsOut) {
    write_whole_file(path, "old");
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit small{1000, before.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const std::string error = error_of([&] { write_whole_file(path, large); });
    setrlimit(RLIMIT_FSIZE, &before);
    std::signal(SIGXFSZ, handler);

    EXPECT_EQ(error, "cannot write " + path + ": File too large");
    EXPECT_EQ(contents_of(path), "old");
    EXPECT_EQ(folder.files(), 1);
}

TEST_F(WholeFileTest, DashIsStandardOutput) {
    testing::internal::CaptureStdout();
    std::printf("first ");
    write_whole_file("-", "second");
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "first second");
}

}  // namespace
}  // namespace cbp::trace
