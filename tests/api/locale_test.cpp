// A host program may have set any locale. Turkish in its 8-bit encoding differs the most: it writes 1.234,5, its
// capital I is not that of i, and it takes bytes of UTF-8 for letters.
#include <clocale>
#include <cstdlib>
#include <filesystem>
#include <locale>
#include <sstream>

#include "api/support.hpp"

namespace cbp::testing {
namespace {

namespace fs = std::filesystem;

class Locale : public ::testing::Test {
protected:
    static void SetUpTestSuite() {
        folder = (fs::temp_directory_path() / "cbp-locale-XXXXXX").string();
        ASSERT_NE(mkdtemp(folder.data()), nullptr);
        ASSERT_EQ(std::system(("localedef -i tr_TR -f ISO-8859-9 '" + folder + "/tr_TR'").c_str()), 0);
        setenv("LOCPATH", folder.c_str(), 1);
    }

    static void TearDownTestSuite() {
        unsetenv("LOCPATH");
        fs::remove_all(folder);
    }

    void TearDown() override { std::locale::global(std::locale::classic()); }

    template <class Play>
    static void expect_the_same_in_turkish(Play play) {
        const Lines expected = play();
        std::locale::global(std::locale("tr_TR"));  // sets C's too
        ASSERT_STREQ(std::localeconv()->decimal_point, ",");
        ASSERT_EQ((std::ostringstream() << 1234.5).str(), "1.234,5");
        EXPECT_EQ(play(), expected);
        std::locale::global(std::locale::classic());
    }

    // All that a host can take from a run, which is saved and restored on the way.
    static Lines results_of(const Scenario& scenario) {
        Simulation simulation(scenario);
        simulation.step(5);
        const std::string saved = simulation.save();
        Lines results = trace_of(simulation);
        const std::uint64_t before = simulation.last_event();
        simulation.restore(saved);
        simulation.step(scenario.duration());
        for (const std::string& line : trace_of(simulation, before)) results.push_back(line);
        results.insert(results.end(), {saved, std::to_string(simulation.hash())});
        EXPECT_FALSE(simulation.fault());
        return results;
    }

    static inline std::string folder;
};

TEST_F(Locale, ChangesNothingInTheGallery) {
    expect_the_same_in_turkish([] {
        Lines results;
        for (const auto& file : fs::directory_iterator(CBP_SOURCE_DIR "/scenarios")) {
            if (file.path().extension() != ".yaml") continue;
            for (const std::string& line : results_of(Scenario(file.path().string()))) results.push_back(line);
        }
        EXPECT_GT(results.size(), 1000U);
        return results;
    });
}

TEST_F(Locale, ChangesNothingInYarnOrMeshes) {
    static const std::map<std::string, std::string> files = {
        {"inn.yarn", R"(title: Start
---
<<declare $PRICE = 1234.5>>
<<wait 0.25>>
İnci: IT IS {$PRICE * 1.5}, à {number("2.5")} [plural value=1.5 one="% coin" other="% coins"/] {string(0.1)}
<<show 1234.5>>
===
)"},
        {"TRI.OBJ", "v 0 0 0\nv 1234.5 0 0\nv 0 2.5e-1 0\nf 1 2 3\n"},
        {"tri.gltf", R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0, "scale": [1234.5, 0.25, 1]}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"byteLength": 36,
                "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})"},
    };
    expect_the_same_in_turkish([] {
        const auto read_file = [](const std::string& path) -> std::optional<std::string> {
            const auto file = files.find(fs::path(path).filename().string());
            return file == files.end() ? std::nullopt : std::optional(file->second);
        };
        const Lines results = results_of(scenario_of(R"yaml(
duration: 5s
commands: {show: {size: number}}
dialogues: {inn: {yarn: inn.yarn}}
entities:
  guest: {components: {DialogueController: {}, MeshFilter: {mesh: TRI.OBJ}}}
  host:
    components: {Speaker: {dialogue: inn}, MeshFilter: {mesh: tri.gltf}}
    reactions: {on: show, do: log size}
input: {talk: host}
watch: [guest.MeshFilter.bounds_max, host.MeshFilter.bounds_max]
)yaml",
                                                     {.read_file = read_file}));
        EXPECT_THAT(results, ::testing::Contains(::testing::EndsWith("= (1234.5, 0.25, 0)")).Times(2));
        EXPECT_THAT(results, ::testing::Contains(::testing::HasSubstr("IT IS 1851.75")));
        return results;
    });
}

TEST_F(Locale, ChangesNothingInWhatTheHostGivesOrIsTold) {
    expect_the_same_in_turkish([] {
        Simulation simulation(scenario_of(arena + "params: {gift: 1}", {.params = {{"gift", "1234.5"}}}),
                              {.seed = 1234567, .record = true});
        const Entity hero = simulation.entity("hero");
        simulation.step(1500);
        simulation.set(hero, "hp", 2345.25);
        simulation.send(hero, "Hit", {0.125});
        simulation.perform("log 'İ {gift * 1.5} {vec(0.5, 1e4, 1e21)}'", hero);
        simulation.step(2);
        Lines results = trace_of(simulation);
        results.insert(results.end(), {simulation.replay_scenario(), simulation.save()});
        try {
            scenario_of(std::string(1200, '\n') + "rate: 1,5");
            ADD_FAILURE() << "1,5 was read as a number";
        } catch (const Error& error) {
            results.emplace_back(error.what());
        }
        return results;
    });
}

}  // namespace
}  // namespace cbp::testing
