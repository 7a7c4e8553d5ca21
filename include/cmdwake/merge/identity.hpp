#pragma once

#include "cmdwake/merge/merge.hpp"

// Decides whether two events report the same thing. Keys and call ids settle most cases. But some model
// providers count their ids from zero in each answer, so one id, and with it one key, can stand for many
// calls.
namespace cmdwake::merge {

// Whether `original` could have become `shortened`, by masks and cuts.
bool could_have_become(std::string_view original, std::string_view shortened);
// Whether both could be one text that was masked or cut in two ways.
bool may_be_same_text(std::string_view one, std::string_view other);

// Some routes put a dot between a tool's namespace and its name, and some nothing.
std::string comparable_tool(std::string_view tool);

// Whether both were read from one record, the earlier by a release that did not know the tool or kept
// nothing of its effects.
bool is_better_reading(const Event& later, const Event& earlier);

// Whether they name the same tool, command and first target. False unless both name a tool.
bool same_action(const Event& one, const Event& other);

// Whether a request for permission fits the call of these events, in as much as it says of that call.
// A call takes only one, so that equal calls that run at once get one each.
bool asks_about(const Event& request, const std::vector<Recorded>& events);

// For two events that came with the same key: false if the second has to be stored as well.
bool tells_the_same(const Event& stored, const Event& incoming);
// A hash that is equal for events that tell the same, unless they were masked differently.
std::int64_t content_hash(const Event& event);

// Whether the event belongs to a later call than `events` do, though it has the same call id.
bool begins_another_call(const std::vector<Recorded>& events, const Event& event);

} // namespace cmdwake::merge
