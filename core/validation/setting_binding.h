#pragma once

#include "core/validation/settings.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

/// Makes a Setting from a pointer to the member that holds its value. Only the table in settings_table.cpp needs this.
namespace core::binding {

/// Between one value and its text.
template <class Value> struct Codec {
    Descriptor::Type type;
    std::function<std::string(Value)> spell;
    std::function<Value(const std::string&)> parse;
    Strings words;
};

template <class Enum, std::size_t Count> Codec<Enum> codecOf(const Names<Enum, Count>& names) {
    return {Descriptor::Type::Word, names, [names](const std::string& word) { return names.parse(word); }, names.all()};
}

template <class Value> Codec<Value> plainCodec(std::string_view id) {
    using Type = Descriptor::Type;
    if constexpr (std::is_same_v<Value, bool>) {
        Codec<bool> codec = codecOf(Names<bool, 2>{"switch", {"false", "true"}});
        return {Type::Flag, codec.spell, codec.parse};
    } else if constexpr (std::is_integral_v<Value>) {
        return {Type::Whole, [](Value count) { return std::to_string(count); },
                [id](const std::string& text) { return parseCount(id, text); }};
    } else if constexpr (std::is_floating_point_v<Value>) {
        return {Type::Real, formatNumber, [id](const std::string& text) {
                    if (const std::optional<double> number = parsePlainNumber(text)) return *number;
                    throw InputError(fmt::format("⟦{}⟧ takes a number, not {}.", id, inQuotes(text)));
                }};
    } else {
        return {Type::Text, std::identity(), std::identity()};
    }
}

/// How a member holds its values: one, perhaps one, or many.
template <class Member> struct Holder {
    using Value = Member;
    static constexpr bool isList = false;
    static std::vector<Value> values(const Member& member) { return {member}; }
    static void put(Member& member, Value value) { member = std::move(value); }
};

template <class Item> struct Holder<std::optional<Item>> {
    using Value = Item;
    static constexpr bool isList = false;
    static std::vector<Item> values(const std::optional<Item>& member) {
        return member ? std::vector<Item>{*member} : std::vector<Item>{};
    }
    static void put(std::optional<Item>& member, Item value) { member = value; }
};

template <class Item> struct Holder<std::vector<Item>> {
    using Value = Item;
    static constexpr bool isList = true;
    static std::vector<Item> values(const std::vector<Item>& member) { return member; }
    static void put(std::vector<Item>& member, Item value) { member.push_back(std::move(value)); }
};

template <> struct Holder<Parameters> {
    using Value = std::string;
    static constexpr bool isList = true;
    static Strings values(const Parameters& member) { return spellParameters(member); }
    static void put(Parameters& member, const std::string& assignment) {
        for (const auto& [name, value] : parseParameters({assignment})) member[name] = value;
    }
};

/// In JSON an enumeration is its word, a character is its byte, and an unset value has no key.
template <class Member, class Value>
void saveMember(const Member& member, const Codec<Value>& codec, const std::string& key, JsonValue& json) {
    if constexpr (Holder<Member>::isList) {
        json[key] = member;
    } else {
        for (const auto& value : Holder<Member>::values(member)) {
            if constexpr (std::is_enum_v<Value>)
                json[key] = codec.spell(value);
            else
                json[key] = std::conditional_t<std::is_same_v<Value, char>, unsigned char, Value>(value);
        }
    }
}

template <class Member, class Value> void loadMember(Member& member, const Codec<Value>& codec, const JsonValue& json) {
    if constexpr (Holder<Member>::isList)
        json.get_to(member);
    else if constexpr (std::is_enum_v<Value>)
        member = codec.parse(json.get<std::string>());
    else
        member = json.get<Value>();
}

/// The type, the default and any words are taken from the member and the codec.
template <class Member, class Part, class Value>
Setting describe(Member Part::* member, const Codec<Value>& codec, Descriptor descriptor, SettingUsage usage = {}) {
    using Held = Holder<Member>;
    Setting setting{std::move(descriptor), std::move(usage)};
    const Member usual = Part{}.*member;
    setting.type = Held::isList ? Descriptor::Type::List : codec.type;
    if (setting.words.empty()) setting.words = codec.words;
    if constexpr (std::is_arithmetic_v<Member> && !std::is_same_v<Member, bool>)
        setting.defaultValue = codec.spell(usual);
    if (setting.key.empty()) {
        setting.key = setting.name;
        std::ranges::replace(setting.key, '-', '_');
    }
    setting.get = [=](Settings settings) {
        Strings texts;
        if (const Member& held = settings.part<Part>().*member; held != usual)
            for (const auto& value : Held::values(held)) texts.push_back(codec.spell(value));
        return texts;
    };
    setting.set = [=](Settings& settings, const std::string& text) {
        Held::put(settings.part<Part>().*member, codec.parse(text));
    };
    setting.reset = [=](Settings& settings) { settings.part<Part>().*member = usual; };
    setting.save = [=, key = setting.key](Settings settings, JsonValue& json) {
        saveMember(settings.part<Part>().*member, codec, key, json);
    };
    setting.load = [=, key = setting.key](Settings& settings, const JsonValue& json) {
        if (json.contains(key)) loadMember(settings.part<Part>().*member, codec, json.at(key));
    };
    return setting;
}

template <class Member, class Part>
Setting describe(Member Part::* member, const Descriptor& descriptor, SettingUsage usage = {}) {
    return describe(member, plainCodec<typename Holder<Member>::Value>(descriptor.name), descriptor, std::move(usage));
}

} // namespace core::binding
