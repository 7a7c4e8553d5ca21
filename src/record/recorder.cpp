#include "cmdwake/record/recorder.hpp"

#include "cmdwake/packages/installs.hpp"
#include "cmdwake/record/head_moves.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/format.hpp"

#include <cstdio>
#include <thread>

namespace cmdwake::record {

namespace {

// A longer backlog is left to `drain`: just to list it would hold up a hook.
constexpr std::size_t k_short_backlog = 200;

std::vector<redact::Scrubbed> scrubbed_from(const std::string& store) {
  return redact::load_scrubbed(store::scrubbed_file(store)).value_or(std::vector<redact::Scrubbed>{});
}

// A hook must not do work that grows with the store, so a larger one waits for a command that is typed.
void finish_small_erasure(store::Writer& writer) {
  constexpr std::int64_t k_small_store = std::int64_t{16} << 20U;
  try {
    writer.finish_erasure(0ms, k_small_store);
  } catch (const Error&) { // NOLINT(bugprone-empty-catch)
    // The events are stored, and the next writer tries again.
  }
}

Event gap_in(const Event& call, std::string_view kind, std::string reason) {
  return {.key = fingerprint({kind, call.session, call.run, call.call}),
          .time = call.time,
          .kind = EventKind::gap,
          .agent = call.agent,
          .session = call.session,
          .text = std::move(reason)};
}

} // namespace

Recorder::Recorder(std::string store, const Config& config, Duration mirror_patience)
    : m_store(std::move(store)), m_redactor(config, scrubbed_from(m_store), packages::is_installers_report),
      m_effects(m_store, config), m_mirror(config.mirror, m_store, mirror_patience), m_spool(m_store),
      m_mirrors(!config.mirror.empty()), m_mirror_is_managed(config.mirror_is_managed) {}

void Recorder::prepare(std::vector<Event>& events) {
  std::vector<Event> gaps;
  Strings harmless;
  for (auto& event : events) {
    if (m_mirror_is_managed && m_redactor.would_hide_action(event)) {
      gaps.push_back(gap_in(event, "hidden", "the user's secret_patterns or scrubs hid what a call did"));
    }
    PrintedSecret printed;
    if (!event.copied) {
      printed = m_secret_outputs.expected_in(event, m_effects.add_to(event, m_redactor));
    }
    if (!m_redactor.redact(event, harmless)) {
      gaps.push_back(
          gap_in(event, "cut",
                 format("a command was longer than the limit of {} MiB, so its middle was left out",
                        redact::k_max_command >> 20U)));
    }
    if (printed.extent != PrintedSecret::Extent::none) {
      redact::mask_printed_secret(event.output, printed);
    }
  }
  append(events, gaps);
}

bool Recorder::holds_a_secret(std::string_view text) const {
  return m_redactor.mask(text, redact::Syntax::text) != text;
}

void Recorder::reload_scrubbed() {
  const auto path = store::scrubbed_file(m_store);
  auto scrubbed = redact::load_scrubbed(path);
  if (!scrubbed) {
    throw os_error("cannot mask what was scrubbed, for want of " + path);
  }
  m_redactor.set_scrubbed(std::move(*scrubbed));
}

Recorder::Transaction::Transaction(Recorder& recorder, Duration patience, const Deadline& draining)
    : m_recorder(recorder), m_writer(std::in_place, recorder.m_store, patience),
      m_scrubbed(scrubbed_from(recorder.m_store)) {
  if (!draining.passed()) {
    append_spooled(recorder.m_spool.files_if_at_most(k_short_backlog), draining);
  }
}

std::size_t Recorder::Transaction::append_spooled(std::span<const std::string> files,
                                                  const Deadline& deadline) {
  std::size_t taken = 0;
  for (const auto& file : files) {
    ++taken;
    if (auto events = store::Spool::read(file)) {
      for (auto& event : *events) {
        redact::scrub(event, m_scrubbed); // it may have been spooled before any of them
        append_live(std::move(event));
      }
      m_drained.push_back(file);
    }
    if (deadline.passed()) {
      break;
    }
  }
  return taken;
}

void Recorder::Transaction::mask_newly_scrubbed(Event& event) const {
  const auto already_masked = std::min(m_recorder.m_redactor.scrubbed().size(), m_scrubbed.size());
  redact::scrub(event, std::span{m_scrubbed}.subspan(already_masked));
}

void Recorder::Transaction::append_live(Event event) {
  auto moves = moves_before(event, *m_writer);
  m_recorder.prepare(moves);
  for (auto& move : moves) {
    append_saved(std::move(move));
  }
  if (event.optional) {
    append_saved(std::move(event));
    return;
  }
  mask_newly_scrubbed(event);
  const bool may_be_old = !traits_of(event.route).from_hook || event.copied;
  m_writer->append(std::move(event), may_be_old);
}

store::Writer::Result Recorder::Transaction::append_saved(Event event) {
  mask_newly_scrubbed(event);
  if (!m_recorder.m_mirrors) {
    return m_writer->append(std::move(event));
  }
  const auto result = m_writer->append(event);
  if (result == store::Writer::Result::stored) {
    m_unmirrored.push_back(std::move(event));
  }
  return result;
}

void Recorder::Transaction::commit(bool anchor) {
  const auto head = anchor && m_recorder.m_mirrors ? std::optional{m_writer->journal().head()} : std::nullopt;
  m_writer->commit();
  for (const auto& file : m_drained) {
    std::remove(file.c_str());
  }
  finish_small_erasure(*m_writer);
  m_writer.reset(); // nobody should wait for the mirror

  auto& mirror = m_recorder.m_mirror;
  for (const auto& event : m_unmirrored) {
    mirror.send(event);
  }
  if (head) {
    mirror.send(*head);
  }
  if (const auto gap = mirror.take_gap()) {
    m_recorder.m_spool.add({&*gap, 1});
  }
}

void Recorder::drain(Duration patience, const Deadline& deadline, const Progress& progress) {
  constexpr Duration k_slice = 100ms;
  constexpr Duration k_patience_for_long_backlog = 5s;
  // Listed once, since hooks may keep spooling.
  const auto files = m_spool.files();
  if (files.size() > k_short_backlog) {
    patience = std::min(std::max(patience, k_patience_for_long_backlog), deadline.left());
  }
  for (std::size_t done = 0; done < files.size() && !deadline.passed();) {
    if (done > 0) {
      progress(done, files.size());
      std::this_thread::sleep_for(2ms); // lets hooks in
    }
    Transaction transaction{*this, patience, Deadline{0ms}};
    done += transaction.append_spooled(std::span{files}.subspan(done), Deadline{k_slice});
    transaction.commit();
  }
  if (files.size() > k_short_backlog) {
    m_spool.remove_if_empty();
  }
}

} // namespace cmdwake::record
