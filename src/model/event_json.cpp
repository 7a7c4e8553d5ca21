#include "cmdwake/model/event_json.hpp"

namespace cmdwake {
namespace {

void read_field(Json value, std::string& field) {
  field = value.text();
}
void read_field(Json value, Strings& field) {
  field = value.texts();
}
void read_field(Json value, bool& field) {
  field = value.is_true();
}
void read_field(Json value, std::optional<std::int64_t>& field) {
  field = value.integer();
}

template <NamedEnum Enum>
void read_field(Json value, Enum& field) {
  field = from_name<Enum>(value.text()).value_or(Enum{});
}

} // namespace

std::string encode_body(const Event& event) {
  JsonWriter body;
  for_each_body_field(event, [&]<typename Field>(std::string_view name, const Field& field) {
    if (field == Field{} && !std::is_same_v<Field, Route>) {
      return;
    }
    if constexpr (NamedEnum<Field>) {
      body.add(name, name_of(field));
    } else {
      body.add(name, field);
    }
  });
  return body.finish();
}

void decode_body(Json body, Event& event) {
  for_each_body_field(event, [&](std::string_view name, auto& field) { read_field(body[name], field); });
}

JsonWriter portable_header(std::string_view key, Time time, std::string_view kind) {
  JsonWriter record;
  record.add("cmdwake", k_portable_version).add("key", key).add("time", time).add("kind", kind);
  return record;
}

std::string to_portable(const Event& event) {
  auto record = portable_header(event.key, event.time, name_of(event.kind));
  record.add_raw("body", encode_body(event));
  if (!event.output.empty()) {
    record.add("output", event.output);
  }
  if (event.optional) {
    record.add("optional", true);
  }
  return record.finish();
}

bool is_portable(Json record) {
  return record["cmdwake"].integer().has_value();
}

std::optional<Event> from_portable(Json record) {
  constexpr std::size_t k_key_size = 32;
  Event event;
  event.key = record["key"].text();
  const auto time = parse_timestamp(record["time"].text());
  if (!time || event.key.size() != k_key_size || !is_hex(event.key)) {
    return std::nullopt;
  }
  event.time = *time;
  event.kind = from_name<EventKind>(record["kind"].text()).value_or(EventKind::other);
  decode_body(record["body"], event);
  event.output = record["output"].text();
  event.optional = record["optional"].is_true();
  return event;
}

} // namespace cmdwake
