#include "resources/tuner/adviser.h"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>

namespace tuner {
namespace {

namespace fs = std::filesystem;

/// Runs `foldsight` with its standard output in a file, and waits for it to end.
void runFoldsight(std::vector<std::string> words, const fs::path& output) {
    words.insert(words.begin(), fs::read_symlink("/proc/self/exe").replace_filename("foldsight"));
    std::vector<char*> arguments(words.size() + 1, nullptr);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions{};
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child = 0;
    const int failure = posix_spawn(&child, arguments.front(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) throw std::system_error(failure, std::generic_category(), words.front());
    int status = 0;
    if (waitpid(child, &status, 0) != child || status != 0) throw std::runtime_error("foldsight suggest failed");
}

} // namespace

Adviser::Adviser(const std::vector<Configuration>& candidates) {
    std::string folder = fs::temp_directory_path() / "foldsight-tuner-XXXXXX";
    if (!mkdtemp(folder.data())) throw std::system_error(errno, std::generic_category(), folder);
    m_folder = folder;
    std::ofstream table(m_folder / "candidates.csv");
    table.exceptions(std::ios::failbit | std::ios::badbit);
    table << "tile_i,tile_j,tile_k,loop_order,unroll\n";
    for (const auto& [tile, loopOrder, unroll] : candidates)
        table << tile[0] << ',' << tile[1] << ',' << tile[2] << ',' << loopOrder << ',' << unroll << '\n';
    table.close();
}

Adviser::~Adviser() {
    std::error_code ignored;
    fs::remove_all(m_folder, ignored);
}

std::vector<Configuration> Adviser::next(const fs::path& log, std::size_t count) const {
    const fs::path answer = m_folder / "batch.json";
    runFoldsight(
        {"suggest", log, "--candidates", m_folder / "candidates.csv", "--count", std::to_string(count), "--json"},
        answer);
    const nlohmann::json result = nlohmann::json::parse(std::ifstream(answer));
    std::vector<Configuration> batch;
    for (const nlohmann::json& suggestion : result.at("suggestions")) {
        const nlohmann::json& knobs = suggestion.at("config");
        batch.push_back(
            {{knobs.at("tile_i"), knobs.at("tile_j"), knobs.at("tile_k")}, knobs.at("loop_order"), knobs.at("unroll")});
    }
    return batch;
}

} // namespace tuner
