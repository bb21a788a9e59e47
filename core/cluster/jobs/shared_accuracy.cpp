#include "core/cluster/jobs/shared_accuracy.h"

#include "core/base/fingerprint.h"
#include "core/data/fingerprints.h"
#include "core/models/networks/evaluation.h"

#include <fmt/core.h>

namespace core {
namespace {

constexpr std::size_t batchSize = 16384;

/// Shows progress and looks for a stop at each batch's sum.
class WatchedSums final : public Communicator {
public:
    WatchedSums(Communicator& devices, std::size_t batches, const Control& control)
        : m_devices(devices), m_batches(batches), m_control(control) {}

    void sum(std::span<std::int64_t> values) override {
        m_control.report(std::min(1.0, double(++m_done) / double(m_batches)));
        m_devices.sum(values);
    }

private:
    Communicator& m_devices;
    std::size_t m_batches;
    const Control& m_control;
    std::size_t m_done = 0;
};

/// Numbers the classes as the model does, since the table may lack some.
void adoptClasses(Dataset& data, const Strings& classes) {
    for (std::size_t sample = 0; sample < data.size(); ++sample) {
        const std::string& label = data.classes[std::size_t(data.targets[sample])];
        auto known = std::ranges::find(classes, label);
        if (const std::optional<double> number = parsePlainNumber(label); number && known == classes.end())
            known = std::ranges::find(classes, number, parsePlainNumber);
        if (known == classes.end())
            throw InputError(
                data.table->locate(data.firstRow(sample), data.targetName()),
                fmt::format("the model has no class {}. Use its own: {}.", inQuotes(label), listed(classes)));
        data.targets[sample] = double(known - classes.begin());
    }
    data.classes = classes;
}

} // namespace

Accuracy accuracyOn(const Model& model, const SharedTable& table, Roles roles, Team& team, Strings& warnings,
                    const Control& control) {
    const ModelCard& card = model.card();
    if (!hasClasses(card.kind))
        throw InputError(fmt::format(
            "Accuracy needs a classifier, and this is a {} model. Use predict, and then score.", kindNames(card.kind)));
    if (roles.target.empty()) roles.target = card.target;
    if (roles.block.empty()) roles.block = card.block;
    roles.kind = Kind::Multiclass;
    Dataset data = makeDataset(table, roles);
    append(warnings, table->warnings);
    append(warnings, data.warnings);
    append(warnings, model.check(*table));
    adoptClasses(data, card.classes);
    if (team.size() > 1)
        requireSameInput(team, Fingerprint()(fingerprintOf(*table), model.serialise()).value(),
                         Fingerprint()(data.rows, data.rowStarts, data.targets).value());

    const std::size_t first = data.size() * team.rank() / team.size();
    const std::size_t count = data.size() * (team.rank() + 1) / team.size() - first;
    const Indices samples = allIndices(data.size());
    WatchedSums sums(team, count / batchSize + 1, control);
    return networks::evaluateShard(model, data, IndexSpan(samples).subspan(first, count), sums, batchSize);
}

} // namespace core
