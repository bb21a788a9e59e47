// libsvm: "label[:weight] [qid:n] index:value ... [# comment]".

#include "core/base/limits.h"
#include "core/data/checks.h"
#include "core/io/readers.h"

#include <fmt/core.h>

#include <algorithm>

namespace core {
namespace {

/// A token cut at its colon.
struct Token {
    std::string_view whole;
    std::string_view key;
    std::optional<std::string_view> value;
};

std::optional<Token> takeToken(std::string_view& line) {
    line = trimmed(line);
    if (line.empty() || line.starts_with('#')) return std::nullopt;
    const std::string_view whole(line.begin(),
                                 std::ranges::find_if(line, [](char c) { return c == ' ' || c == '\t'; }));
    line.remove_prefix(whole.size());
    const std::size_t colon = whole.find(':');
    if (colon == std::string_view::npos) return Token{whole, whole};
    return Token{whole, whole.substr(0, colon), whole.substr(colon + 1)};
}

bool recognises(std::string_view head) {
    for (int rows = 0; rows < 100 && !(head = afterComments(head)).empty(); ++rows) {
        std::string_view line = takeLine(head);
        const std::optional<Token> label = takeToken(line);
        if (!label || !parsePlainNumber(label->key)) return false;
        if (const std::optional<Token> entry = takeToken(line))
            return entry->value && parsePlainNumber(*entry->value) &&
                   (entry->key == "qid" || parsePlainNumber(entry->key));
    }
    return false;
}

class LibsvmReader {
public:
    explicit LibsvmReader(Input& input) : m_input(input) {}

    Table read(bool absentIsZero) {
        m_input.forEachRecordLine([&](std::string_view line, std::size_t number) { readRow(line, number); });
        Table table{.format = "libsvm", .lines = std::move(m_lines)};
        table.columns.push_back(std::move(m_labels));
        table.impliedRoles.target = "label";
        if (m_weighted) table.impliedRoles.weight = table.columns.emplace_back(std::move(m_weights)).name;
        if (!m_queries.levels.empty()) table.impliedRoles.task = table.columns.emplace_back(std::move(m_queries)).name;
        table.detected = {counted(m_block.width, "sparse column"),
                          absentIsZero ? "an absent entry is zero" : "an absent entry is missing"};
        m_block.absentIsZero = absentIsZero;
        table.sparse = std::move(m_block);
        return table;
    }

private:
    [[noreturn]] void refuse(std::string_view column, const std::string& message) const {
        throw InputError(m_input.at(m_lines.back(), std::string(column)), message);
    }

    [[nodiscard]] double number(std::string_view text, std::string_view column) const {
        if (const std::optional<double> value = parsePlainNumber(text)) return *value;
        refuse(column, fmt::format("{} is not a number. Correct it.", inQuotes(text)));
    }

    void readRow(std::string_view line, std::size_t lineNumber) {
        m_lines.push_back(static_cast<std::uint32_t>(lineNumber));
        const Token label = takeToken(line).value();
        const double value = m_labels.values.emplace_back(number(label.key, "label"));
        if (std::isnan(value))
            m_labels.writtenNan.push_back(m_lines.size() - 1);
        else if (m_labels.spellings.size() < limits::classes)
            m_labels.spellings.try_emplace(value, label.key);
        m_weights.values.push_back(label.value ? number(*label.value, "weight") : 1);
        m_weighted = m_weighted || label.value;
        m_queries.values.push_back(undefined);

        m_entries.clear();
        while (const std::optional<Token> token = takeToken(line)) readEntry(*token);
        std::ranges::sort(m_entries, {}, &Entry::first);
        if (const auto twice = std::ranges::adjacent_find(m_entries, {}, &Entry::first); twice != m_entries.end())
            refuse(fmt::format("{}", twice->first), "the index occurs twice in this row. Remove one.");
        for (const auto& [index, entry] : m_entries) {
            m_block.indices.push_back(index);
            m_block.values.push_back(entry);
            m_block.width = std::max<std::size_t>(m_block.width, index + 1);
        }
        m_block.rowStarts.push_back(m_block.indices.size());
    }

    void readEntry(const Token& token) {
        if (token.value && !token.value->empty() && token.key == "qid") {
            m_queries.values.back() = m_queryIndex.valueOf(*token.value, m_queries.levels);
            return;
        }
        const double index = parsePlainNumber(token.key).value_or(-1);
        if (!token.value || index < 0 || index != std::trunc(index))
            refuse("", fmt::format("{} is not of the form index:value. Correct it.", inQuotes(token.whole)));
        if (index > limits::sparseIndex)
            refuse(token.key, "the index is past the limit of 10 million. Number the columns more densely.");
        const double value = number(*token.value, token.key);
        const bool overflows = !std::isnan(value) && !fitsFloat(value);
        m_entries.emplace_back(static_cast<std::uint32_t>(index), overflows ? std::copysign(infinity, value) : value);
    }

    using Entry = std::pair<std::uint32_t, float>;

    Input& m_input;
    std::vector<std::uint32_t> m_lines;
    Column m_labels{.name = "label"};
    Column m_weights{.name = "weight"};
    Column m_queries{.name = "qid", .type = ColumnType::Text};
    LevelIndex m_queryIndex;
    bool m_weighted = false;
    std::vector<Entry> m_entries;
    SparseBlock m_block;
};

} // namespace

extern const Format libsvmFormat{"libsvm", recognises, [](Input& input, const ReadOptions& options) {
                                     return LibsvmReader(input).read(options.absentIsZero);
                                 }};

} // namespace core
