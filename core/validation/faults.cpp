#include "core/validation/faults.h"

#include "core/base/random.h"
#include "core/validation/cross_validation.h"

#include <fmt/core.h>

namespace core {
namespace {

constexpr std::array<FaultInfo, 6> faults{{
    {"NaN label", "One label in a copy of the data becomes NaN."},
    {"Infinite cell", "One feature's cell in a copy of the data becomes infinite."},
    {"Log of zero", "The network takes the logarithm of its first layer's rectified outputs, some of which are 0."},
    {"Huge learning rate", "The network learns by plain gradient descent, at a rate of a million."},
    {"Transposed weights", "The weights of one dense layer have their two axes swapped."},
    {"Fold recorded twice", "The predictions of the first fold are handed to the recorder twice."},
}};

std::size_t anyRow(const Dataset& data, std::uint64_t seed) {
    return data.rows[Random(seed).below(data.rows.size())];
}

SharedTable withNanLabel(const Dataset& data, std::uint64_t seed) {
    if (data.isTrialLog())
        throw InputError("In a trial log a cost of NaN is a failed trial, which is legal. Choose another fault.");
    auto copy = std::make_shared<Table>(*data.source());
    Column& target = copy->columns[copy->require(data.targetName())];
    const std::size_t row = anyRow(data, seed);
    target.values[row] = undefined;
    target.writtenNan.insert(std::ranges::lower_bound(target.writtenNan, row), row);
    return copy;
}

SharedTable withInfiniteCell(const Dataset& data, std::uint64_t seed) {
    auto copy = std::make_shared<Table>(*data.source());
    Indices numeric = data.features;
    std::erase_if(numeric, [&](std::size_t column) {
        return data.table->isCalendarPart(column) || copy->columns[column].type != ColumnType::Number;
    });
    if (!numeric.empty()) {
        copy->columns[numeric[Random(seed, {1}).below(numeric.size())]].values[anyRow(data, seed)] = infinity;
        return copy;
    }
    for (const std::size_t row : copy->sparse ? data.rows : Indices{}) {
        SparseBlock& block = *copy->sparse;
        if (block.rowStarts[row] == block.rowStarts[row + 1]) continue;
        block.values[block.rowStarts[row]] = std::numeric_limits<float>::infinity();
        return copy;
    }
    throw InputError("No feature holds numbers, so none can be infinite. Choose another fault.");
}

void spoilNetwork(ModelSettings& model, InjectedFault fault) {
    if (!equalIgnoringCase(model.learner, "mlp") && !equalIgnoringCase(model.learner, "cnn"))
        model = {.learner = "mlp", .at = model.at};
    Parameters spoilt{{"fault", injectedFaultNames(fault)}};
    // Weight decay, and an activation with bounds, could hold the weights back.
    if (fault == InjectedFault::HugeLearningRate)
        spoilt = {{"optimizer", "sgd"}, {"learning_rate", "1e6"}, {"weight_decay", "0"}, {"activation", "relu"}};
    spoilt.merge(model.parameters);
    model.parameters = std::move(spoilt);
}

Run recordTwice(const SharedTable& table, Experiment experiment, const Control& control) {
    experiment.repeats = 1; // With more, the second record would pass for another repeat until the last fold.
    const Plan plan = makePlan(table, experiment);
    const SharedFold fold = runFold(plan, 0, control);
    return reduceFolds(plan, {fold, fold}, control);
}

} // namespace

const FaultInfo& infoOf(InjectedFault fault) {
    return faults.at(std::size_t(fault));
}

SharedRun FaultyRun::run(const Control& control) const {
    Run result = fault == InjectedFault::FoldRecordedTwice ? recordTwice(table, experiment, control)
                                                           : *runExperiment(table, experiment, control);
    result.warnings.push_back(fmt::format("A fault was injected, and no check objected{}. {}",
                                          experiment.debug ? "" : " without debug mode (⟦debug⟧)",
                                          infoOf(fault).description));
    return std::make_shared<const Run>(std::move(result));
}

Findings FaultyRun::findings(const Control& control) const {
    try {
        (void)run(control);
    } catch (const FindingsError& error) {
        return error.findings();
    } catch (const CheckFailure& failure) {
        return {failure.finding};
    }
    return {};
}

FaultyRun inject(InjectedFault fault, const SharedTable& table, Experiment experiment) {
    const auto dataset = [&] { return makeDataset(table, experiment.roles, experiment.debug); };
    SharedTable used = table;
    if (fault == InjectedFault::NanLabel)
        used = withNanLabel(dataset(), experiment.seed);
    else if (fault == InjectedFault::InfiniteCell)
        used = withInfiniteCell(dataset(), experiment.seed);
    else if (fault != InjectedFault::FoldRecordedTwice)
        spoilNetwork(experiment.model, fault);
    return {fault, std::move(used), std::move(experiment)};
}

} // namespace core
