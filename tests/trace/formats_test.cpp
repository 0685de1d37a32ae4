#include "trace/support.hpp"
#include "trace/writer.hpp"

namespace cbp::trace {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

const std::string json_start = "{\"format\":\"cbp-trace\",\"version\":1}\n";

Lines read_bytes(const std::string& bytes) { return read_all(Reader::from_memory("t", bytes)); }
std::string error_reading(const std::string& bytes) {
    return error_of([&] { read_bytes(bytes); });
}

// Writes many buffers' worth of awkward events.
Lines write_sample(const std::string& path) {
    const Lines texts{"a destroy", "grunt#2 command Hit(10, \"x\") from a", R"(a log "\"q\" \\ \n  é ☃")",
                      "é log \"\t\""};
    Lines written;
    Writer writer(path);
    for (std::uint64_t i = 0; i < 12'000; ++i) {
        const std::string text = i == 77 ? "a log " + std::string(300'000, 'x') : texts[i % texts.size()];
        writer.take({i / 3, text});
        written.push_back(std::to_string(i / 3) + " " + text);
    }
    writer.finish();
    return written;
}

class RoundTrip : public testing::TestWithParam<const char*> {
protected:
    TemporaryFolder folder;
    std::string path = folder / GetParam();
};

TEST_P(RoundTrip, GivesTheSameEvents) {
    const Lines written = write_sample(path);
    EXPECT_EQ(read_bytes(contents_of(path)), written);

    Reader reader = Reader::from_file(path);
    reader.next();
    ASSERT_TRUE(reader.rewind());
    EXPECT_EQ(read_all(std::move(reader)), written);
    EXPECT_EQ(contents_of(path).starts_with("\x28\xB5\x2F\xFD"), path.ends_with(".zst"));
}

TEST_P(RoundTrip, MayBeEmpty) {
    Writer(path).finish();
    EXPECT_EQ(read_all(Reader::from_file(path)), Lines());
}

TEST_P(RoundTrip, LeavesNoFileUnlessFinished) {
    Writer(path).take({0, "a destroy"});
    EXPECT_EQ(folder.files(), 0);
}

INSTANTIATE_TEST_SUITE_P(Formats, RoundTrip, testing::Values("a.trace", "a.jsonl", "a.trace.zst", "a.jsonl.zst"));

TEST(Writer, WritesTheDocumentedBytes) {
    const TemporaryFolder folder;
    for (const char* name : {"a.trace", "a.jsonl"}) {
        Writer writer(folder / name);
        writer.take({7, "george log \"hi\""});
        writer.finish();
    }
    EXPECT_EQ(contents_of(folder / "a.trace"), "# cbp-trace 1\n7 george log \"hi\"\n");
    EXPECT_EQ(contents_of(folder / "a.jsonl"),
              json_start + R"({"tick":7,"subject":"george","kind":"log","detail":"\"hi\""})" + "\n");
}

TEST(Reader, IgnoresLayoutAndCountsItsLines) {
    Reader reader =
        Reader::from_memory("t", "\xEF\xBB\xBF# mine\r\n# cbp-trace 1 \r\n\r\n0 a spawn -  \r\n# note\n \n5 a destroy");
    const Entry* entry = reader.next();
    EXPECT_EQ(entry->line, "a spawn -");
    EXPECT_EQ(entry->line_number, 4);
    entry = reader.next();
    EXPECT_EQ(std::tuple(entry->tick, entry->subject(), entry->kind(), entry->detail()),
              std::tuple(5, "a", "destroy", ""));
    EXPECT_EQ(entry->line_number, 7);
    EXPECT_EQ(reader.next(), nullptr);
    EXPECT_EQ(reader.next(), nullptr);
}

TEST(Reader, TakesJsonInAnyLayout) {
    EXPECT_EQ(read_bytes(R"({ "version": 1, "format": "cbp-trace", "game": "x" }
                            { "kind": "destroy", "subject": "\u00e9", "tick": 3, "extra": [{"tick": 9}] })"),
              Lines{"3 é destroy"});
}

TEST(Reader, LocatesBadHeaders) {
    EXPECT_EQ(error_reading(""), "t:1: expected the header `# cbp-trace 1`");
    EXPECT_EQ(error_reading("\n0 a spawn -\n"), "t:2: expected the header `# cbp-trace 1`");
    EXPECT_THAT(error_reading("{\"tick\":0}\n"), HasSubstr("t:1: expected the header `{"));
    EXPECT_EQ(error_reading("\xFF\xFE#"), "t:1: expected UTF-8, but this is UTF-16");
    for (const char* newer : {"# cbp-trace 2\n", R"({"format":"cbp-trace","version":2})"}) {
        EXPECT_EQ(error_reading(newer), "t:1: the trace has format version 2, and this cbp-sim reads only up to 1");
    }
}

TEST(Reader, LocatesBadLines) {
    for (const char* line : {"x a b", "-1 a b", "1.5 a b", "1", "1 a", "1  a b", "1 a  b", " 1 a b",
                             "1000000000000000001 a b", "99999999999999999999 a b"}) {
        EXPECT_THAT(error_reading(std::string("# cbp-trace 1\n1 a b\n") + line), testing::StartsWith("t:3: ")) << line;
    }
    for (const char* line :
         {"[]", "1 a b", R"({"tick":1,"subject":"a","kind":"b","detail":"c)", R"({"tick":-1,"subject":"a","kind":"b"})",
          R"({"tick":1,"subject":"a"})", R"({"tick":1,"subject":"a a","kind":"b","detail":""})",
          R"({"tick":1,"subject":"a","kind":"b","detail":[3]})",
          R"({"tick":1,"subject":"a","kind":"b","detail":"x\ny"})"}) {
        EXPECT_THAT(error_reading(json_start + line), testing::StartsWith("t:2: expected")) << line;
    }
    EXPECT_EQ(error_reading("# cbp-trace 1\n5 a b\n4 a b\n"), "t:3: the tick goes backwards, from 5 to 4");
}

TEST(Reader, LimitsTheLengthOfALine) {
    const std::string longest = "# cbp-trace 1\n0 a b " + std::string(max_line_bytes - 6, 'x');
    EXPECT_EQ(read_bytes(longest + "\n1 a b\n").size(), 2);
    EXPECT_EQ(error_reading(longest + "x\n"), "t:2: the line is longer than 16 MiB");
}

TEST(Reader, RefusesDamagedZstd) {
    const TemporaryFolder folder;
    write_sample(folder / "a.zst");
    std::string bytes = contents_of(folder / "a.zst");
    for (const std::size_t size : {std::size_t{4}, bytes.size() / 2, bytes.size() - 1}) {
        EXPECT_THAT(error_reading(bytes.substr(0, size)), EndsWith(": the zstd stream is cut off"));
    }
    bytes.back() ^= 1;
    EXPECT_THAT(error_reading(bytes), HasSubstr("cannot decompress"));
}

TEST(Reader, NamesAFileThatCannotBeRead) {
    const TemporaryFolder folder;
    for (const std::string& path : {folder / "missing", folder / "."}) {
        EXPECT_THAT(error_of([&] { Reader::from_file(path).next(); }), HasSubstr("cannot read " + path + ": "));
    }
}

}  // namespace
}  // namespace cbp::trace
