#include "core/study/file/records.h"
#include "core/validation/serialise.h"

#include <nlohmann/json.hpp>

namespace core {
namespace {

using FilesOfPurpose = std::pair<std::string_view, std::vector<RelatedFile> TuningChoices::*>;
constexpr std::array<FilesOfPurpose, 4> purposes{{{"candidates", &TuningChoices::candidates},
                                                  {"prior", &TuningChoices::priors},
                                                  {"weights", &TuningChoices::weights},
                                                  {"baseline", &TuningChoices::baseline}}};

} // namespace

void putRelated(Store& store, const TuningChoices& tuning) {
    for (const auto& [purpose, files] : purposes)
        for (const RelatedFile& file : tuning.*files)
            store.insert("INSERT INTO related VALUES (?, ?, ?, ?)", purpose, putTable(store, *file.table),
                         spellJson(toJson(file.roles)), spellJson(file.warnings));
}

void getRelated(Store& store, const std::map<RecordId, SharedTable>& versions, TuningChoices& tuning) {
    for (Statement records = store.query("SELECT purpose, version, roles, warnings FROM related"); records.next();) {
        const auto* purpose = std::ranges::find(purposes, std::string_view(records.bytes(0)), &FilesOfPurpose::first);
        requireSound(purpose != purposes.end() && versions.contains(records.integer(1)),
                     "the data of a file that goes with the log is missing");
        RelatedFile& file = (tuning.*purpose->second).emplace_back();
        file.table = versions.at(records.integer(1));
        file.roles = rolesFromJson(JsonValue::parse(records.bytes(2)));
        file.warnings = JsonValue::parse(records.bytes(3)).get<Strings>();
    }
}

} // namespace core
