#include "core/study/file/records.h"
#include "core/validation/serialise.h"

#include <nlohmann/json.hpp>

namespace core {

void putRelated(Store& store, const TuningChoices& tuning) {
    const auto put = [&](std::string_view purpose, const std::vector<RelatedFile>& files) {
        for (const RelatedFile& file : files)
            store.insert("INSERT INTO related VALUES (?, ?, ?, ?)", purpose, putTable(store, *file.table),
                         spellJson(toJson(file.roles)), spellJson(file.warnings));
    };
    put("candidates", tuning.candidates);
    put("prior", tuning.priors);
}

void getRelated(Store& store, const std::map<RecordId, SharedTable>& versions, TuningChoices& tuning) {
    for (Statement records = store.query("SELECT purpose, version, roles, warnings FROM related"); records.next();) {
        requireSound(versions.contains(records.integer(1)), "the data of a prior or of the candidates is missing");
        RelatedFile& file = (records.bytes(0) == "prior" ? tuning.priors : tuning.candidates).emplace_back();
        file.table = versions.at(records.integer(1));
        file.roles = rolesFromJson(JsonValue::parse(records.bytes(2)));
        file.warnings = JsonValue::parse(records.bytes(3)).get<Strings>();
    }
}

} // namespace core
