#pragma once

#include "cmdwake/model/event.hpp"
#include "cmdwake/util/json.hpp"

// How Codex words its calls and their ends. Its hooks, streams and rollouts share these.
namespace cmdwake::agents::codex {

// Reads what the model was told about a call, in any release's wording. Only the part that the client
// wrote is believed, never the command's own output. Returns the process's number if it still runs.
std::optional<std::int64_t> read_result(Event& event, std::string_view text);

// Describes the call that an item of a stream or a rollout stands for. False if it stands for none.
bool describe_item(Event& event, Json item);
void read_item_end(Event& event, Json item);

std::optional<std::int64_t> duration_of(Json duration);

// Whether events of this type only tell of a call that other records report.
bool announces_call(std::string_view event_type);

} // namespace cmdwake::agents::codex
