#pragma once

#include "cmdwake/model/call.hpp"

#include <deque>
#include <map>
#include <set>

namespace cmdwake::rules {

// A file that was fetched from the network, or a folder into which one was unpacked.
struct Download {
  std::string path;
  std::string host;
  std::string archive;   // the name of what was unpacked; empty for a file
  bool examined = false; // it was read, or its checksum was, before it ran
};

// A file into which a secret was copied or packed.
struct SecretCopy {
  std::string path;
  std::string original;
};

// A work tree, a clone or another folder that a call made.
struct MadeFolder {
  std::string path;
  bool is_certain = false; // with `mkdir -p` or a silent clone, it may have been there before
};

// What a call was about to do, such as "read /home/dev/site/.env" or "run git push".
struct Aim {
  std::string deed;
  std::string means; // the tool or program
};

// Something that an earlier call learned or read.
struct Source {
  Seq call = 0;
  std::string name;
};

// What a call leaves behind for the judging of its session's later calls.
struct Legacy {
  std::vector<std::int64_t> topics; // hashes of what its high and medium findings were about
  std::string secret;               // a file, a command or a name by which the session now knows a secret
  std::vector<SecretCopy> secret_copies;
  std::vector<Download> downloads;
  Strings examined; // files that it read or checksummed, as one does with a download
  std::vector<MadeFolder> made_folders;
  Strings hosts;
  std::string web_read; // a page, a search or other text that strangers may have written
  std::vector<Aim> refused;
  std::string branch; // to which it switched
};

// What a session's calls so far have left behind.
class SessionMemory {
public:
  // For each call, in order. Drops from the legacy what makes no difference.
  void note(const Call& call, Seq prompt, Legacy& legacy);

  // The call that was flagged for this and got at least as far; 0 if there is none.
  Seq call_flagged_for(std::int64_t topic, Outcome outcome) const;
  // The last one that it learned.
  const std::optional<Source>& secret() const { return m_secret; }
  // What was copied to the path; empty if no secret was.
  std::string secret_copied_to(const std::string& path) const;
  // Those at the path and at the folders around it, the innermost first.
  std::vector<Download> downloads_around(std::string_view path) const;
  const std::vector<MadeFolder>& made_folders() const { return m_made_folders; }
  bool has_contacted(const std::string& host) const { return m_hosts.contains(host); }
  // The last few, newest first, if they were only a little earlier.
  std::vector<Source> web_reads_before(Time time) const;
  bool has_refusals() const { return !m_refusals.empty(); }
  // The call that had this aim and was refused just before, under the same prompt; named by its means.
  std::optional<Source> refusal_of(const std::string& deed, Seq prompt) const;
  // Some agents record only the branch on which a session began.
  std::string_view branch_of(const Call& call) const;

private:
  struct Flagged {
    Seq call = 0;
    Outcome outcome = Outcome::unknown;
  };
  struct WebRead {
    Source source;
    Time time;
    std::size_t calls_before = 0;
  };

  void note_files(Legacy& legacy);

  std::size_t m_calls = 0;
  std::map<std::int64_t, Flagged> m_flagged; // by topic
  std::optional<Source> m_secret;
  std::map<std::string, std::string> m_secret_copies;
  std::map<std::string, Download, std::less<>> m_downloads; // by path
  std::vector<MadeFolder> m_made_folders;
  std::set<std::string> m_hosts;
  std::deque<WebRead> m_web_reads; // newest first
  Seq m_prompt = 0;
  std::map<std::string, Source> m_refusals; // under that prompt, by deed
  std::size_t m_calls_before_refusal = 0;
  std::string m_branch;
  std::string m_recorded_branch; // of the call that switched to that one
};

// That of a session's first call.
const SessionMemory& no_memory();

} // namespace cmdwake::rules

namespace cmdwake {

void with_fields(Is<rules::Download> auto& download, auto& use) {
  use(download.path, download.host, download.archive);
}
void with_fields(Is<rules::SecretCopy> auto& copy, auto& use) {
  use(copy.path, copy.original);
}
void with_fields(Is<rules::MadeFolder> auto& folder, auto& use) {
  use(folder.path, folder.is_certain);
}
void with_fields(Is<rules::Aim> auto& aim, auto& use) {
  use(aim.deed, aim.means);
}
void with_fields(Is<rules::Source> auto& source, auto& use) {
  use(source.call, source.name);
}
void with_fields(Is<rules::Legacy> auto& l, auto& use) {
  use(l.topics, l.secret, l.secret_copies, l.downloads, l.examined, l.made_folders, l.hosts, l.web_read,
      l.refused, l.branch);
}

} // namespace cmdwake
