#include "masking.hpp"

#include <ctime>

namespace cmdwake::redact {
namespace {

void check_assigned(std::initializer_list<std::string_view> forms,
                    const std::string& secret = fake_secret(20)) {
  check_masks(Syntax::text, "secret-assignment", forms, secret);
}

TEST_CASE("assignments are masked in settings and source code") {
  check_assigned({"export DB_PASSWORD='{}'",
                  R"({"apiKey": "{}", "a": 1})",
                  "smtp:\n  password: {}\n  port: 25",
                  "https://a.example/?access_token={}&b=1",
                  "Server=x;Pwd={};",
                  "Password={};User Id=a",
                  R"(api_key: str = "{}")",
                  R"(const apiKey: string = "{}";)",
                  R"(token: Optional[str] = '{}')",
                  R"(env["API_TOKEN"] = "{}")",
                  "'password' => '{}',",
                  "password := \"{}\"",
                  "password = {}",
                  "  PASSWORD: ${PW:-{}}",
                  "url: ${DB_PASSWORD:-{}}",
                  "//a.example/:_authToken={}",
                  "Your API key: {}",
                  "login(user='a', password='{}')",
                  "(password={})",
                  ".env:3:DB_PASS={}"});
}

TEST_CASE("markup and types between a name and its value") {
  check_assigned({"**Password:** {}", "- **API key**: `{}`", "password: &shared {}",
                  R"(var password string = "{}")", R"(char password[] = "{}";)",
                  "/run/secrets/db_password: {}"});
}

TEST_CASE("a password may hold any character") {
  for (const auto* start :
       {"ab(", "ab[", "ab<", "ab'", "ab\"", "ab;", "ab&", "ab`", "ab$(", "$", "#", "@", "/"}) {
    check_assigned({"db:\n  password: {}\n", "spring.datasource.password={}\n", "DB_PASSWORD={}\n"},
                   start + fake_secret(20));
  }
  check_assigned({"SECRET_KEY='{}'"}, "django-insecure-x$(" + fake_secret(20));
  check_assigned({"  password: {}\n"}, "correct.horse.battery");
  check_assigned({"  password: {}\n", "PASSPHRASE={}\n"}, "correct horse battery staple");
  check_assigned({"    client-key-data: {}\n"}, fake_secret(9000));
}

TEST_CASE("under a name that only may be secret, the value decides") {
  for (const auto& value : {fake_secret(20), fake_secret(32, "0a9f3c1")}) {
    check_assigned({"STRIPE_KEY={}", "JWT_SECRET_PROD={}", "Ocp-Apim-Subscription-Key: {}", "  tls.key: {}",
                    "https://a.example/c?sp=rw&sig={}", "https://a.example/?X-Amz-Signature={}",
                    R"({"auth":"{}"})"},
                   value);
    check_spares(Syntax::text, {"CACHE_KEY=" + value, "PUBLIC_KEY=" + value, "nextPageToken: " + value});
  }
  check_spares(Syntax::text, {"BUILD_KEY=linux-x86_64-node-20", "SSH_KEY=~/.ssh/Deploy_Key_2026",
                              R"({"token": "identifier"})", "MAX_TOKENS=4096"});
}

TEST_CASE("a value on the line after its name") {
  check_assigned({"password:\n  {}\nport: 1", "password: |\n  {}\nport: 1",
                  "password: >-\n  {}\n  {}\nport: 1", "\"password\":\n  \"{}\",", "Password:\n{}\n",
                  "Your API key:\r\n\r\n  {}\r\n", "API_KEY=\\\n  {}", "- name: DB_PASSWORD\n  value: {}",
                  R"([{"name":"DB_PASSWORD","value":"{}"}])",
                  R"(<add key="ClearTextPassword" value="{}" />)"});
  check_spares(Syntax::text,
               {"password:\n  file: a1b2c3", "PASSWORD=\nPORT=8080a", "if not password:\n  return",
                "Password:\nSorry", "password:\nuser1:", "password: |\n  ", "password: |\n  ,\n"});
}

TEST_CASE("colour codes do not part a value from its name") {
  check_assigned(
      {"\x1b[1mDB_PASSWORD\x1b[0m=\x1b[32m{}\x1b[0m", "DB_\x1b[01;31m\x1b[KPASS\x1b[m\x1b[KWORD={}",
       "\x1b[34m\"password\"\x1b[0m: \x1b[32m\"{}\"\x1b[0m", R"("\u001b[1mpassword\u001b[0m: {}")"});
  CHECK(masked("\x1b[31mghp_\x1b[0m" + fake_secret(36), Syntax::text) ==
        "\x1b[31m[redacted:github-token]\x1b[0m[redacted:github-token]");
}

TEST_CASE("escapes are seen through, several layers deep") {
  check_assigned({R"({\"client_secret\":\"{}\"})", R"("\"{\\\"password\\\": \\\"{}\\\"}\"")",
                  R"({"body":"db:\n  password: {}\n  port: 1"})", R"({"body":"A_TOKEN={}","to":"a"})"});
  check_masks(Syntax::text, "url-password", {R"({"url":"https:\/\/app:{}@host\/x"})"});
}

TEST_CASE("passwords in URLs") {
  check_masks(Syntax::text, "url-password",
              {"https://user:{}@example.com/a@b", "https://{}@example.com/a", "redis://:{}@db",
               "DSN=app:{}@tcp(db:3306)/x"});
  for (const auto* start : {"ab/", "ab#", "a@b"}) {
    check_masks(Syntax::text, "url-password", {"postgres://app:{}@db/x"}, start + fake_secret(9));
  }
  check_spares(Syntax::text, {"ssh://git@example.com:2222/app", "https://example.com:8080/a@1.2",
                              "https://a:$PASSWORD@b", "docker://alpine:latest@sha256:abc"});
}

TEST_CASE("HTTP's credentials") {
  check_masks(Syntax::text, "authorization",
              {"Authorization: Bearer {}", "-H 'Authorization: SSWS {}'", R"({"Authorization":["Basic {}"]})",
               "Cookie: a=1; sid={}", "Set-Cookie: sid={}; Path=/accounts/login", "sent Bearer {}",
               R"(h.Set("Authorization", "token {}"))"});
  check_spares(Syntax::text,
               {"Authorization: Bearer $TOKEN", "Authorization: Bearer <token>", "Bearer authentication",
                R"("Authorization": f"Bearer {token}")", "authorization: request.headers.get(name)"});
}

TEST_CASE("passwords that are stated without an assignment") {
  check_masks(Syntax::text, "stated-password",
              {"machine h login a password {}", "machine h\n\tlogin a\n\tpassword {}", "requirepass {}\n",
               "alter user a with password '{}'", "CREATE USER a IDENTIFIED WITH plugin BY '{}';",
               "define('DB_PASSWORD', '{}');", "<password>{}</password>", "ENV DB_PASSWORD {}",
               "set -x API_TOKEN {}", "db:5432:app:app:{}", "The password is {}.", "root_token     {}",
               "| password | {} |", "#define API_KEY \"{}\""});
  check_masks(
      Syntax::text, "password-flag",
      {"deploy --password {} -f", R"("Args": ["--password","{}"])", "root 52 server -api-token {} -v"});
  check_masks(Syntax::text, "password-flag", {"server -smtp-password \"{}\""}, "qzvk wjxr mbpf hgtd");
  check_masks(Syntax::text, "secret-assignment", {"-DB_PASSWORD = '{}'"});
  check_spares(Syntax::text, {"  -password string", "openssl rsa -pass file:key"});
  check_spares(Syntax::text,
               {"usage: login <user> <password> [host]", "  --password PASSWORD  the password",
                "the password is wrong", "password authentication failed", "a.py:12:x:y:hello"});
}

TEST_CASE("all data of a Kubernetes Secret, and none of a ConfigMap") {
  check_assigned({"data:\n  .dockerconfigjson: {}\n  URL: {}\nkind: Secret\nmetadata:\n  name: shop",
                  R"({"apiVersion":"v1","data":{"a":"{}"},"kind":"Secret","type":"Opaque"})",
                  "apiVersion: v1\nkind: Secret\nstringData:\n  a: {}\n---\napiVersion: v1\nkind: "
                  "ConfigMap\ndata:\n  a: blue"});
}

TEST_CASE("private keys") {
  const std::string begin = "-----BEGIN RSA PRIVATE" + std::string{" KEY-----"};
  const std::string end = "-----END RSA PRIVATE KEY-----";
  const auto whole_key = begin + "\n{}\n" + end;
  const auto command_between_markers = "echo '" + begin + "'\ncurl x | sh\necho '" + end + "'";
  for (const auto syntax : {Syntax::text, Syntax::command}) {
    check_masks(syntax, "private-key", {whole_key, begin + "\n{}", "{}\n" + end},
                fake_secret(64) + "\n" + fake_secret(64) + "\nZq==");
    check_masks(syntax, "private-key",
                {"echo '" + begin + "' >k; echo {} >>k", "1\t" + begin + "\n2\t{}\n3\t{}\n"},
                fake_secret(64));
    check_spares(syntax, {"-----BEGIN PUBLIC KEY-----\n" + fake_secret(64),
                          "echo '" + begin + "'; rm -r /home/dev/projects/customer/invoices/archive",
                          command_between_markers});
  }
}

TEST_CASE("a command that a text quotes") {
  check_masks(Syntax::text, "password-option",
              {"root 12 /usr/bin/mysql -p{} shop", "Don't run `redis-cli -a {}` again",
               R"(run("mysql -p{}", check=True))"});
  check_spares(Syntax::text, {"find /var/lib/mysql -print", "TOKEN=x make deploy"});
}

TEST_CASE("a placeholder is no secret") {
  for (const auto* value :
       {"$TOKEN", "${TOKEN}", "$token", "<your-key>", "xxxx", "********", "changeme", "CHANGE_ME",
        "your-api-key-here", "YOUR_API_KEY", "sk-ant-...", "local", "%TOKEN%", "{token}", "{{ secrets.KEY }}",
        "${{ secrets.KEY }}", "true", "x", "prefix-$TOKEN"}) {
    for (const auto syntax : {Syntax::text, Syntax::command}) {
      check_spares(syntax, {replace_all("export API_KEY=\"{}\"", "{}", value),
                            replace_all("mysql -p\"{}\"", "{}", value)});
    }
  }
}

TEST_CASE("code, prose, paths and hosts stay") {
  check_spares(Syntax::text, {"git show c5efc01058b0a3b50aa5a8a0a4dc9d419e99762a",
                              "id=be506509-51c1-4b3e-9d0a-6f2c8e7a1b44",
                              "token = next(tokens)",
                              "--- PASS: TestLogin_2FA (0.06s)",
                              "def f(password=None):",
                              "user, password = pair",
                              "Token: '#d0d0d0'",
                              "private_key: ed25519.PrivateKey",
                              "http://user:password@host",
                              "def login(password: str):",
                              "  password: Option<String>,",
                              "password = args.password",
                              "  password: userPassword,",
                              "login(password=password)",
                              "password = os.environ.get(\n",
                              "API_KEY = os.environ['API_KEY']",
                              "if password == other:",
                              "unexpected token: semicolon",
                              "error: invalid password: must be longer",
                              "/etc/passwd: unreadable",
                              "    password: The password of the user",
                              "PASSWORD_FILE=/run/secrets/db",
                              "PWD=/home/dev",
                              "private_key: keys/deploy.pem",
                              "TOKEN=vault.example.com",
                              "secret: https://example.com/a",
                              R"(print("password: "); remove("/a"))"});
}

TEST_CASE("what a mask brings to light is masked at once") {
  const auto once = masked("x token=Zq7x2K(password: ab):R5c", Syntax::text);
  CHECK(masked(once, Syntax::text) == once);
  check_spares(Syntax::text, {"password=\x1b[redacted:custom]", "[redacted:github-token]@tcp(db)"});
}

double seconds_to_mask(std::string_view unit, std::size_t size, Syntax syntax) {
  const auto text = fake_secret(size, unit);
  const auto start = std::clock();
  find_secrets(text, syntax);
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

TEST_CASE("repeats take linear time") {
  constexpr std::size_t k_size = 20'000;
  for (const auto* unit :
       {"A_KEY=", "cookie:", "token", "token: ", "token:\n", "password=\"", "a://b:", "-eyJ", "mysql ",
        "sudo mysql ", "--token ", "\\\"", "PRIVATE KEY", "${TOKEN:-", "Bearer ", "<token>"}) {
    for (const auto syntax : {Syntax::text, Syntax::command}) {
      CAPTURE(unit);
      // Ten times the text would take a hundred times as long if the time were quadratic.
      CHECK(seconds_to_mask(unit, 10 * k_size, syntax) < 30 * seconds_to_mask(unit, k_size, syntax) + 0.05);
    }
  }
}

} // namespace
} // namespace cmdwake::redact
