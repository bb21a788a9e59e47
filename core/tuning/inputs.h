#pragma once

#include "core/data/related_file.h"
#include "core/tuning/declared/space_file.h"
#include "core/tuning/suggest.h"

namespace core::tuning {

/// What the user has chosen to go with a log.
struct TuningFiles {
    std::string task; ///< Without one, the largest.
    std::optional<RelatedFile> candidates;
    std::vector<RelatedFile> priors; ///< Each task of a file is a prior.
    Strings textColumns;             ///< As in ReadOptions. They decide which values are equal.
    Strings missingWords;
};

/// The trials of the log, if there is one yet, and of the candidates and the priors. The warnings of their tables and
/// of the log's dataset are not repeated. Throws InputError for a file of no use.
[[nodiscard]] SuggestRequest assemble(const Dataset* log, const TuningFiles& files);

/// Unless the roles name a cost and its direction, those of the space's first objective.
[[nodiscard]] Roles withGoalOf(const SpaceFile& file, Roles roles);
/// Gives the request the space and, if the log's cost is one of several objectives, the values of the others. Throws
/// InputError if the log lacks one.
void addSpace(SuggestRequest& request, const SpaceFile& file, const Table* log);

} // namespace core::tuning
