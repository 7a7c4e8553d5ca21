#include "catch.hpp"
#include "cmdwake/shell/invocation.hpp"

namespace cmdwake::shell {
namespace {

// Each program with its arguments, as "program|argument; ...".
std::string programs_of(std::string_view command) {
  const auto line = invocations_of(command);
  Strings programs;
  for (const auto& invocation : line.invocations) {
    auto text = invocation.program;
    for (const auto& word : invocation.arguments) {
      text += "|" + word.text;
    }
    if (!text.empty()) {
      programs.push_back(text);
    }
  }
  return (line.understood ? "" : "scanned: ") + join(programs, "; ");
}

TEST_CASE("a command line is split into its simple commands") {
  CHECK(programs_of("a 1 && b || c; d & e | f |& g\nh") == "a|1; b; c; d; e; f; g; h");
  CHECK(programs_of(R"(echo 'a b' "c $D" e\ f $'g\n' '')") == "echo|a b|c $D|e f|g\n|");
  CHECK(programs_of("A=1 make 2>&1 >log <in all") == "make|all");
  CHECK(programs_of("(a; { b; }) | c") == "a; b; c");
  CHECK(programs_of("a) b 'c' >/dev/null") == "scanned: a; b|c");
  CHECK(programs_of("for f in *.c; do if test $f; then a; else b; fi; done") == "test|$f; a; b");
  CHECK(programs_of("case $x in a|b) c;; *) d;; esac") == "c; d");
  CHECK(programs_of("f() { a; }; [[ -f x && $y < 2 ]] && ((i++))") == "a");
  CHECK(programs_of("echo \"$(a `b`)\" <(c)") == "echo|$(a `b`)|<(c); a|`b`; b; c");
  CHECK(programs_of("a \\\n  1 # b") == "a|1");
}

TEST_CASE("quoted text and heredocs are data, unless a shell gets them") {
  CHECK(programs_of("cat <<'EOF'\n$(a)\nrm x\nEOF\nb") == "cat; b");
  CHECK(programs_of("cat <<-EOF\n\t$(a)\n\tEOF") == "cat; a");
  CHECK(programs_of("bash <<EOF\nrm x\nEOF") == "bash; rm|x");
  CHECK(programs_of("cat <<EOF | sh\nrm x\nEOF") == "cat; sh; rm|x");
  CHECK(programs_of("sh -ec 'eval \"rm x\"'") == "sh|-ec|eval \"rm x\"; eval|rm x; rm|x");
  CHECK(programs_of("echo 'rm x'") == "echo|rm x");
}

TEST_CASE("wrappers are seen through") {
  CHECK(programs_of("sudo -u a env -i B=1 timeout -s9 5 nohup /bin/rm x") == "rm|x");
  CHECK(programs_of("ls | xargs -n 1 -I {} rm {}") == "ls; rm|{}");
  CHECK(programs_of("command -v rm") == "command|-v|rm");
}

TEST_CASE("variables and started programs are seen only when asked for") {
  const auto last_of = [](std::string_view command) {
    const auto last = invocations_behind(command, {}).invocations.back();
    return last.program + (last.arguments.empty() ? "" : " " + last.arguments.back().text);
  };
  CHECK(programs_of("A=x; npx rm $A") == "npx|rm|$A");
  CHECK(last_of("A=x; B=${A}y; npx -y rimraf@5 $B/z") == "rimraf xy/z");
  CHECK(last_of("A=x; rm '$A'") == "rm $A");
  CHECK(last_of("A=x rm $A") == "rm $A");
  CHECK(last_of("K='kubectl delete'; $K ns") == "kubectl ns");
  CHECK(last_of("ssh -p 2 host 'docker compose exec -T db dropdb a'") == "dropdb a");
  CHECK(last_of("ssh host <<EOF\nrm a\nEOF") == "rm a");
  CHECK(last_of("echo 'rm a' > x.sh; sh x.sh") == "rm a");
  CHECK(last_of("yarn install a") == "yarn a");
  CHECK(invocations_behind("ssh host rm a", {}).invocations.back().site == Site::other_host);
  CHECK(last_of("A=xx;" + join(Strings(100, "A=$A$A;"), "") + "ls $A").size() < 100'000);
}

TEST_CASE("the commands that make commits") {
  const auto commits = [](const char* command) {
    return makes_commits(invocations_of(command).invocations[0]);
  };
  for (const auto* command : {"git -C a commit -m b", "git pull", "git rebase --continue", "jj commit",
                              "jj ci", "jj -R a new", "jj squash"}) {
    CAPTURE(command);
    CHECK(commits(command));
  }
  for (const auto* command :
       {"git", "git fetch", "git rebase --abort", "git log commit", "jj log", "echo commit"}) {
    CAPTURE(command);
    CHECK_FALSE(commits(command));
  }
}

TEST_CASE("a cd lasts until its subshell ends") {
  const auto line = invocations_of("cd a; (cd ~/b; x); y; cd $D; z", {"/p", "/h"});
  CHECK(line.invocations[2].cwd == "/h/b");
  CHECK(line.invocations[3].cwd == "/p/a");
  CHECK(line.invocations[5].cwd.empty());
}

TEST_CASE("what cannot be parsed is scanned for words, and marked") {
  CHECK(programs_of("pip install x; echo 'open") == "scanned: pip|install|x; echo|open");
  CHECK_FALSE(parse("Get-Item (Join-Path a b)").understood);
  const auto nested = [](std::size_t depth) {
    return join(Strings(depth, "$(a "), "") + std::string(depth, ')');
  };
  CHECK(parse(nested(k_max_nesting)).understood);
  CHECK_FALSE(parse(nested(k_max_nesting + 1)).understood);
}

TEST_CASE("a megabyte of unclosed constructs is no trap") {
  for (const auto* opener : {"\"$(", "$((", "${", "( ", "`a ", "eval ", "case a in b) ", "sudo "}) {
    CAPTURE(opener);
    CHECK_FALSE(invocations_of(join(Strings(200'000, opener), "") + "'").understood);
  }
}

} // namespace
} // namespace cmdwake::shell
