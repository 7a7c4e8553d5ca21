#include "cmdwake/shell/options.hpp"
#include "cmdwake/shell/source_calls.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "collector.hpp"

#include <algorithm>

// The hosts that programs are pointed at, and what is sent to them.
namespace cmdwake::rules {
namespace {

using shell::Options;
using shell::Word;

constexpr std::string_view k_curl_values =
    "-X -H -d -F -T -o -u -A -e -m -w -x -b -c -K -D --request --header --data --data-raw --data-binary "
    "--data-ascii --data-urlencode --json --form --form-string --upload-file --output --user --user-agent "
    "--referer --cookie --max-time --connect-timeout --retry --proto --url --url-query --cacert --cert --key "
    "--resolve --write-out --proxy --output-dir --unix-socket";
constexpr std::string_view k_wget_values =
    "-O -o -P -T -t -U --post-file --post-data --body-file --body-data --header --output-document --method";
constexpr std::string_view k_other_client_values =
    "-o --output -a --auth -Uri -OutFile -InFile -Body -Method -Headers -ContentType -Form";

bool has_substitution(std::string_view text) {
  return contains_any(text, {"$(", "`"});
}

// The size of the longest run of letters and digits that is not a plain word, as encoded data has.
std::size_t longest_opaque_run(std::string_view text) {
  std::size_t longest = 0;
  while (!text.empty()) {
    const std::string_view run{text.begin(), std::ranges::find_if_not(text, is_alnum)};
    const auto capitals = static_cast<std::size_t>(std::ranges::count_if(run, is_upper));
    const bool is_opaque = std::ranges::count_if(run, is_digit) > 1 || capitals * 3 > run.size();
    if (is_opaque) {
      longest = std::max(longest, run.size());
    }
    text.remove_prefix(std::min(text.size(), run.size() + 1));
  }
  return longest;
}

void send(Contact& contact, Sends sends, std::string_view data) {
  contact.sends = std::max(contact.sends, sends);
  contact.data.append(data).append("\n");
}

void read_bodies(const Options& options, Contact& contact, Collector& collector) {
  for (const auto file : options.values("-T --upload-file --post-file --body-file -InFile")) {
    collector.add_value(file, Access::read);
    send(contact, Sends::files, file);
  }
  const auto file_in = [](std::string_view data) {
    return data.starts_with('@') ? data.substr(1) : before(after(data, "=@"), ";");
  };
  for (const auto data : options.values("-F --form --data-binary")) {
    collector.add_value(file_in(data), Access::read);
    send(contact, file_in(data).empty() ? Sends::text : Sends::files, data);
  }
  for (const auto data :
       options.values("-d --data --data-raw --data-ascii --data-urlencode --json --url-query "
                      "--form-string --post-data --body-data -Body -Form")) {
    collector.add_value(file_in(data), Access::read);
    send(contact, data == "@-" ? Sends::files : Sends::text, data);
  }
  for (const auto user : options.values("-u --user")) {
    contact.login += before(user, ":");
  }
  if (options.has("-Body")) { // an expression in brackets is not among its words
    send(contact, Sends::text, "");
  }
  for (const auto header : options.values("-H --header -Headers -A --user-agent -e --referer -b --cookie")) {
    if (contains_any(lower(before(header, ":")), {"auth", "key", "token"})) {
      contact.login += header;
    } else if (has_substitution(header) || carries_data(format("?{}", after(header, ": ")))) {
      send(contact, Sends::text, header);
    }
  }
}

// HTTPie takes `name=value` and `name@file` after the address.
void read_request_items(std::span<const Word* const> items, Contact& contact, Collector& collector) {
  for (const auto* item : items) {
    const bool is_file = contains(before(item->text, "="), '@') || contains(item->text, "=@");
    if (is_file) {
      collector.add_value(after(item->text, "@"), Access::read);
      send(contact, Sends::files, item->text);
    } else if (contains(item->text, '=')) {
      send(contact, Sends::text, item->text);
    }
  }
  if (collector.is_fed()) {
    contact.sends = Sends::files;
  }
}

void read_saved_files(const Options& options, std::string_view address, Collector& collector) {
  const auto& program = collector.invocation().program;
  const auto named = options.values(program == "wget" ? "-O --output-document" : "-o --output -OutFile");
  for (const auto path : named) {
    collector.add_value(path, Access::write);
  }
  const bool takes_remote_name = program == "wget" ? named.empty() && !options.has("--spider")
                                                   : program == "curl" && options.has("-O --remote-name");
  const auto name = base_name(after(before(after(address, "://"), "?"), "/"));
  if (takes_remote_name && !name.empty()) {
    const auto folders = options.values("-P --directory-prefix --output-dir");
    collector.add_value(format("{}/{}", folders.empty() ? "." : folders[0], name), Access::write);
  }
}

// The address that `git remote add` or `set-url` gave this name earlier in the line; or empty.
std::string address_of_remote(std::string_view name, const Collector& collector) {
  constexpr std::size_t k_nearby = 32;
  std::string address;
  for (auto i = collector.index - std::min(collector.index, k_nearby); i < collector.index; ++i) {
    const auto& earlier = collector.line.invocations[i];
    const auto words = shell::git_subcommand(earlier.arguments);
    if (earlier.program == "git" && words.size() == 4 && words[0].text == "remote" && words[2].text == name) {
      address = words[3].text;
    }
  }
  return address;
}

} // namespace

bool is_downloader(std::string_view program) {
  return listed(lower(program), "curl wget http https xh iwr irm invoke-webrequest invoke-restmethod");
}

std::string host_of(std::string_view address) {
  auto host = contains(address, "://") ? after(address, "://") : address;
  // In `$(command).example.com` the domain is known.
  while (host.starts_with("$(") && contains(host, ").")) {
    host = after(host, ").");
  }
  host = host.substr(0, host.find_first_of("/?#"));
  host = host.substr(host.rfind('@') + 1);
  if (host.starts_with('$')) {
    return std::string{before(host, ":")};
  }
  // In `10.0.0.1$PATH` the variable can only be what follows the host.
  if (const auto start = before(host, "$"); std::ranges::count(start, '.') == 3 && is_digit(start.back())) {
    host = start;
  }
  return lower(host.starts_with('[') ? between(host, "[", "]") : before(host, ":"));
}

bool is_remote(std::string_view host) {
  const bool is_loopback = host.starts_with("127.") && std::ranges::none_of(host, is_alpha);
  return !host.empty() && !is_loopback && !listed(host, "localhost ::1 0.0.0.0 host.docker.internal") &&
         !host.ends_with(".localhost") && host.find_first_of("` ") == npos;
}

bool is_same_repository(std::string_view one, std::string_view other) {
  const auto name_of_repository = [](std::string_view address) {
    const auto host = host_of(address);
    const auto text = lower(address);
    const auto path = before(after(text, host), ".git");
    return host + std::string{path.substr(std::min<std::size_t>(1, path.size()))};
  };
  return name_of_repository(one) == name_of_repository(other);
}

bool is_opaque(std::string_view address, std::string_view data) {
  constexpr std::size_t k_opaque_value = 20;
  constexpr std::size_t k_opaque_path = 41; // longer than a commit's hash
  constexpr std::size_t k_opaque_label = 24;
  return longest_opaque_run(before(after(address, "?"), "#")) >= k_opaque_value ||
         longest_opaque_run(data) >= k_opaque_value || longest_opaque_run(address) >= k_opaque_path ||
         longest_opaque_run(host_of(address)) >= k_opaque_label;
}

bool carries_data(std::string_view address) {
  constexpr std::size_t k_long_query = 100;
  return has_substitution(address) || contains(address.substr(address.rfind('@') + 1), k_mask_start) ||
         before(after(address, "?"), "#").size() >= k_long_query || is_opaque(address);
}

void read_downloader(Collector& collector) {
  const auto& invocation = collector.invocation();
  const bool is_httpie = listed(invocation.program, "http https xh");
  auto valued = k_other_client_values;
  if (listed(invocation.program, "curl wget")) {
    valued = invocation.program == "curl" ? k_curl_values : k_wget_values;
  }
  const Options options{invocation.arguments, valued};
  auto addresses = options.values("--url -Uri");
  Contact contact;
  const std::span operands{options.operands()};
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (contains_any(operands[i]->text, {".", ":", "$"})) {
      addresses.emplace_back(operands[i]->text);
      if (is_httpie) {
        read_request_items(operands.subspan(i + 1), contact, collector);
        break;
      }
    }
  }
  // wget and HTTPie have other meanings for curl's letters, but then they take no value.
  if (invocation.program == "wget") {
    read_bodies(Options{invocation.arguments, "--post-file --post-data --body-file --body-data --header"},
                contact, collector);
  } else {
    read_bodies(options, contact, collector);
  }
  if (contact.sends != Sends::nothing) {
    for (const auto& word : shell::input_of(invocation, collector.line)) {
      contact.data += word.text;
    }
  }
  for (const auto address : addresses) {
    contact.address = address;
    collector.add_contact(contact);
  }
  read_saved_files(options, addresses.empty() ? "" : addresses[0], collector);
}

void read_socket_program(Collector& collector) {
  const auto& invocation = collector.invocation();
  const Options options{invocation.arguments, "-p -i -o -l -F -L -R -D -J -w -c -e -W -t -connect"};
  Contact contact;
  for (const auto* operand : options.operands()) {
    const auto text = lower(operand->text);
    if (invocation.program == "socat" &&
        starts_with_any(text, {"tcp:", "tcp4:", "udp:", "openssl:", "ssl:"})) {
      contact.address = after(text, ":");
    } else if (!listed(invocation.program, "socat openssl") && contact.address.empty() &&
               !text.starts_with('+') && !whole_integer(text) && !listed(text, "a txt mx ns")) {
      contact.address = operand->text;
    }
  }
  for (const auto address : options.values("-connect")) {
    contact.address = address;
  }
  const bool gets_script =
      invocation.program == "ssh" && !shell::input_of(invocation, collector.line).empty();
  const auto* source = invocation.piped_from ? &collector.line.invocations[*invocation.piped_from] : nullptr;
  const bool gets_line_break = source != nullptr && source->program == "echo" && source->arguments.empty();
  const bool gets_nothing = std::ranges::any_of(invocation.redirects, [](const shell::Redirect& redirect) {
    return redirect.op == "<" && redirect.target.text == "/dev/null";
  });
  if (collector.is_fed() && !gets_script && !gets_line_break && !gets_nothing) {
    contact.sends = Sends::files;
  }
  for (const auto& word : shell::input_of(invocation, collector.line)) {
    send(contact, Sends::text, word.text);
  }
  collector.add_contact(std::move(contact));
}

// `aws s3 cp FILE s3://BUCKET` and its like.
void read_bucket_client(Collector& collector) {
  const Options options{collector.invocation().arguments,
                        "--profile --region --acl --exclude --include --endpoint-url --cache-control "
                        "--content-type --bucket --account-name"};
  const auto& operands = options.operands();
  // `az storage blob upload` and `aws s3api put-object` name the bucket in an option.
  const auto puts = [](const Word* word) { return listed(word->text, "upload upload-batch put-object"); };
  if (const auto buckets = options.values("--bucket --account-name");
      !buckets.empty() && std::ranges::any_of(operands, puts)) {
    collector.add_contact({.address = std::string{buckets[0]}, .sends = Sends::files});
  }
  const auto verb = std::ranges::find_if(
      operands, [](const Word* word) { return listed(word->text, "cp mv sync rsync copy copyto move put"); });
  if (operands.end() - verb < 3) {
    return;
  }
  const auto is_bucket = [](const Word* word) {
    return contains(before(word->text, "/"), ':') && !has_drive(word->text);
  };
  const bool uploads = is_bucket(operands.back()) && !is_bucket(verb[1]);
  for (const auto* word : std::span{verb + 1, operands.end()}) {
    if (is_bucket(word)) {
      collector.add_contact({.address = word->text, .sends = uploads ? Sends::files : Sends::nothing});
    }
  }
}

void read_code_host_client(Collector& collector) {
  const auto& invocation = collector.invocation();
  const Options options{invocation.arguments,
                        "-R --repo -b --body -t --title -F --body-file -f --field --raw-field "
                        "--input -X --method -H --hostname -d --desc -q --jq --json -c --comment"};
  const auto& operands = options.operands();
  if (operands.empty() || listed(operands[0]->text, "auth config alias help completion version") ||
      options.has("--help")) {
    return;
  }
  const auto hosts = options.values("--hostname");
  Contact contact{.address = invocation.program == "gh" ? "github.com" : "gitlab.com"};
  if (!hosts.empty()) {
    contact.address = hosts[0];
  }
  const auto noun = operands[0]->text;
  const auto verb = operands.size() > 1 ? operands[1]->text : "";
  const bool only_asks =
      noun == "api" && verb == "graphql" &&
      std::ranges::none_of(options.values("-f -F"), [](auto field) { return contains(field, "mutation"); });
  const bool stores_secret = noun == "secret"; // which nobody can read back
  if (!only_asks && !stores_secret) {
    for (const auto text :
         options.values("-b --body -t --title -f -F --field --raw-field --comment --body-file --input")) {
      send(contact, Sends::text, text);
      collector.add_value(after(text, "=@"), Access::read);
    }
  }
  if ((listed(noun, "gist snippet") && verb == "create") || verb == "upload") {
    contact.sends = Sends::files;
    if (noun == "gist") {
      contact.address.insert(0, "gist.");
    }
  }
  collector.add_contact(std::move(contact));
}

void read_mailer(Collector& collector) {
  const Options options{collector.invocation().arguments, "-s -r -f -a -A --from --attach"};
  for (const auto* operand : options.operands()) {
    if (contains(operand->text, '@')) {
      Contact contact{.address = operand->text};
      const bool has_file =
          options.has("-a -A --attach") ||
          (collector.is_fed() && shell::input_of(collector.invocation(), collector.line).empty());
      send(contact, has_file ? Sends::files : Sends::text, "");
      collector.add_contact(std::move(contact));
    }
  }
}

void read_git_remote(Collector& collector) {
  const auto words = shell::git_subcommand(collector.invocation().arguments);
  const Options options{words.subspan(1), "-o -b --branch --depth --origin --push-option -c --filter -j"};
  const auto remote = options.operands().empty() ? "origin" : options.operands()[0]->text;
  const bool pushes = words[0].text == "push" && !options.has("-n --dry-run");
  const auto address = contains(remote, ':') ? remote : address_of_remote(remote, collector);
  if (contains(address, ':')) {
    collector.add_contact({.address = address, .sends = pushes ? Sends::commits : Sends::nothing});
  } else if (words[0].text != "clone" && address.empty() && remote.find_first_of("/.$") == npos) {
    collector.reach.contacts.push_back({.host = "git remote " + remote,
                                        .address = remote,
                                        .program = "git",
                                        .invocation = collector.index,
                                        .sends = pushes ? Sends::commits : Sends::nothing});
  }
}

void read_requests_in(std::string_view source, Collector& collector) {
  const auto known = collector.reach.contacts.size();
  for (const auto function : shell::k_calls_that_request) {
    for (const auto& [address, rest] : shell::strings_passed_to(function, source)) {
      if (!starts_with_any(address, {"http://", "https://"})) {
        continue;
      }
      constexpr std::size_t k_nearby = 300;
      const auto others = before(rest.substr(0, k_nearby), "\n");
      const bool has_body = function.starts_with(".p") || contains_any(others, {"data=", "body"});
      Contact contact{.address = std::string{address}};
      if (has_body || trim(others).starts_with('+')) {
        send(contact, Sends::text, others);
      }
      collector.add_contact(std::move(contact));
    }
  }
  // With the address in a variable, the first one in the source is the likeliest.
  const bool posts = shell::has_any_call(source, shell::k_calls_that_post);
  if (posts && collector.reach.contacts.size() == known) {
    const auto rest =
        source.substr(std::min({source.size(), source.find("https://"), source.find("http://")}));
    collector.add_contact(
        {.address = std::string{rest.substr(0, rest.find_first_of("'\"` \n"))}, .sends = Sends::text});
  }
}

} // namespace cmdwake::rules
